package api

import (
	"strings"
	"time"
)

// The values of a patch's evidence that need history.
const (
	ByAncestor = "ancestor"
	ByPick     = "picked"
)

// A Commit is the heading of a git commit.
type Commit struct {
	Commit     string    `json:"commit" doc:"Its hash." example:"aa231e4be75ac4759c236b755c57876f76e3cf05"`
	Author     string    `json:"author"`
	Email      string    `json:"email"`
	Time       time.Time `json:"time" doc:"When it was authored."`
	Subject    string    `json:"subject"`
	Downstream *bool     `json:"downstream,omitempty" doc:"In a blame with a base: true if the base lacks it under any hash."`
	HostURL    string    `json:"host_url,omitempty" doc:"Its page on the repo's code host, if that is known."`
}

// IsDownstream reports whether a base is known to lack the commit.
func (c Commit) IsDownstream() bool { return c.Downstream != nil && *c.Downstream }

// ShortHash abbreviates a commit's hash for display.
func ShortHash(hash string) string { return hash[:min(len(hash), 12)] }

// A LogRequest asks for the commits of a repo, a directory, a file or a definition.
type LogRequest struct {
	At
	Repo    string `query:"repo" json:"repo,omitempty" doc:"The name of a repo." example:"llvm-14"`
	Path    string `query:"path" json:"path,omitempty" doc:"A file, which is followed through renames, or a directory."`
	Symbol  string `query:"symbol" json:"symbol,omitempty" doc:"In place of path: a definition, by name or as [REPO:]PATH:LINE[:COLUMN]."`
	Line    int    `query:"line" json:"line,omitempty" doc:"With path: the definition of the name on this line."`
	Column  int    `query:"column" json:"column,omitempty" doc:"With line: the column of the name, in bytes from 1."`
	Author  string `query:"author" json:"author,omitempty" doc:"Only commits whose author's name or address has this text, in any case."`
	Message string `query:"message" json:"message,omitempty" doc:"Only commits whose message has this text, in any case."`
	NotIn   string `query:"notin" json:"notin,omitempty" doc:"Leave out the commits that this repo has, under any hash."`
	Limit   int    `query:"limit" json:"limit,omitempty" doc:"Commits in a page. By default, 50."`
	Cursor  string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
}

// Log lists commits in the order of git log.
type Log struct {
	Commits    []Commit `json:"commits"`
	Definition *Symbol  `json:"definition,omitempty" doc:"The definition whose lines were followed, if a subject was given."`
	Shallow    bool     `json:"shallow,omitempty" doc:"A source is a shallow clone, so older commits are unknown."`
	Next       string   `json:"next,omitempty" doc:"The cursor of the next page. The last page has none."`
	Coverage
}

// A BlameRequest asks which commit last changed each line of a file.
type BlameRequest struct {
	At
	Repo string `query:"repo" json:"repo" required:"true" doc:"The name of a repo." example:"llvm-14"`
	Path string `query:"path" json:"path" required:"true" doc:"The whole path of a file." example:"llvm/lib/IR/Value.cpp"`
	From int    `query:"from" json:"from,omitempty" doc:"The first line, from 1." example:"120"`
	To   int    `query:"to" json:"to,omitempty" doc:"The last line. By default, the end of the file." example:"160"`
	Base string `query:"base" json:"base,omitempty" doc:"Mark the commits that this repo lacks as downstream."`
}

// Blame covers the lines that were asked for, in order.
type Blame struct {
	Ranges  []BlameRange      `json:"ranges"`
	Commits map[string]Commit `json:"commits" doc:"The commits of the ranges, by hash."`
	Shallow bool              `json:"shallow,omitempty" doc:"A source is a shallow clone, so its oldest commit stands for all before it."`
	Coverage
}

// A BlameRange is a run of lines that one commit changed last.
type BlameRange struct {
	From   int    `json:"from"`
	To     int    `json:"to"`
	Commit string `json:"commit"`
}

