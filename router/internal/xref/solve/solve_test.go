package solve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
)

// A fakeSource has one symbol for each name, in a file of the same name.
type fakeSource struct {
	repos   map[string]*roaring.Bitmap
	outline []byte
	partial bool
	rounds  int
}

func (s *fakeSource) Symbols(_ context.Context, lookups []wire.Lookup) ([][]wire.FileSymbols, error) {
	s.rounds++
	found := make([][]wire.FileSymbols, len(lookups))
	for i, lookup := range lookups {
		file := wire.SourceFile{FileID: wire.FileID{Path: lookup.Name}, Repos: s.repos[lookup.Name]}
		found[i] = []wire.FileSymbols{{File: file, Symbols: []symbol.Symbol{{Name: lookup.Name}}}}
	}
	return found, nil
}

func (s *fakeSource) Inspect(_ context.Context, files []wire.Inspection) ([]wire.Inspected, error) {
	return slices.Repeat([]wire.Inspected{{Outline: s.outline}}, len(files)), nil
}

func (s *fakeSource) Complete() bool { return !s.partial }

// hasEach solves, for repos 1 to 4, whether they have each of the names.
func hasEach(t *testing.T, x *Index, names ...string) []string {
	t.Helper()
	job := Job[bool]{Repos: roaring.BitmapOf(1, 2, 3, 4), Steps: len(names), Run: func(v *View, step int) bool {
		return len(v.FilterByRepos(v.Lookup(wire.Lookup{Name: names[step]}))) > 0
	}}
	outcomes, err := Solve(t.Context(), x, []Job[bool]{job})
	if err != nil {
		t.Fatal(err)
	}
	var described []string
	for _, outcome := range outcomes[0] {
		described = append(described, fmt.Sprint(outcome.Repos, outcome.Results))
	}
	return described
}

func TestSolveFetchesInOneRoundAndPartitionsOnlyWhereReposDiffer(t *testing.T) {
	source := &fakeSource{repos: map[string]*roaring.Bitmap{"a": roaring.BitmapOf(1, 2, 3), "b": roaring.BitmapOf(2)}}
	got := hasEach(t, NewIndex(source, NewCache(), ""), "a", "b")
	want := []string{"{1,3} [true false]", "{2} [true true]", "{4} [false false]"}
	if !slices.Equal(got, want) || source.rounds != 1 {
		t.Errorf("got %q in %d rounds, want %q in one", got, source.rounds, want)
	}
}

func TestCacheSharesOnlyCompleteAnswersOfTheSameSelection(t *testing.T) {
	cache := NewCache()
	for i, request := range []struct {
		selection string
		partial   bool
		rounds    int
	}{{"x", true, 1}, {"x", false, 1}, {"x", false, 0}, {"y", false, 1}} {
		source := &fakeSource{repos: map[string]*roaring.Bitmap{"a": roaring.BitmapOf(1)}, partial: request.partial}
		hasEach(t, NewIndex(source, cache, request.selection), "a")
		if source.rounds != request.rounds {
			t.Errorf("request %d took %d rounds, want %d", i, source.rounds, request.rounds)
		}
	}
}

func TestDamagedOutlineIsReportedAndNotCached(t *testing.T) {
	cache := NewCache()
	source := &fakeSource{outline: []byte{0xff}}
	if _, err := NewIndex(source, cache, "").Outline(t.Context(), &File{}); !errors.Is(err, outline.ErrDamaged) {
		t.Errorf("got %v, want %v", err, outline.ErrDamaged)
	}
	source.outline = outline.Append(nil, &symbol.Outline{Includes: []string{"a.h"}})
	reader, err := NewIndex(source, cache, "").Outline(t.Context(), &File{})
	if err != nil || len(reader.Includes()) != 1 {
		t.Errorf("the intact outline was not read: %v", err)
	}
}

func TestAViewOutlivesChangesToItsJobsRepos(t *testing.T) {
	x := NewIndex(&fakeSource{}, NewCache(), "")
	countRepos := func(repos *roaring.Bitmap) uint64 {
		outcomes, err := One(t.Context(), x, repos, func(v *View) uint64 { return v.Repos().GetCardinality() })
		if err != nil {
			t.Fatal(err)
		}
		return outcomes[0].Results[0]
	}
	repos := roaring.BitmapOf(1, 2)
	countRepos(repos)
	repos.Clear()
	if got := countRepos(roaring.BitmapOf(1, 2)); got != 2 {
		t.Errorf("the view has %d repos", got)
	}
}
