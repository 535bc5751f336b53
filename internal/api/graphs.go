package api

// The values of a direction. An empty direction means In.
const (
	// In asks for callers or includers.
	In = "in"
	// Out asks for callees or included files.
	Out = "out"
)

// AnyDepth is the depth that sets no limit. Zero cannot mean that, because it is an absent depth, which means 1.
const AnyDepth = -1

// A CallsRequest asks for the functions that call a subject, or for those that it calls.
type CallsRequest struct {
	At
	Subject
	Direction string `query:"direction" json:"direction,omitempty" enum:"in,out" doc:"in for callers (the default), out for callees."`
	Depth     int    `query:"depth" json:"depth,omitempty" minimum:"-1" doc:"The number of levels to follow: 1 by default, -1 for all."`
	Filter    string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Limit     int    `query:"limit" json:"limit,omitempty" doc:"Symbols in a page. By default, the whole answer."`
	Cursor    string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
	Partial   bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Calls is a page of a call tree. A symbol comes after the one that it was reached from.
type Calls struct {
	Subjects []Symbol `json:"subjects" doc:"The subject's own symbols."`
	Symbols  []Call   `json:"symbols"`
	Next     string   `json:"next,omitempty" doc:"The cursor of the next page. The last page and a partial one have none."`
	Coverage
}

// A Call is a caller or a callee. Its Parent, an index, hides that of Symbol, which is a name.
type Call struct {
	Symbol
	Sites  []Site `json:"sites" doc:"Where the calls are written: in this symbol for a caller, in its parent for a callee."`
	Parent *int   `json:"parent,omitempty" doc:"The index of the symbol that it was reached from, counted over all pages. Absent at depth 1."`
	Via    string `json:"via,omitempty" doc:"The qualified name of the overridden method that these calls name."`
}

// A Site is where a call names its callee.
type Site struct {
	FilePath
	Line   int `json:"line" doc:"From 1." example:"69"`
	Column int `json:"column" doc:"In bytes from 1." example:"7"`
}

// An IncludesRequest asks for the files that include a file, or for those that it includes.
type IncludesRequest struct {
	At
	Repo      string `query:"repo" json:"repo" required:"true" doc:"The name of a repo." example:"llvm-14"`
	Path      string `query:"path" json:"path" required:"true" doc:"The whole path of a file." example:"llvm/lib/IR/Value.cpp"`
	Direction string `query:"direction" json:"direction,omitempty" enum:"in,out" doc:"in for the files that include it (the default), out for those that it includes."`
	Depth     int    `query:"depth" json:"depth,omitempty" minimum:"-1" doc:"The number of levels to follow: 1 by default, -1 for all."`
	Limit     int    `query:"limit" json:"limit,omitempty" doc:"Files in a page. By default, the whole answer."`
	Cursor    string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
}

// Includes is a page of an include tree. A file comes after the one that it was reached from.
type Includes struct {
	Files []Include `json:"files"`
	Next  string    `json:"next,omitempty" doc:"The cursor of the next page. The last page has none."`
	Coverage
}

// An Include is a file that an #include leads to or from. The path of a missing header is its name as written.
type Include struct {
	FilePath
	Line    int    `json:"line" doc:"The line of the #include: in path for the direction in, and in from for out." example:"13"`
	Depth   int    `json:"depth" doc:"The steps from the subject." example:"1"`
	From    string `json:"from" doc:"The path of the file one step nearer to the subject." example:"llvm/lib/IR/Value.cpp"`
	Name    string `json:"name" doc:"The header's name, as the #include writes it." example:"llvm/IR/Value.h"`
	Missing bool   `json:"missing,omitempty" doc:"Set on a header that the repo lacks."`
}
