package port

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// renamed returns the symbol of the same header and scope that has taken a declaration's place, or nil.
func (t *tracer) renamed(ctx context.Context, d *sema.Declaration, old []solve.Def) (*api.Symbol, error) {
	site := siteOf(d)
	line, _ := site.File.Position(site.Offset)
	at := slices.IndexFunc(old, func(def solve.Def) bool { return def.File.Path == site.File.Path && def.Line == line })
	if at < 0 {
		return nil, nil //nolint:nilnil // A macro made it, or it is yours.
	}
	key := renameKey{old[at].File.Path, old[at].Scope, d.Kind}
	if t.renames[key] == nil {
		earlier, later, err := t.siblingsOf(ctx, old[at], d)
		if err != nil {
			return nil, err
		}
		t.renames[key] = newRenameIndex(earlier, later)
	}
	if def := t.renames[key].likeliestRename(old[at], replacementOf(d)); def.Symbol != nil {
		return t.describe(ctx, def)
	}
	return nil, nil //nolint:nilnil // It has been removed.
}

// replacementPattern finds the last argument of an attribute before a name, as in DEPRECATED("Why", "newName") void.
var replacementPattern = regexp.MustCompile(`"(\w+)"\s*\)[^;{}"]*$`)

// replacementOf returns the name that a deprecated declaration tells its users to write, or "".
func replacementOf(d *sema.Declaration) string {
	const maxHeadBytes = 400
	site := siteOf(d)
	groups := replacementPattern.FindStringSubmatch(site.File.Text[max(site.Offset-maxHeadBytes, 0):site.Offset])
	if !d.IsDeprecated || groups == nil {
		return ""
	}
	return groups[1]
}

const (
	// minRenameSimilarity is the share of their distinctive words that two names have in common, unless one stands in the
	// other's place.
	minRenameSimilarity = 0.6
	// minMembers is how many members show, if all are the same, that a class of another name is the same class.
	minMembers = 2
	// maxNewSiblings bounds the new names that a removed one is compared with. Among more, some are alike by chance.
	maxNewSiblings = 500
)

type renameKey struct {
	header, scope string
	kind          symbol.Kind
}

// A renameIndex has the symbols of one kind, scope and header, in two versions.
type renameIndex struct {
	// added are those whose name is new. bySpelling has all the later ones, by plainSpelling.
	added      []addedSymbol
	bySpelling map[string][]solve.Def
	// removed has the slots of the names that are gone.
	removed map[string]slot
	common  map[string]bool
	// members are those of the earlier symbols.
	members map[string][]string
}

type addedSymbol struct {
	solve.Def
	slot    slot
	words   []string
	members []string
}

// siblings are the symbols of one kind and scope in a header, with the names of their members, in order.
type siblings struct {
	defs    []solve.Def
	members map[string][]string
}

func newRenameIndex(earlier, later siblings) *renameIndex {
	x := &renameIndex{
		bySpelling: map[string][]solve.Def{}, removed: slotsOf(earlier.defs, namesOf(later.defs)),
		common: commonWords(earlier.defs), members: earlier.members,
	}
	slots := slotsOf(later.defs, namesOf(earlier.defs))
	for _, def := range later.defs {
		spelling := plainSpelling(def.Name)
		x.bySpelling[spelling] = append(x.bySpelling[spelling], def)
		if at, isNew := slots[def.Name]; isNew && len(slots) <= maxNewSiblings {
			x.added = append(x.added, addedSymbol{def, at, x.distinctiveWords(def.Name), later.members[def.Name]})
		}
	}
	return x
}

func (x *renameIndex) distinctiveWords(name string) []string {
	return slices.DeleteFunc(words(name), func(word string) bool { return x.common[word] })
}

// likeliestRename returns no symbol if none is likely.
func (x *renameIndex) likeliestRename(was solve.Def, replacement string) (best solve.Def) {
	bestScore := 0.0
	consider := func(def solve.Def, score float64) {
		const sameParameters = 0.1
		if def.Signature == was.Signature {
			score += sameParameters
		}
		if score > bestScore && def.Name != was.Name {
			best = def
			bestScore = score
		}
	}
	for _, def := range x.bySpelling[plainSpelling(cmp.Or(replacement, was.Name))] {
		consider(def, 3)
	}
	own := x.distinctiveWords(was.Name)
	for _, added := range x.added {
		switch score := dice(own, added.words); {
		case !hasShapeOf(added.Def, was):
		case len(added.members) >= minMembers && slices.Equal(added.members, x.members[was.Name]):
			consider(added.Def, 2+score/2)
		case (score > 0 || hasParametersOf(added.Def, was)) && added.slot == x.removed[was.Name]:
			consider(added.Def, 1+score)
		case score >= minRenameSimilarity:
			consider(added.Def, score)
		}
	}
	return best
}

