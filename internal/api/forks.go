package api

// A CompareRequest asks how a definition or a file differs between repos.
type CompareRequest struct {
	At
	Symbol string `query:"symbol" json:"symbol,omitempty" doc:"The definition to compare." example:"WebAssembly::computeSysRoot"`
	Path   string `query:"path" json:"path,omitempty" doc:"The file to compare, in place of a symbol."`
	Filter string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
}

// A Comparison groups repos by their text of a definition or a file, the most common first.
type Comparison struct {
	Variants []Variant `json:"variants" doc:"The most common first."`
	Absent   []string  `json:"absent" doc:"The repos that lack it."`
	Name     string    `json:"name,omitempty" doc:"The qualified name of the definition that was compared."`
	Others   []string  `json:"others,omitempty" doc:"Other definitions that the symbol could mean. They were not compared."`
	Coverage
}

// A Variant is one text, with its unified diff against the most common.
type Variant struct {
	Repos []string `json:"repos" doc:"The repos that have it, sorted." example:"debian-14,llvm-14"`
	FilePath
	Line      int    `json:"line"`
	FirstLine int    `json:"first_line,omitempty" doc:"Where the text of a definition starts. Absent if it joins several, such as overloads."`
	Text      string `json:"text"`
	Skipped   string `json:"skipped,omitempty" doc:"Why the file's content is not indexed, such as binary. Then there is no text and no diff."`
	Diff      string `json:"diff" doc:"A unified diff against the first variant."`
}

// A DiffRequest asks what Repo changes against Base.
type DiffRequest struct {
	At
	Paging
	Base   string `query:"base" json:"base" required:"true" doc:"The repo to compare with." example:"llvm-19"`
	Repo   string `query:"repo" json:"repo" required:"true" doc:"The repo whose changes are wanted." example:"debian-19"`
	Filter string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
}

// Diff is a page of changed files, by path.
type Diff struct {
	Files []FileDiff `json:"files"`
	Next  string     `json:"next,omitempty" doc:"The cursor of the next page. The last page and a partial one have none."`
	Coverage
}

// The values of FileDiff.Status.
const (
	Added    = "added"
	Deleted  = "deleted"
	Modified = "modified"
)

// A FileDiff is one file's change, as a unified diff.
type FileDiff struct {
	FilePath
	Skipped string `json:"skipped,omitempty" doc:"Why the content of one side is not indexed, such as binary. Then there is no diff."`
	Status  string `json:"status" enum:"added,deleted,modified"`
	Diff    string `json:"diff" doc:"A unified diff."`
	// DiffBase64 is set by the HTTP server, because a JSON string cannot hold bytes that are not UTF-8.
	DiffBase64 []byte `json:"diff_base64,omitempty" doc:"The bytes of a diff that is not UTF-8."`
}

// RawDiff returns the diff as patch needs it.
func (d *FileDiff) RawDiff() string {
	if d.DiffBase64 != nil {
		return string(d.DiffBase64)
	}
	return d.Diff
}
