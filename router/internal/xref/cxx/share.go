package cxx

// Forks differ in a few headers, and most answers have nothing to do with those. This file finds the forks that can
// share an answer which was worked out for one of them.

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/router/internal/xref/profile"
)

func isSubset(a, b *roaring.Bitmap) bool { return a.AndCardinality(b) == a.GetCardinality() }

// narrow leaves, of the agreeing repos, those whose headers differ only in ways that cannot bear on an answer.
func (e *environment) narrow(ctx context.Context, footprint *sema.Footprint) error {
	var pairs [][2]*choice
	for own, choices := range e.differences {
		similar := own.repos.Clone()
		for i := range choices {
			other := &choices[i]
			isOtherVersion := other != own && other.file.Path == own.file.Path
			if isOtherVersion && other.isAmbiguous == own.isAmbiguous && !footprint.Paths[own.file.Path] {
				similar.Or(other.repos)
				pairs = append(pairs, [2]*choice{own, other})
			}
		}
		e.agreeing.And(similar)
	}
	for _, pair := range pairs {
		own := pair[0]
		other := pair[1]
		if !e.agreeing.Intersects(other.repos) {
			continue
		}
		c, err := e.changeBetween(ctx, own.id(), other.id())
		if err != nil {
			return err
		}
		if c.isStructural || slices.ContainsFunc(c.words, func(word string) bool { return footprint.Names[word] }) {
			e.agreeing.AndNot(other.repos)
		}
	}
	return nil
}

// A change is the difference between two versions of a header.
type change struct {
	// isStructural says that it may bear on any answer.
	isStructural bool
	// words are on the lines that only one version has.
	words []string
}

func (r *Resolver) changeBetween(ctx context.Context, a, b wire.FileID) (*change, error) {
	key := [2]wire.Hash{a.Blob, b.Blob}
	if c, isKnown := r.cache.changes.Get(key); isKnown {
		return c, nil
	}
	files, err := r.load(ctx, []wire.FileID{a, b})
	if err != nil || files[0] == nil || files[1] == nil {
		return &change{isStructural: true}, err
	}
	c := compareHeaders(files[0], files[1])
	const changeBytes, wordBytes = 200, 32
	r.cache.changes.Add(key, c, changeBytes+wordBytes*len(c.words))
	return c, nil
}

func compareHeaders(a, b *file) *change {
	const maxWords = 1000
	structural := &change{isStructural: true}
	if !a.IsGuarded() || a.NeedsCxx() != b.NeedsCxx() || !slices.Equal(directivesOf(a), directivesOf(b)) {
		return structural
	}
	counts := map[string]int{}
	for line := range strings.Lines(a.Text) {
		counts[line]++
	}
	for line := range strings.Lines(b.Text) {
		counts[line]--
	}
	words := map[string]bool{}
	for line, count := range counts {
		if count == 0 || strings.HasPrefix(line, "#include") {
			continue
		}
		for _, t := range token.All(&token.File{Text: line}, 0, int32(len(line))) {
			// A using-directive changes what any name means, and a macro may paste any name together.
			mayBeMacro := strings.ToUpper(t.Text) == t.Text && strings.Contains(line, t.Text+"(")
			affectsAnyName := t.Text == "namespace" || t.Text == "operator" || mayBeMacro
			if t.Kind == token.Identifier && affectsAnyName || len(words) > maxWords {
				return structural
			}
			if t.Kind == token.Identifier {
				words[strings.Clone(t.Text)] = true
			}
		}
	}
	return &change{words: slices.Collect(maps.Keys(words))}
}

// directivesOf leaves out the includes of the C++ library, whose declarations every translation unit has.
func directivesOf(f *file) (texts []string) {
	for text, header := range f.DirectiveTexts {
		if !profile.IsSystemHeader(header) || strings.Contains(header, ".") || header == "cassert" {
			texts = append(texts, text)
		}
	}
	return texts
}