func namesOf(defs []solve.Def) map[string]bool {
	names := map[string]bool{}
	for _, def := range defs {
		names[def.Name] = true
	}
	return names
}

// commonWords are those that so many siblings have that they tell nothing, such as "get".
func commonWords(siblings []solve.Def) map[string]bool {
	const minCount = 4
	counts := map[string]int{}
	common := map[string]bool{}
	for name := range namesOf(siblings) {
		for _, word := range words(name) {
			counts[word]++
			common[word] = counts[word] >= max(minCount, len(siblings)/10)
		}
	}
	return common
}

// A slot is where a symbol stands: some steps after one that both versions have.
type slot struct {
	after string
	steps int
}

func slotsOf(defs []solve.Def, inOtherVersion map[string]bool) map[string]slot {
	slots := map[string]slot{}
	var current slot
	for _, def := range defs {
		if inOtherVersion[def.Name] {
			current = slot{after: def.Name}
		} else if _, isKnown := slots[def.Name]; !isKnown {
			current.steps++
			slots[def.Name] = current
		}
	}
	return slots
}

// hasShapeOf asks for the same type, or of functions for the same parameters.
func hasShapeOf(a, b solve.Def) bool {
	isFunction := a.Kind == symbol.Function || a.Kind == symbol.Method
	return a.Signature.Required == b.Signature.Required && (a.Type == b.Type || isFunction && a.Signature == b.Signature)
}

// hasParametersOf reports whether two functions have the same type, with enough parameters to make that no accident.
func hasParametersOf(a, b solve.Def) bool {
	const minParameters = 2
	return a.Signature == b.Signature && a.Type == b.Type && a.Signature.Required >= minParameters
}

// plainSpelling is equal for names that differ only in case and underscores.
func plainSpelling(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// siblingsOf returns the symbols of a declaration's kind and scope, in its header and in onto's version of that.
func (t *tracer) siblingsOf(
	ctx context.Context, was solve.Def, d *sema.Declaration,
) (earlier, later siblings, _ error) {
	listed, err := t.job.Source.FilesNamed(ctx, []string{path.Base(was.File.Path)})
	base := find(listed, was.File.Path, t.job.Base.ID)
	if err != nil || base == nil {
		return earlier, later, err
	}
	next := &solve.File{SourceFile: was.File.SourceFile}
	next.FileID = idOf(t.overlay.successor(listed, base))
	var lists [2]siblings
	for i, f := range []*solve.File{was.File, next} {
		outline, err := t.job.Index.Outline(ctx, f)
		if err != nil {
			return earlier, later, err
		}
		lists[i].members = map[string][]string{}
		for _, s := range outline.All() {
			switch outer, owner := symbol.Split(s.Scope); {
			case s.Flags&symbol.Hint != 0:
			case s.Scope == was.Scope && hasKindOf(&s, d):
				lists[i].defs = append(lists[i].defs, solve.Def{Symbol: &s, File: f})
			// Constructors and destructors change their names with the class.
			case outer == was.Scope && strings.TrimPrefix(s.Name, "~") != owner:
				lists[i].members[owner] = append(lists[i].members[owner], s.Name)
			}
		}
	}
	return lists[0], lists[1], nil
}

var (
	wordPattern = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+|[0-9]+`)
	// capitalized keeps the last capital of MCAsm out of the word before it.
	capitalized = regexp.MustCompile(`[A-Z][a-z]`)
)

// words splits names, paths and declarations, and lowers the case.
func words(text string) []string {
	list := wordPattern.FindAllString(capitalized.ReplaceAllString(text, " $0"), -1)
	for i := range list {
		list[i] = strings.ToLower(list[i])
	}
	return list
}

// dice returns the share of the words of two lists that both have.
func dice(a, b []string) float64 {
	counts := map[string]int{}
	for _, word := range a {
		counts[word]++
	}
	shared := 0
	for _, word := range b {
		if counts[word] > 0 {
			counts[word]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}

func similarity(a, b string) float64 { return dice(words(a), words(b)) }
