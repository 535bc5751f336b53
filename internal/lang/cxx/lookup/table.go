package lookup

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// Semantics is what lookup needs from the steps that come after it, which in turn look names up.
type Semantics interface {
	types.Hierarchy
	Define(class *types.Class) *types.Definition
	// Imported returns what a using-declaration names.
	Imported(using types.Symbol) []types.Symbol
	// Nominated returns the namespace of a using-directive.
	Nominated(directive types.Symbol) (namespace string, ok bool)
	// Spend counts comparisons against the effort that one name may take. If it is false, the search must stop.
	Spend(comparisons int) bool
	// GiveUp notes that a search passed a bound, so that its answer is a guess.
	GiveUp()
}

const (
	// maxDeclarations bounds the declarations of one name in a table, and its using-directives.
	maxDeclarations = 1 << 16
	// fewDeclarations is how many of one name are still looked at when no effort is left, so that there is a guess.
	fewDeclarations = 16
)

// affordable returns as much of a list as may be searched.
func affordable[T any](t *Table, list []T, comparisonsEach int) []T {
	if len(list) > fewDeclarations && !t.semantics.Spend(len(list)*comparisonsEach) {
		return list[:fewDeclarations]
	}
	return list
}

// A Table has the names of one translation unit.
type Table struct {
	semantics Semantics
	isC       bool
	// files are by the index of their inclusion. One that is not a root has no Index.
	files []tableFile
	// filters are those of the files, side by side, because every name that is sought goes through them all.
	filters []filter
	named   map[string][]types.Symbol
	// members are the names that have been sought in classes.
	members map[string]bool

	// directives are in the order of their points. The first of them have been resolved into nominations.
	directives  []types.Symbol
	isSorted    bool
	nominations []nomination
	visible     map[visibleKey][]nomination
}

type tableFile struct {
	index     *Index
	inclusion *preprocess.Inclusion
	// isFallback marks declarations that count only where the repo has none of its own.
	isFallback bool
	scopes     map[int32]*types.Scope
}

// NewTable returns a table with no files, for a unit with a number of inclusions.
func NewTable(semantics Semantics, isC bool, inclusions int) *Table {
	return &Table{
		semantics: semantics, isC: isC, files: make([]tableFile, inclusions), filters: make([]filter, inclusions),
		named: map[string][]types.Symbol{}, members: map[string]bool{}, visible: map[visibleKey][]nomination{},
	}
}

// Add adds the declarations of a root inclusion. All files are added before the first lookup.
func (t *Table) Add(index *Index, inclusion *preprocess.Inclusion, isFallback bool) {
	f := &t.files[inclusion.Index]
	*f = tableFile{index: index, inclusion: inclusion, isFallback: isFallback}
	t.filters[inclusion.Index] = index.filter
	for _, at := range index.directives[:min(len(index.directives), maxDeclarations-len(t.directives))] {
		t.directives = append(t.directives, f.symbol(at))
	}
}

func (t *Table) fileOf(inclusion *preprocess.Inclusion) *tableFile {
	if inclusion == nil || t.files[inclusion.Index].index == nil {
		return nil
	}
	return &t.files[inclusion.Index]
}

func comparePoints(a, b types.Symbol) int { return cmp.Compare(a.Scope.Point, b.Scope.Point) }

func (f *tableFile) symbol(at int32) types.Symbol {
	e := &f.index.entries[at]
	scope := f.scopes[at]
	if scope == nil {
		scope = &types.Scope{
			Namespace: e.namespace, Inclusion: f.inclusion, IsInternal: e.isInternal,
			Point: types.Point(f.inclusion.Time(e.offset))<<32 | types.Point(at),
		}
		if f.scopes == nil {
			f.scopes = map[int32]*types.Scope{}
		}
		f.scopes[at] = scope
	}
	return types.Symbol{Decl: e.decl, Scope: scope}
}

// Declared yields those declarations of a root inclusion that pass a test, with namespaces opened.
func (t *Table) Declared(inclusion *preprocess.Inclusion, wanted func(*ast.Decl) bool) iter.Seq[types.Symbol] {
	return func(yield func(types.Symbol) bool) {
		f := t.fileOf(inclusion)
		if f == nil {
			return
		}
		for i := range f.index.entries {
			if e := &f.index.entries[i]; !e.isHoisted && wanted(e.decl) && !yield(f.symbol(int32(i))) {
				return
			}
		}
	}
}

