package api

// The values of a confidence.
const (
	Resolved = "resolved"
	ByName   = "name"
)

// The values of Line.Use.
const (
	UseCall  = "call"
	UseWrite = "write"
	UseRead  = "read"
)

// A Subject is a symbol, given by name or by the location of an occurrence.
type Subject struct {
	Symbol string `query:"symbol" json:"symbol,omitempty" doc:"A name, qualified or not, or a location: [REPO:]PATH:LINE[:COLUMN]." example:"MVT::v32i1"`
	Repo   string `query:"repo" json:"repo,omitempty" doc:"The repo of the location. With a name, the only repo to search."`
	Path   string `query:"path" json:"path,omitempty" doc:"The file of the location. The end of its path is enough."`
	Line   int    `query:"line" json:"line,omitempty" doc:"The line of the location, from 1."`
	Column int    `query:"column" json:"column,omitempty" doc:"The column of the location, in bytes from 1."`
}

// A Symbol is a definition or a declaration.
type Symbol struct {
	Name string `json:"name" doc:"The qualified name." example:"llvm::MVT::v32i1"`
	Kind string `json:"kind" doc:"Such as class, function, method, field, enumerator, macro or record." example:"enumerator"`
	Role string `json:"role" doc:"definition or declaration." example:"definition"`
	FilePath
	Line         int      `json:"line" doc:"The line of its own name, from 1." example:"69"`
	Column       int      `json:"column" doc:"The column of its own name, in bytes from 1." example:"7"`
	FirstLine    int      `json:"first_line,omitempty" doc:"Where the whole definition starts."`
	LastLine     int      `json:"last_line,omitempty" doc:"Where the whole definition ends."`
	Language     string   `json:"language,omitempty"`
	Text         string   `json:"text,omitempty" doc:"The line of its name."`
	Signature    string   `json:"signature,omitempty" doc:"Its whole declaration on one line, without the body."`
	Doc          string   `json:"doc,omitempty" doc:"Its doc comment. Present only if requested."`
	Repos        []string `json:"repos" doc:"The repos that have it, sorted." example:"debian-14,llvm-14"`
	Confidence   string   `json:"confidence" doc:"resolved (every step was certain) or name (a guess)." example:"resolved"`
	Reason       string   `json:"reason,omitempty" doc:"Why it is a guess."`
	Depth        int      `json:"depth,omitempty" doc:"In a hierarchy: the steps from the subject."`
	Parent       string   `json:"parent,omitempty" doc:"In a hierarchy: the name that it was reached from."`
	Unreferenced *bool    `json:"unreferenced,omitempty" doc:"True if nothing refers to it. Present only if requested."`
}

// Symbols is a list of symbols, best first or, for an outline, in the file's order.
type Symbols struct {
	Symbols []Symbol `json:"symbols"`
	Continuation
	Coverage
}

// A DefinitionRequest asks where a subject is defined and declared.
type DefinitionRequest struct {
	At
	Subject
	ListPaging
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Doc     bool   `query:"doc" json:"doc,omitempty" doc:"Add each symbol's doc comment."`
	Partial bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// A ReferencesRequest asks for the lines that name a subject.
type ReferencesRequest struct {
	At
	Subject
	Paging
	Filter    string   `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Roles     []string `query:"role" json:"role,omitempty" enum:"definition,declaration,reference,derived,override" doc:"Only lines of these roles: definition, declaration, reference, derived, override."`
	Uses      []string `query:"use" json:"use,omitempty" enum:"call,write,read" doc:"Only references with these uses: call, write, read."`
	Overloads bool     `query:"overloads" json:"overloads,omitempty" doc:"Include every overload, even for a location or a name with a parameter list."`
}

// A HierarchyRequest asks for the classes and methods above and below a subject.
type HierarchyRequest struct {
	At
	Subject
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Depth   int    `query:"depth" json:"depth,omitempty" doc:"The maximum number of levels up and down. By default, all."`
	Limit   int    `query:"limit" json:"limit,omitempty" doc:"The maximum number of symbols in each list, and of files to analyse. By default, all symbols and 1,500 files."`
	Partial bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Hierarchy lists a subject's bases, derived classes and overrides. Each has its depth and its parent's name.
type Hierarchy struct {
	Symbols      []Symbol `json:"symbols"`
	Bases        []Symbol `json:"bases"`
	Derived      []Symbol `json:"derived"`
	Overrides    []Symbol `json:"overrides"`
	OverriddenBy []Symbol `json:"overridden_by"`
	Truncated    bool     `json:"truncated,omitempty" doc:"Whether a limit left symbols out. Qualify the name, or narrow the request."`
	Coverage
}

// An OutlineRequest asks for the symbols of a file, or of some of its lines.
type OutlineRequest struct {
	At
	ListPaging
	Repo         string `query:"repo" json:"repo" required:"true" doc:"The name of a repo." example:"llvm-14"`
	Path         string `query:"path" json:"path" required:"true" doc:"The whole path of a file." example:"llvm/lib/IR/Value.cpp"`
	From         int    `query:"from" json:"from,omitempty" doc:"The first line, from 1." example:"120"`
	To           int    `query:"to" json:"to,omitempty" doc:"The last line. By default, the end of the file." example:"160"`
	Unreferenced bool   `query:"unreferenced" json:"unreferenced,omitempty" doc:"Mark the symbols that nothing refers to."`
}

// A SuggestRequest asks for defined names that start with a prefix, in any case.
type SuggestRequest struct {
	At
	Prefix  string `query:"prefix" json:"prefix" required:"true" doc:"The start of a name, in any case. After a qualifier, as in SelectionDAG::getS, only that scope's members." example:"getSplat"`
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Limit   int    `query:"limit" json:"limit,omitempty" doc:"The maximum number of names to return."`
	Partial bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Suggestions are names to complete a prefix with.
type Suggestions struct {
	Names []Suggestion `json:"names"`
	Coverage
}

// A Suggestion is a defined name.
type Suggestion struct {
	Name       string   `json:"name" doc:"The name, without a qualifier."`
	Kind       string   `json:"kind"`
	OtherKinds []string `json:"other_kinds,omitempty" doc:"The kinds of other symbols with this name."`
}
