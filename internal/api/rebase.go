package api

// A RebaseRequest asks how the files that Repo changes against Base would merge onto Onto.
type RebaseRequest struct {
	At
	Repo    string `query:"repo" json:"repo" required:"true" doc:"The repo whose changes are to move." example:"debian-16"`
	Base    string `query:"base" json:"base,omitempty" doc:"The release that it is based on. By default, the nearest repo." example:"llvm-16"`
	Onto    string `query:"onto" json:"onto" required:"true" doc:"The release to move to." example:"llvm-19"`
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the files." example:"path:clang/ -is:test"`
	Limit   int    `query:"limit" json:"limit,omitempty" doc:"Files in a page. By default, the whole answer."`
	Cursor  string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
	Partial bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Rebase lists the files that a repo changes, by path.
type Rebase struct {
	Repo  string       `json:"repo" example:"debian-16"`
	Base  string       `json:"base" doc:"The base that was given or chosen." example:"llvm-16"`
	Onto  string       `json:"onto" example:"llvm-19"`
	Files []RebaseFile `json:"files"`
	Next  string       `json:"next,omitempty" doc:"The cursor of the next page. The last page and a partial one have none."`
	Coverage
}

// The values of RebaseFile.Status.
const (
	Clean    = "clean"
	Conflict = "conflict"
	Upstream = "upstream"
	Gone     = "gone"
)

// A RebaseFile is the outcome of one file's three-way merge.
type RebaseFile struct {
	FilePath
	Status    string          `json:"status" enum:"clean,conflict,upstream,gone"`
	Change    string          `json:"change" doc:"What the repo did to the file: added, deleted or modified." example:"modified"`
	OntoPath  string          `json:"onto_path,omitempty" doc:"The file's path in onto, which differs if it has moved. Absent if onto lacks it."`
	Conflicts []MergeConflict `json:"conflicts"`
	Reason    string          `json:"reason,omitempty" doc:"More about the status, such as that the file is binary."`
}

// A MergeConflict is a place that both sides changed.
type MergeConflict struct {
	Line     int    `json:"line" doc:"Its first line in the repo's file." example:"120"`
	OntoLine int    `json:"onto_line,omitempty" doc:"Its first line in onto's file." example:"134"`
	In       string `json:"in,omitempty" doc:"The enclosing definition." example:"clang::driver::Distro::IsDebian"`
}

// A BaseRequest asks which other repos a repo is nearest to.
type BaseRequest struct {
	At
	Repo    string `query:"repo" json:"repo" required:"true" doc:"The name of a repo." example:"debian-19"`
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Limit   int    `query:"limit" json:"limit,omitempty" doc:"Repos in a page. By default, the whole answer."`
	Cursor  string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
	Partial bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Bases lists the other selected repos, nearest first.
type Bases struct {
	Repos []RepoDistance `json:"repos"`
	Next  string         `json:"next,omitempty" doc:"The cursor of the next page. The last page and a partial one have none."`
	Coverage
}

// A RepoDistance counts the files of the repo that was asked about, against those of another.
type RepoDistance struct {
	Repo         string `json:"repo" example:"llvm-19"`
	SameFiles    int    `json:"same_files" doc:"Paths with the same content in both."`
	ChangedFiles int    `json:"changed_files" doc:"Paths that both have, with other content."`
	AddedFiles   int    `json:"added_files" doc:"Paths that only the repo that was asked about has."`
	RemovedFiles int    `json:"removed_files" doc:"Paths that only this repo has."`
}

// Distance returns the number of paths that differ.
func (d *RepoDistance) Distance() int { return d.ChangedFiles + d.AddedFiles + d.RemovedFiles }