// FullName returns the qualified name of a namespace with the inline namespaces around it.
func (t *Table) FullName(namespace types.Symbol) string {
	if f := t.fileOf(namespace.Scope.Inclusion); f != nil {
		return types.Join(f.index.entries[int32(namespace.Scope.Point)].fullNamespace, namespace.Decl.Text())
	}
	return namespace.Decl.Text()
}

// Preceding returns the scope of the last declaration before an offset of a root inclusion, or nil.
func (t *Table) Preceding(inclusion *preprocess.Inclusion, offset int32) *types.Scope {
	f := t.fileOf(inclusion)
	if f == nil {
		return nil
	}
	after := sort.Search(len(f.index.entries), func(i int) bool { return f.index.entries[i].offset > offset })
	if after == 0 {
		return nil
	}
	return f.symbol(int32(after - 1)).Scope
}

// All returns the declarations at namespace scope that end in a name, in order, whether lookup can find them or not.
// Of the definitions of a namespace it has only the first.
func (t *Table) All(name string) []types.Symbol {
	symbols, isKnown := t.named[name]
	if len(symbols) >= maxDeclarations {
		t.semantics.GiveUp()
	}
	if isKnown || !t.semantics.Spend(len(t.files)) {
		return symbols
	}
	hash := token.Hash(name)
	var fallbacks []types.Symbol
	for i, filter := range t.filters {
		if !filter.mayHave(hash) {
			continue
		}
		f := &t.files[i]
		for _, at := range f.index.named[hash] {
			if len(symbols) == maxDeclarations {
				t.semantics.GiveUp()
				break
			}
			switch e := &f.index.entries[at]; {
			case e.decl.Kind == ast.Namespace && opensAgain(e, f, symbols):
			case f.isFallback:
				fallbacks = append(fallbacks, f.symbol(at))
			default:
				symbols = append(symbols, f.symbol(at))
			}
		}
	}
	own := symbols
	for _, fallback := range fallbacks {
		if !slices.ContainsFunc(own, func(s types.Symbol) bool { return replaces(s, fallback) }) {
			symbols = append(symbols, fallback)
		}
	}
	slices.SortFunc(symbols, comparePoints)
	t.named[name] = symbols
	return symbols
}

// opensAgain says whether an earlier definition of the same namespace is among some symbols.
// A file comes before those that it includes, so order in the list is not order in time.
func opensAgain(e *entry, f *tableFile, symbols []types.Symbol) bool {
	const maxCompared = 256
	for _, s := range symbols[:min(len(symbols), maxCompared)] {
		if s.Decl.Kind == ast.Namespace && s.Scope.Namespace == e.namespace &&
			int32(s.Scope.Point>>32) <= f.inclusion.Time(e.offset) {
			return true
		}
	}
	return false
}

// replaces says whether a declaration of the repo's takes the place of a fallback, rather than adding to it.
func replaces(own, fallback types.Symbol) bool {
	d := own.Decl
	isOverload := d.Kind == ast.Function && own.Scope.Namespace != ""
	isForward := d.Kind == ast.Class && !d.Is(ast.Defined)
	return own.Scope.Namespace == fallback.Scope.Namespace && IsFindable(d) && !isOverload && !isForward &&
		d.Kind != ast.Namespace && d.Kind != ast.Using
}

// IsFindable says whether a declaration introduces its name, and does not just define or specialize another's.
func IsFindable(d *ast.Decl) bool {
	return d.Kind == ast.Using || !d.Name.IsQualified() && !d.IsSpecialization() && !d.Is(ast.Instantiation)
}

// WasSought says whether a name has been looked up at namespace scope.
func (t *Table) WasSought(name string) bool {
	_, isKnown := t.named[name]
	return isKnown
}

// WasSoughtInClass says whether a name has been looked up in any class.
func (t *Table) WasSoughtInClass(name string) bool { return t.members[name] }

// OwnMembers returns what a class's body declares under a name.
func (t *Table) OwnMembers(members *ast.Members, name string) []*ast.Decl {
	t.members[name] = true
	return members.Named[name]
}
