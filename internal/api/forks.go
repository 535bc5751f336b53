package api

// A CompareRequest asks how a definition or a file differs between repos.
type CompareRequest struct {
	At
	Symbol string `query:"symbol" json:"symbol,omitempty" doc:"The definition to compare." example:"WebAssembly::computeSysRoot"`
	Path   string `query:"path" json:"path,omitempty" doc:"The file to compare, in place of a symbol."`
	Filter string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	NoText bool   `query:"no_text" json:"no_text,omitempty" doc:"Give only the diffs, and not each variant's text."`
	Cursor string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
}

// A Comparison groups repos by their text of a definition or a file, the most common first.
// Every page lists every variant, with the next part of its diff and its text. The diffs come before the texts.
type Comparison struct {
	Variants []Variant `json:"variants" doc:"The most common first."`
	Absent   []string  `json:"absent" doc:"The repos that lack it."`
	Name     string    `json:"name,omitempty" doc:"The qualified name of the definition that was compared."`
	Others   []string  `json:"others,omitempty" doc:"Other definitions that the symbol could mean. They were not compared."`
	Continuation
	Coverage
}

// A Variant is one text, with its unified diff against the most common. Its path and lines are its first repo's.
type Variant struct {
	Repos []string `json:"repos" doc:"The repos that have it, sorted." example:"debian-14,llvm-14"`
	FilePath
	Line      int    `json:"line"`
	FirstLine int    `json:"first_line,omitempty" doc:"Where the text of a definition starts. Absent if it joins several, such as overloads."`
	Text      string `json:"text"`
	Skipped   string `json:"skipped,omitempty" doc:"Why the file's content is not indexed, such as binary. Then there is no text and no diff."`
	Diff      string `json:"diff" doc:"A unified diff against the first variant. Each definition that differs has a header of its own."`
	Note      string `json:"note,omitempty" doc:"How it differs from the first variant, where a diff does not show that."`
	MoreDiff  bool   `json:"more_diff,omitempty" doc:"A later page has more of its diff."`
	MoreText  bool   `json:"more_text,omitempty" doc:"A later page has more of its text."`

	Places []VariantPlace `json:"places" doc:"Where each repo has the text, by path and line. The text joins a repo's places in this order."`
}

// A VariantPlace is where some repos have a file, or one of the definitions, of a variant.
type VariantPlace struct {
	Repos []string `json:"repos" doc:"The repos that have it here, sorted." example:"debian-14,llvm-14"`
	FilePath
	Line      int `json:"line" doc:"The line of the definition's name, or 1 for a file."`
	FirstLine int `json:"first_line,omitempty" doc:"The definition's first line. Absent for a file."`
	LastLine  int `json:"last_line,omitempty" doc:"Its last line."`
}

// A DiffRequest asks what Repo changes against Base.
type DiffRequest struct {
	At
	Paging
	Base   string `query:"base" json:"base,omitempty" doc:"The repo to compare with. By default, the nearest." example:"llvm-19"`
	Repo   string `query:"repo" json:"repo" required:"true" doc:"The repo whose changes are wanted." example:"debian-19"`
	Filter string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	View   string `query:"view" json:"view,omitempty" enum:"patch,stat,symbols" doc:"What to give for each file: patch (the default), stat for its line counts alone, or symbols for the definitions that change."`
	// NoContext exists because a Context of zero is an absent one.
	NoContext bool `query:"no_context" json:"no_context,omitempty" doc:"Give no lines around a change."`
	Truncate  bool `query:"truncate" json:"truncate,omitempty" doc:"Give only the first part of a very long diff, and go on to the next file."`
	// Skip and WithTotals are for a caller in the router's process that numbers its pages. Skip counts files.
	Skip       int  `json:"-"`
	WithTotals bool `json:"-"`
}

// The values of DiffRequest.View. An empty view means ViewPatch.
const (
	ViewPatch   = "patch"
	ViewStat    = "stat"
	ViewSymbols = "symbols"
)

// Diff is a page of changed files, by path.
type Diff struct {
	Base  string     `json:"base" doc:"The base that was given or chosen." example:"llvm-19"`
	Files []FileDiff `json:"files"`
	Next  string     `json:"next,omitempty" doc:"The cursor of the next page. The last page and a partial one have none."`

	NothingCompared bool `json:"nothing_compared,omitempty" doc:"The filter selects no file of either repo, so the empty list does not mean that they are alike."`
	// Totals counts the files that the filter selects. It is nil unless it was asked for, or if a shard is too old.
	Totals *RepoDistance `json:"-"`
	Coverage
}

// The values of FileDiff.Status and SymbolChange.Change.
const (
	Added    = "added"
	Deleted  = "deleted"
	Modified = "modified"
)

// A FileDiff is one file's change, as a unified diff. A very long one comes in parts, to be joined.
type FileDiff struct {
	FilePath
	Skipped   string         `json:"skipped,omitempty" doc:"Why the content of one side is not indexed, such as binary. Then there is no diff."`
	Note      string         `json:"note,omitempty" doc:"How it differs, where a diff does not show that: for a binary file, a link or line ends."`
	Status    string         `json:"status" enum:"added,deleted,modified"`
	Diff      string         `json:"diff" doc:"A unified diff. Empty in the views stat and symbols."`
	Added     int            `json:"added" doc:"The lines that the repo adds. The first part of a diff counts those of all."`
	Removed   int            `json:"removed" doc:"The lines that it removes."`
	Symbols   []SymbolChange `json:"symbols,omitzero" doc:"In the view symbols: the definitions that change, in the file's order."`
	More      bool           `json:"more,omitempty" doc:"The next entry has more of this diff, or more of these symbols."`
	Continued bool           `json:"continued,omitempty" doc:"This continues the previous entry."`
	// DiffBase64 is set by the HTTP server, because a JSON string cannot hold bytes that are not UTF-8.
	DiffBase64 []byte `json:"diff_base64,omitempty" doc:"The bytes of a diff that is not UTF-8."`
}

// A SymbolChange is a definition that a repo adds, deletes or modifies.
type SymbolChange struct {
	Name   string `json:"name" doc:"The qualified name." example:"clang::driver::Distro::IsDebian"`
	Kind   string `json:"kind" example:"method"`
	Change string `json:"change" enum:"added,deleted,modified"`
	Line   int    `json:"line" doc:"The line of its name: in the repo, or in the base if it is deleted." example:"120"`
}

// RawDiff returns the diff as patch needs it.
func (d *FileDiff) RawDiff() string {
	if d.DiffBase64 != nil {
		return string(d.DiffBase64)
	}
	return d.Diff
}
