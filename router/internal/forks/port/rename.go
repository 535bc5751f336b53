package port

import (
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
	earlier, later, err := t.siblings(ctx, old[at], d)
	best := likeliestRename(old[at], earlier, later)
	if best < 0 || err != nil {
		return nil, err
	}
	return t.describe(ctx, later[best])
}

// minRenameSimilarity is the share of their telling words that two names have in common, unless one stands in the
// other's place.
const minRenameSimilarity = 0.6

// likeliestRename returns an index of later, or -1.
func likeliestRename(was solve.Def, earlier, later []solve.Def) (best int) {
	oldNames := namesOf(earlier)
	newNames := namesOf(later)
	common := commonWords(earlier)
	telling := func(name string) []string {
		return slices.DeleteFunc(words(name), func(word string) bool { return common[word] })
	}
	oldSlots := slotsOf(earlier, newNames)
	newSlots := slotsOf(later, oldNames)
	best = -1
	bestScore := 0.0
	for i, def := range later {
		score := dice(telling(was.Name), telling(def.Name))
		switch {
		case isRespelling(was.Name, def.Name):
			score = 3
		case oldNames[def.Name] || !hasShapeOf(def, was):
			continue
		case score > 0 && newSlots[def.Name] == oldSlots[was.Name]:
			score++
		case score < minRenameSimilarity:
			continue
		}
		if def.Signature == was.Signature {
			score += 0.1
		}
		if score > bestScore {
			best = i
			bestScore = score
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

func hasShapeOf(a, b solve.Def) bool {
	return a.Signature.Required == b.Signature.Required && (a.Type == b.Type || a.Signature == b.Signature)
}

// isRespelling is true for names that differ only in case and underscores.
func isRespelling(a, b string) bool {
	return a != b && strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// siblings returns the symbols of a declaration's kind and scope, in its header and in onto's version of that.
func (t *tracer) siblings(ctx context.Context, was solve.Def, d *sema.Declaration) (earlier, later []solve.Def, _ error) {
	listed, err := t.job.Source.FilesNamed(ctx, []string{path.Base(was.File.Path)})
	base := find(listed, was.File.Path, t.job.Base.ID)
	if err != nil || base == nil {
		return nil, nil, err
	}
	next := &solve.File{SourceFile: was.File.SourceFile}
	next.FileID = idOf(t.overlay.successor(listed, base))
	var lists [2][]solve.Def
	for i, f := range []*solve.File{was.File, next} {
		outline, err := t.job.Index.Outline(ctx, f)
		if err != nil {
			return nil, nil, err
		}
		for _, s := range outline.All() {
			if s.Scope == was.Scope && s.Flags&symbol.Hint == 0 && hasKindOf(&s, d) {
				lists[i] = append(lists[i], solve.Def{Symbol: &s, File: f})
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
