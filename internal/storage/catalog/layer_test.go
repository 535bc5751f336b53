package catalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/testseed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sliceOfTables(lineage uint64, count int) Slice {
	stored := Slice{Lineage: lineage}
	for i := range count {
		name := fmt.Sprintf("objects/0/%d-%d.table", lineage, i)
		stored.Tables = append(stored.Tables, store.Object{Name: name, Size: 10, SHA256: strings.Repeat("ab", 32)})
	}
	return stored
}

func commitForks(t *testing.T, s store.Store, count int) *Generation {
	t.Helper()
	g := new(Generation).Next()
	for i := range count {
		g.Repos = append(g.Repos, Repo{ID: uint32(i), Name: fmt.Sprintf("fork%04d", i), Revision: fmt.Sprint(rand.Uint64())})
	}
	for i := range DefaultSlices {
		g.Slices = append(g.Slices, sliceOfTables(uint64(i), 3))
	}
	check(t, Commit(t.Context(), s, g))
	return g
}

func TestEveryGenerationIsReadAsItWasCommitted(t *testing.T) {
	random := rand.New(rand.NewPCG(testseed.Seed(t), 0))
	s := storeWith(t, 0)
	g := commitForks(t, s, 300)
	followed := g
	for step := range uint64(120) {
		g = g.Next()
		for range 1 << random.IntN(8) {
			name := fmt.Sprintf("fork%04d", random.IntN(400))
			g.Repos = slices.DeleteFunc(g.Repos, func(r Repo) bool { return r.Name == name })
			if random.IntN(3) > 0 {
				g.Repos = append(g.Repos, Repo{Name: name, Files: int(step)})
			}
		}
		if random.IntN(10) == 0 {
			g.Slices = make([]Slice, 1+random.IntN(40))
		}
		g.Slices[random.IntN(len(g.Slices))] = sliceOfTables(100+step, random.IntN(20))
		check(t, Commit(t.Context(), s, g))

		followed = must(Newer(t.Context(), s, followed))
		for _, got := range []*Generation{followed, must(Latest(t.Context(), s))} {
			sameSlices := slices.EqualFunc(got.Slices, g.Slices, func(a, b Slice) bool { return a.Equal(b) })
			if !slices.Equal(got.Repos, g.Repos) || !sameSlices || got.DroppedBytes != g.DroppedBytes || len(got.layers) > 4 {
				t.Fatalf("generation %d is read differently, from %d layers", g.Number, len(got.layers))
			}
		}
	}
}

// meteredStore counts the bytes that are created, and runs a function before the next generation is.
type meteredStore struct {
	store.Store
	created      int64
	beforeCommit func()
}

func (m *meteredStore) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	if race := m.beforeCommit; race != nil && strings.HasPrefix(name, Folder) {
		m.beforeCommit = nil
		race()
	}
	m.created += size
	return m.Store.Create(ctx, name, content, size)
}

func TestACommitWritesAboutAsMuchForAnyNumberOfRepos(t *testing.T) {
	written := func(forks int) int64 {
		s := &meteredStore{Store: storeWith(t, 0)}
		g := commitForks(t, s, forks)
		s.created = 0
		for step := range 100 {
			g = g.Next()
			g.Repos[step%forks].Revision = fmt.Sprint(step)
			g.Slices[step%DefaultSlices] = sliceOfTables(uint64(100+step), 4)
			check(t, Commit(t.Context(), s, g))
		}
		return s.created
	}
	if few, many := written(10), written(2000); many > few*3/2 {
		t.Errorf("the commits wrote %d bytes with 10 repos, and %d with 2,000", few, many)
	}
}

func TestOneCopyOfALayerIsEnough(t *testing.T) {
	s := storeWith(t, 0)
	copies := commitForks(t, s, 10).Layers()
	check(t, s.Replace(t.Context(), copies[0].Name, strings.NewReader("junk"), 4))
	if g, err := Latest(t.Context(), s); err != nil || len(g.Repos) != 10 {
		t.Fatalf("got %v, %v", g, err)
	}
	check(t, s.Delete(t.Context(), copies[1].Name))
	_, err := Latest(t.Context(), s)
	if _, damaged := errors.AsType[*DamageError](err); !damaged || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no copy left: %v", err)
	}
}

func TestALostCommitLeavesNoLayer(t *testing.T) {
	s := &meteredStore{Store: storeWith(t, 0)}
	s.beforeCommit = func() { check(t, Commit(t.Context(), s.Store, &Generation{Number: 1})) }
	err := Commit(t.Context(), s, &Generation{Number: 1, Slices: []Slice{sliceOfTables(1, 100)}})
	if left := must(s.List(t.Context(), ObjectsFolder, "")); !errors.Is(err, ErrConflict) || len(left) > 0 {
		t.Errorf("got %v, and the objects %v", err, left)
	}
}
