package query

// A Query selects the files that pass Filters and satisfy Expr.
type Query struct {
	// Filters hold for every file of the answer. They are made of Repo, Path, Lang and Is alone, under And, Or and Not.
	Filters And
	// Expr is nil when the query has only filters. A filter that holds for only a part of the query stays in that part.
	Expr Expr
	// NotIn keeps only the lines that a diff against each of these repos marks as added.
	NotIn []*Repo
}

// An Expr is one of And, Or, *Not, *Text, *Symbol, *Repo, *Path, *Lang and *Is.
type Expr interface{ isExpr() }

// And holds for a file when all its parts do.
type And []Expr

// Or holds for a file when any of its parts does.
type Or []Expr

// Not holds for a file when Of does not.
type Not struct{ Of Expr }

// Regions is a set of the kinds of text that a match may start in. Zero means anywhere.
type Regions uint8

// The values of in:.
const (
	InCode Regions = 1 << iota
	InComment
	InString
)

// Text is a term that matches content, with the case:, word: and in: that apply to it.
type Text struct {
	Pattern  string
	IsRegexp bool
	FoldCase bool
	Word     bool
	In       Regions
}

// Symbol is a def: or ref: term.
type Symbol struct {
	// Name is qualified as far as the user typed it.
	Name            string
	DefinitionsOnly bool
}

// Repo is a repo: filter.
type Repo struct {
	Pattern
	// Offset is where the filter starts in the query, for the error when it matches no repo.
	Offset int
}

// Path is a path: filter.
type Path struct{ Pattern }

// Pattern is a filter's name, glob or expression.
type Pattern struct {
	// Source is the value as a query writes it, with its quotes or slashes.
	Source string
	Match  func(string) bool
}

// Lang is a lang: filter, with the language's canonical name.
type Lang struct{ Name string }

// Is is an is: filter.
type Is struct{ Trait Trait }

// A Trait is a value of is:.
type Trait string

// The values of is:.
const (
	Generated Trait = "generated"
	Test      Trait = "test"
	Vendored  Trait = "vendored"
)

func (And) isExpr()     {}
func (Or) isExpr()      {}
func (*Not) isExpr()    {}
func (*Text) isExpr()   {}
func (*Symbol) isExpr() {}
func (*Repo) isExpr()   {}
func (*Path) isExpr()   {}
func (*Lang) isExpr()   {}
func (*Is) isExpr()     {}

// Input is a query as a request carries it.
type Input struct {
	Text string `cbor:"Text"`
	// Literal makes all of Text one term.
	Literal bool `cbor:"Literal"`
	// Filter is a second query, of filters alone, that applies to the whole of the first.
	Filter string `cbor:"Filter"`
}

// Walk visits e and all its parts, parents first. negated says that the part is inside an odd number of Nots.
func Walk(e Expr, visit func(e Expr, negated bool)) { walk(e, false, visit) }

func walk(e Expr, negated bool, visit func(Expr, bool)) {
	if e == nil {
		return
	}
	visit(e, negated)
	var parts []Expr
	switch e := e.(type) {
	case And:
		parts = e
	case Or:
		parts = e
	case *Not:
		walk(e.Of, !negated, visit)
	}
	for _, part := range parts {
		walk(part, negated, visit)
	}
}

// onlyFilters reports whether e has no term.
func onlyFilters(e Expr) bool {
	only := true
	Walk(e, func(e Expr, _ bool) {
		switch e.(type) {
		case *Text, *Symbol:
			only = false
		}
	})
	return only
}

// DependsOn reports whether a filter depends on a file's repo, and whether it depends on the file itself.
func DependsOn(filter Expr) (repo, file bool) {
	Walk(filter, func(e Expr, _ bool) {
		switch e.(type) {
		case *Repo:
			repo = true
		case *Path, *Lang, *Is:
			file = true
		}
	})
	return repo, file
}

// join combines parts, without nesting an And in an And or an Or in an Or. It returns nil for no parts.
func join[T interface {
	Expr
	And | Or
}](parts []Expr) Expr {
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	flat := make([]Expr, 0, len(parts))
	for _, part := range parts {
		if same, ok := part.(T); ok {
			flat = append(flat, same...)
		} else {
			flat = append(flat, part)
		}
	}
	return T(flat)
}

func negate(e Expr) Expr {
	if not, ok := e.(*Not); ok {
		return not.Of
	}
	return &Not{Of: e}
}
