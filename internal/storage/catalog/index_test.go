package catalog

import (
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
)

func TestReposAreNamedInOrderWhateverTheirIDs(t *testing.T) {
	g := &Generation{Repos: []Repo{{ID: 70_000, Name: "a"}, {ID: 2, Name: "b"}, {ID: 0, Name: "c"}, {ID: 3, Name: "d"}}}
	for _, c := range []struct {
		ids  []uint32
		want []string
	}{
		{nil, nil},
		{[]uint32{1, 1 << 31}, nil},
		{[]uint32{0, 1, 2}, []string{"b", "c"}},
		{[]uint32{3, 70_000, 70_001}, []string{"a", "d"}},
	} {
		ids := roaring.BitmapOf(c.ids...)
		if got := g.RepoNames(ids); !slices.Equal(got, c.want) || g.FirstRepoName(ids) != append(c.want, "")[0] {
			t.Errorf("%v are named %q, and the first %q", c.ids, got, g.FirstRepoName(ids))
		}
	}
	next := g.Next()
	next.Repos = next.Repos[1:]
	if got := next.RepoIDs().ToArray(); !slices.Equal(got, []uint32{0, 2, 3}) {
		t.Errorf("the next generation has the ids %v", got)
	}
}
