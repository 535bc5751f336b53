package catalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/storage/store"
)

func storeWith(t *testing.T, generations int) store.Store {
	t.Helper()
	s, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for number := range uint64(generations) {
		generation := &Generation{Number: number + 1, Repos: []Repo{{Name: "b<"}, {Name: "a"}}}
		if err := Commit(t.Context(), s, generation); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestNumbersAreTakenOnceAndForGood(t *testing.T) {
	s := storeWith(t, 7)
	ctx := t.Context()
	if err := Retire(ctx, s, 2); err != nil {
		t.Fatal(err)
	}
	for _, number := range []uint64{2, 7} {
		err := Commit(ctx, s, &Generation{Number: number})
		if !errors.Is(err, ErrConflict) || errors.Is(err, ErrGone) {
			t.Errorf("committing %d again: %v", number, err)
		}
	}
	for number, want := range map[uint64]error{1: nil, 2: ErrGone, 8: fs.ErrNotExist} {
		if _, err := Load(ctx, s, number); !errors.Is(err, want) {
			t.Errorf("loading %d: got %v, want %v", number, err, want)
		}
	}
	for known := range uint64(7) {
		newest, err := Newer(ctx, s, &Generation{Number: known})
		if err != nil || newest.Number != 7 || newest.Repo("b<") == nil {
			t.Errorf("after %d comes %v (%v)", known, newest, err)
		}
	}
}

func TestAChangedGenerationIsRefused(t *testing.T) {
	s := storeWith(t, 1)
	ctx := t.Context()
	data, err := store.ReadAll(ctx, s, ObjectName(1))
	if err != nil {
		t.Fatal(err)
	}
	for want, changed := range map[string]string{
		"wrong checksum":   strings.Replace(string(data), `"a"`, `"c"`, 1),
		"catalog format 3": strings.Replace(string(data), `2,"min_reader":2`, `3,"min_reader":3`, 1),
		"damaged":          string(data[:len(data)/2]),
		"it is empty":      "",
	} {
		if err := s.Replace(ctx, ObjectName(1), strings.NewReader(changed), int64(len(changed))); err != nil {
			t.Fatal(err)
		}
		if _, err := Latest(ctx, s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSliceOfSpreadsBaseNamesEvenly(t *testing.T) {
	counts := make([]int, 32)
	for i := range 32000 {
		name := fmt.Sprintf("test%d.ll", i)
		slice := SliceOf("a/"+name, len(counts))
		if slice != SliceOf("b/c/"+name, len(counts)) || slice != SliceOf(name, 2*len(counts))/2 {
			t.Fatalf("%s changes its slice with its directory, or leaves its range when slices are doubled", name)
		}
		counts[slice]++
	}
	if slices.Min(counts) < 850 || slices.Max(counts) > 1150 {
		t.Errorf("uneven: %v", counts)
	}
}

// countingStore is a store that counts the objects that are opened or listed.
type countingStore struct {
	store.Store
	opened, listed int
}

func (c *countingStore) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	c.opened++
	return c.Store.Open(ctx, name)
}

func (c *countingStore) List(ctx context.Context, folder, after string) ([]store.Info, error) {
	infos, err := c.Store.List(ctx, folder, after)
	c.listed += len(infos)
	return infos, err
}

func TestLatestPassesOverALongHistory(t *testing.T) {
	s := storeWith(t, 1)
	number := uint64(1)
	path := func(number uint64) string { return filepath.Join(s.String(), ObjectName(number)) }
	wantLatest := func() *countingStore {
		t.Helper()
		c := &countingStore{Store: s}
		if latest, err := Latest(t.Context(), c); err != nil || latest.Number != number {
			t.Errorf("the latest of %d is %+v (%v)", number, latest, err)
		}
		return c
	}
	for _, newest := range []uint64{blockSize - 1, blockSize, blockSize + 1, 3 * blockSize, 7*blockSize - 1} {
		for ; number < newest; number++ {
			if err := os.WriteFile(path(number), nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if err := Commit(t.Context(), s, &Generation{Number: number}); err != nil {
			t.Fatal(err)
		}
		if c := wantLatest(); c.opened > 7 || c.listed >= blockSize {
			t.Errorf("finding %d opened %d objects and listed %d", number, c.opened, c.listed)
		}
	}
	// As after a copy that leaves out empty files.
	for retired := number - 1; retired > 0; retired-- {
		if err := os.Remove(path(retired)); err != nil {
			t.Fatal(err)
		}
		if retired%blockSize == 0 {
			wantLatest()
		}
	}
}

// retryingStore sends every put twice, as after a lost reply.
type retryingStore struct{ store.Store }

func (s retryingStore) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	return errors.Join(s.Store.Create(ctx, name, content, size), fs.ErrExist)
}

func TestPutThatIsSentAgainDoesNotLoseToItself(t *testing.T) {
	s := retryingStore{storeWith(t, 1)}
	_, err := Upload(t.Context(), s, 0, "table", []byte("rows"))
	if err := errors.Join(err, Commit(t.Context(), s, &Generation{Number: 2})); err != nil {
		t.Error(err)
	}
}