// A CommitRequest asks for a commit, and for the repos that have it.
type CommitRequest struct {
	At
	Commit string `query:"commit" json:"commit" required:"true" doc:"A hash, or at least its first 7 digits." example:"aa231e4be75a"`
	Filter string `query:"filter" json:"filter,omitempty" doc:"A query of repo filters that narrows the repos." example:"repo:llvm-*"`
	Repo   string `query:"repo" json:"repo,omitempty" doc:"Give the diff with this repo's paths, if it has this very commit."`
}

// CommitDetails is a commit with its change, and what the histories of the selected repos say about it.
type CommitDetails struct {
	Commit
	Message    string         `json:"message"`
	Parents    []string       `json:"parents"`
	Diff       string         `json:"diff" doc:"The change against the first parent, with the paths of diff_repo."`
	DiffBase64 []byte         `json:"diff_base64,omitempty" doc:"The bytes of a diff that is not UTF-8."`
	DiffRepo   string         `json:"diff_repo" doc:"A repo that has this very commit."`
	DiffNote   string         `json:"diff_note,omitempty" doc:"What the diff leaves out, and why."`
	Repos      []string       `json:"repos" doc:"The repos that have it, under any hash, and have not reverted it."`
	Statuses   []CommitStatus `json:"statuses" doc:"A row for each repo that took it, whether or not it reverted it."`
	Warning    string         `json:"warning,omitempty" doc:"Says that a repo with the original commit has reverted it."`
	Unknown    []string       `json:"unknown,omitempty" doc:"The selected repos whose history is absent, or shallow and without it."`
	Coverage
}

// A CommitStatus says how a repo took a commit.
type CommitStatus struct {
	Repo     string `json:"repo"`
	Status   string `json:"status" enum:"present,reverted"`
	Evidence string `json:"evidence" enum:"ancestor,picked"`
	Taken
}

// Taken is what a repo's history says about a commit.
type Taken struct {
	Commit  string `json:"commit,omitempty" doc:"The repo's own commit."`
	Revert  string `json:"revert,omitempty" doc:"The repo's commit that reverted it."`
	Warning string `json:"warning,omitempty" doc:"Says that a repo with the original commit has reverted it."`
}

// Note describes the evidence, such as "picked as 0200b17b00f6".
func (s *CommitStatus) Note() string { return s.describe(s.Evidence) }

// Note describes a row's status, with its evidence and any warning.
func (r RepoPatch) Note() string {
	note := r.PatchStatus.Note()
	if r.Evidence != ByContent && r.Evidence != "" {
		note = r.describe(r.Evidence)
	}
	if r.Warning != "" {
		return strings.TrimPrefix(note+"; warning: "+r.Warning, "; ")
	}
	return note
}

func (t Taken) describe(evidence string) (note string) {
	switch evidence {
	case ByAncestor:
		note = "an ancestor"
	case ByPick:
		note = "picked as " + ShortHash(t.Commit)
	}
	if t.Revert != "" {
		note += ", reverted by " + ShortHash(t.Revert)
	}
	return note
}

// RawDiff returns the bytes of the diff.
func (d *CommitDetails) RawDiff() string {
	if d.DiffBase64 != nil {
		return string(d.DiffBase64)
	}
	return d.Diff
}

// ShallowNote explains the flag Shallow.
const ShallowNote = "A source is a shallow clone, so its oldest commit stands for all before it."

func (*LogRequest) takesLong()    {}
func (*BlameRequest) takesLong()  {}
func (*CommitRequest) takesLong() {}

// UsesHistory reports whether the answer to a request can change within a generation, as history is turned on.
func UsesHistory(request Request) bool {
	switch request := request.(type) {
	case *LogRequest, *BlameRequest, *CommitRequest:
		return true
	case *PatchRequest:
		return request.Commit != ""
	}
	return false
}
