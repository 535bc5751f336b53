package port

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A traceResult is what has become of a declaration that lookup no longer finds.
type traceResult struct {
	// kind is api.Removed, api.Renamed or api.Moved.
	kind  string
	after *api.Symbol
	// headers are those of onto that still declare it, under the same qualified name.
	headers []string
}

// A tracer looks for declarations in the outlines of all of onto. It is safe for concurrent use.
type tracer struct {
	job      *Job
	resolver *cxx.Resolver
	overlay  *overlay

	// mu also guards the job's index.
	mu           sync.Mutex
	traces       map[[3]string]*traceResult
	replacements map[string]string
	renames      map[renameKey]*renameIndex
}

func newTracer(job *Job, resolver *cxx.Resolver, overlay *overlay) *tracer {
	return &tracer{
		job: job, resolver: resolver, overlay: overlay,
		traces: map[[3]string]*traceResult{}, replacements: map[string]string{}, renames: map[renameKey]*renameIndex{},
	}
}

func (t *tracer) trace(ctx context.Context, d *sema.Declaration) (_ *traceResult, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := [3]string{d.Name, siteOf(d).File.Path, signatureOf(d)}
	if t.traces[key] == nil {
		t.traces[key], err = t.search(ctx, d)
	}
	return t.traces[key], err
}

func (t *tracer) search(ctx context.Context, d *sema.Declaration) (*traceResult, error) {
	found, err := t.job.Index.Lookup(ctx, wire.Lookup{Name: d.OwnName})
	if err != nil {
		return nil, err
	}
	declaredIn := siteOf(d).File.Path
	named := slices.DeleteFunc(slices.Clone(found[0]), func(def solve.Def) bool { return !t.mayBe(def, d) })
	old := inRepo(named, t.job.Base.ID)
	current := inRepo(named, t.job.Onto.ID)
	slices.SortStableFunc(current, func(a, b solve.Def) int {
		return cmp.Compare(similarity(declaredIn, b.File.Path), similarity(declaredIn, a.File.Path))
	})
	result := &traceResult{kind: api.Moved}
	for _, def := range current {
		if def.QualifiedName() == d.Name {
			result.headers = append(result.headers, def.File.Path)
		}
	}
	at := slices.IndexFunc(current, func(def solve.Def) bool { return def.QualifiedName() == d.Name })
	if at < 0 {
		at = inOtherScope(d, old, current)
	}
	if at >= 0 {
		result.after, err = t.describe(ctx, current[at])
		return result, err
	}
	result.kind = api.Renamed
	if result.after, err = t.renamed(ctx, d, old); result.after == nil {
		result.kind = api.Removed
	}
	return result, err
}

// replacementHeader returns the header of onto that declares most of what a removed one did, or "".
func (t *tracer) replacementHeader(ctx context.Context, header string) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if replacement, isKnown := t.replacements[header]; isKnown {
		return replacement, nil
	}
	names, err := t.namesDeclaredBy(ctx, header)
	if err != nil {
		return "", err
	}
	counts := map[string]int{}
	for _, name := range names {
		_, own := symbol.Split(name)
		found, err := t.job.Index.Lookup(ctx, wire.Lookup{Name: own})
		if err != nil {
			return "", err
		}
		declaring := map[string]bool{}
		for _, def := range inRepo(found[0], t.job.Onto.ID) {
			file := def.File.Path
			isPublic := !symbol.IsSource(file) && !def.File.Test && topDirectory(file) == topDirectory(header)
			if isPublic && isInterface(def.Symbol) && def.QualifiedName() == name && !declaring[file] {
				declaring[file] = true
				counts[file]++
			}
		}
	}
	t.replacements[header] = ""
	maxCount := len(names) / 2
	for _, candidate := range slices.Sorted(maps.Keys(counts)) {
		if counts[candidate] > maxCount {
			t.replacements[header] = candidate
			maxCount = counts[candidate]
		}
	}
	return t.replacements[header], nil
}

