package api

// A PortRequest asks what a repo's own code uses that changes between Base and Onto.
type PortRequest struct {
	At
	Repo    string `query:"repo" json:"repo" required:"true" doc:"The repo that has your code." example:"vendor-16"`
	Base    string `query:"base" json:"base,omitempty" doc:"The release that your code is written for. By default, the nearest repo." example:"llvm-16"`
	Onto    string `query:"onto" json:"onto" required:"true" doc:"The release to move to." example:"llvm-19"`
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of filters that selects the files of your code. By default, your code is the lines that the repo adds to its base." example:"path:Target/Lanai/"`
	Limit   int    `query:"limit" json:"limit,omitempty" doc:"Changes in a page. By default, the whole answer."`
	Cursor  string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
	Partial bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Port lists the changes that affect your code, those that break it first. Its counts are of all pages.
type Port struct {
	Repo        string       `json:"repo" example:"vendor-16"`
	Base        string       `json:"base" doc:"The base that was given or chosen." example:"llvm-16"`
	Onto        string       `json:"onto" example:"llvm-19"`
	Changes     []PortChange `json:"changes"`
	Files       int          `json:"files" doc:"The C and C++ files of your code that were read."`
	BrokenFiles int          `json:"broken_files" doc:"Those of them with a use that breaks."`
	Notes       []string     `json:"notes,omitempty" doc:"What was not checked, and why."`
	Next        string       `json:"next,omitempty" doc:"The cursor of the next page. The last page and a partial one have none."`
	Coverage
}

// The values of PortChange.Change.
const (
	Removed        = "removed"
	Renamed        = "renamed"
	Moved          = "moved"
	Signature      = "signature"
	Deprecated     = "deprecated"
	NewPureVirtual = "new_pure_virtual"
)

// A PortChange is one change to one symbol or header, with the uses that it affects in the same way.
type PortChange struct {
	Symbol    string    `json:"symbol" doc:"The qualified name in the base, or the name of a header." example:"llvm::StringRef::startswith"`
	Kind      string    `json:"kind" doc:"The kind of the symbol, or header." example:"method"`
	Change    string    `json:"change" enum:"removed,renamed,moved,signature,deprecated,new_pure_virtual"`
	Breaks    bool      `json:"breaks" doc:"Whether these uses would no longer compile, or no longer override."`
	Uncertain bool      `json:"uncertain,omitempty" doc:"Set if they are not known to break, but may."`
	Detail    string    `json:"detail,omitempty" doc:"What goes wrong, for a person to read." example:"no longer overrides"`
	Before    *Symbol   `json:"before,omitempty" doc:"The declaration in the base. Absent for a new pure virtual method."`
	After     *Symbol   `json:"after,omitempty" doc:"The declaration in onto. Absent if it was removed."`
	Uses      []PortUse `json:"uses" doc:"The places in your code, by path and line."`
}

// A PortUse is a place in your code.
type PortUse struct {
	Site
	Text string `json:"text,omitempty" doc:"The line."`
	In   string `json:"in,omitempty" doc:"The enclosing definition."`
}
