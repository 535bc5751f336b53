package api

// The values of a confidence.
const (
	Resolved = "resolved"
	ByName   = "name"
)

// A Subject is a symbol, by name or by a place that names it.
type Subject struct {
	// Symbol is a name, qualified or not, or a place as a compiler prints it: [REPO:]PATH:LINE[:COLUMN].
	Symbol string
	// Repo may also narrow a Symbol. Path may be just the end of a path. Column may be left out.
	Repo, Path   string
	Line, Column int
}

// A Symbol is a definition or a declaration.
type Symbol struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Role string `json:"role"`
	FilePath
	Line         int      `json:"line"`
	Column       int      `json:"column"`
	FirstLine    int      `json:"first_line,omitempty"`
	LastLine     int      `json:"last_line,omitempty"`
	Language     string   `json:"language,omitempty"`
	Text         string   `json:"text,omitempty"`
	Repos        []string `json:"repos"`
	Confidence   string   `json:"confidence"`
	Depth        int      `json:"depth,omitempty"`
	Parent       string   `json:"parent,omitempty"`
	Unreferenced *bool    `json:"unreferenced,omitempty"`
}

// Symbols is a list of symbols, best first or, for an outline, in the file's order.
type Symbols struct {
	Symbols []Symbol `json:"symbols"`
	Coverage
}

// A DefinitionRequest asks where a subject is defined and declared.
type DefinitionRequest struct {
	At
	Subject
	Filter  string
	Partial bool
}

// A ReferencesRequest asks for the lines that name a subject.
type ReferencesRequest struct {
	At
	Subject
	Paging
	Filter string
	// Roles narrows the lines. None means all.
	Roles []string
}

// A HierarchyRequest asks for the classes and methods above and below a subject.
type HierarchyRequest struct {
	At
	Subject
	Filter string
	// Depth bounds the steps taken. Zero means all.
	Depth   int
	Partial bool
}

// Hierarchy lists a subject's relatives, each with its depth and the parent that it was reached from.
type Hierarchy struct {
	Symbols      []Symbol `json:"symbols"`
	Bases        []Symbol `json:"bases"`
	Derived      []Symbol `json:"derived"`
	Overrides    []Symbol `json:"overrides"`
	OverriddenBy []Symbol `json:"overridden_by"`
	Coverage
}

// An OutlineRequest asks for the symbols of a file, or of some of its lines.
type OutlineRequest struct {
	At
	Repo, Path   string
	From, To     int
	Unreferenced bool
}

// A SuggestRequest asks for defined names that start with a prefix, in any case.
type SuggestRequest struct {
	At
	Prefix string
	Filter string
	Limit  int
}

// Suggestions are names to complete a prefix with.
type Suggestions struct {
	Names []Suggestion `json:"names"`
	Coverage
}

// A Suggestion is a defined name.
type Suggestion struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}