// namesDeclaredBy returns the first few qualified names that a header of the base declares at namespace scope.
func (t *tracer) namesDeclaredBy(ctx context.Context, header string) (names []string, _ error) {
	const maxNames = 8
	listed, err := t.job.Source.FilesNamed(ctx, []string{path.Base(header)})
	f := find(listed, header, t.job.Base.ID)
	if err != nil || f == nil {
		return nil, err
	}
	outline, err := t.job.Index.Outline(ctx, &solve.File{SourceFile: wire.SourceFile{FileID: idOf(f)}})
	if err != nil {
		return nil, err
	}
	for _, s := range outline.All() {
		if len(names) < maxNames && isInterface(&s) && !slices.Contains(names, s.QualifiedName()) {
			names = append(names, s.QualifiedName())
		}
	}
	return names, nil
}

// isInterface leaves out members, and what many headers repeat: namespaces, guards and forward declarations.
func isInterface(s *symbol.Symbol) bool {
	isRepeated := s.Kind == symbol.Namespace || s.Kind == symbol.Macro ||
		s.Kind == symbol.Class && s.Role != symbol.Definition || s.Flags&(symbol.Hint|symbol.Specialization) != 0
	return !isRepeated && s.Scope == s.Namespace && !strings.HasPrefix(s.Name, "operator")
}

func inRepo(defs []solve.Def, repo uint32) []solve.Def {
	return slices.DeleteFunc(slices.Clone(defs), func(d solve.Def) bool { return !d.File.Repos.Contains(repo) })
}

// mayBe says whether a symbol of an outline is of the kind of a declaration, and in a header that your code could use.
func (t *tracer) mayBe(def solve.Def, d *sema.Declaration) bool {
	declaredIn := siteOf(d).File.Path
	isHidden := (symbol.IsSource(def.File.Path) || def.File.Test) && def.File.Path != declaredIn ||
		def.Flags&(symbol.Hint|symbol.Imported|symbol.Specialization|symbol.InFunction) != 0 || def.Qualifier != ""
	if own := t.overlay.byPath[def.File.Path]; own != nil && own.isWhole {
		isHidden = true
	}
	// Projects that have nothing to do with each other use the same global names.
	isForeign := def.Scope == "" && topDirectory(def.File.Path) != topDirectory(declaredIn)
	return def.File.Syntax == symbol.CFamily && !isHidden && !isForeign && hasKindOf(def.Symbol, d)
}

func topDirectory(file string) string { return file[:strings.IndexByte(file, '/')+1] }

func hasKindOf(s *symbol.Symbol, d *sema.Declaration) bool {
	switch s.Kind {
	case symbol.Function, symbol.Method:
		return isFunction(d)
	case symbol.Class, symbol.Enum, symbol.Typedef:
		return s.Role == symbol.Definition && (isTag(d) || d.Kind == symbol.Typedef)
	case symbol.Field, symbol.Variable:
		return d.Kind == symbol.Field || d.Kind == symbol.Variable
	}
	return s.Kind == d.Kind
}

// inOtherScope returns the index of the symbol that a declaration has most likely become, or -1. Its qualified name is
// new. It is in the same header, or it is the only such symbol and is near.
func inOtherScope(d *sema.Declaration, old, current []solve.Def) int {
	known := map[string]bool{}
	for _, def := range old {
		known[def.QualifiedName()] = true
	}
	declaredIn := siteOf(d).File.Path
	best := -1
	names := map[string]bool{}
	for i, def := range current {
		switch name := def.QualifiedName(); {
		case known[name]:
		case path.Base(def.File.Path) == path.Base(declaredIn):
			return i
		default:
			names[name] = true
			if best < 0 {
				best = i
			}
		}
	}
	if len(names) != 1 || topDirectory(current[best].File.Path) != topDirectory(declaredIn) {
		return -1
	}
	if (d.IsMember || d.Kind == symbol.Enumerator) && path.Dir(current[best].File.Path) != path.Dir(declaredIn) {
		return -1
	}
	return best
}

func (t *tracer) describe(ctx context.Context, def solve.Def) (*api.Symbol, error) {
	text, err := t.resolver.Whole(ctx, def.File)
	return &api.Symbol{
		Name: def.QualifiedName(), Kind: def.Kind.String(), Role: def.Role.String(),
		FilePath: api.NewFilePath(def.File.Path), Line: def.Line, Column: def.Column,
		FirstLine: def.FirstLine, LastLine: def.LastLine, Signature: text.Signature(def.Symbol),
		Repos: []string{t.job.Onto.Name}, Confidence: api.ByName, Reason: "it was found by its name alone",
	}, err
}
