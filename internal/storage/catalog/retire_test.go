package catalog

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tine-search/tine/internal/storage/store"
)

// age retires and prunes all generations below newest, which it commits.
func age(t *testing.T, s store.Store, newest uint64) {
	t.Helper()
	check(t, Commit(t.Context(), s, &Generation{Number: newest}))
	for number := range newest - 1 {
		check(t, os.WriteFile(filepath.Join(s.String(), ObjectName(number+1)), nil, 0o600))
	}
	check(t, must(List(t.Context(), s)).Prune(t.Context(), s))
}

func TestPruningLeavesOneTombstoneForEachBlock(t *testing.T) {
	const newest = 2*blockSize + 3
	s := storeWith(t, 2)
	first := must(Load(t.Context(), s, 1))
	age(t, s, newest)
	want := []Listed{{blockSize, 0}, {2 * blockSize, 0}, {newest - 2, 0}, {newest - 1, 0}}
	if left := must(listAfter(t.Context(), s, 0)); !slices.Equal(left[:len(left)-1], want) {
		t.Errorf("the catalog has %v", left)
	}
	for _, number := range []uint64{1, blockSize - 1, blockSize, blockSize + 1, newest - 1} {
		if _, err := Load(t.Context(), s, number); !errors.Is(err, ErrGone) {
			t.Errorf("loading %d: %v", number, err)
		}
		if err := Commit(t.Context(), s, &Generation{Number: number}); !errors.Is(err, ErrConflict) {
			t.Errorf("committing %d again: %v", number, err)
		}
	}
	for _, known := range []uint64{0, first.Number, blockSize - 1, blockSize, newest - 1} {
		if got, err := Refresh(t.Context(), s, &Generation{Number: known}); err != nil || got.Number != newest {
			t.Errorf("a reader that slept since %d finds %v, %v", known, got, err)
		}
	}
}

func TestAWriterThatStallsUntilItsNumberIsFreedDoesNotWin(t *testing.T) {
	s := &meteredStore{Store: storeWith(t, 1)}
	s.beforeCommit = func() { age(t, s.Store, blockSize+1) }
	err := Commit(t.Context(), s, &Generation{Number: 2})
	if !errors.Is(err, ErrConflict) || !errors.Is(err, ErrGone) {
		t.Errorf("got %v", err)
	}
}

func TestNoReaderTrustsWhatAStalledWriterLeftAtAFreedNumber(t *testing.T) {
	s := storeWith(t, 2)
	stale := must(store.ReadAll(t.Context(), s, ObjectName(2)))
	age(t, s, blockSize+1)
	check(t, s.Create(t.Context(), ObjectName(2), bytes.NewReader(stale), int64(len(stale))))

	if _, err := Load(t.Context(), s, 2); !errors.Is(err, ErrGone) {
		t.Errorf("loading it: %v", err)
	}
	if got, err := Newer(t.Context(), s, &Generation{Number: 1}); err != nil || got.Number != blockSize+1 {
		t.Errorf("following: %v, %v", got, err)
	}
	if numbers, _, err := Retained(t.Context(), s); err != nil || len(numbers) != 1 {
		t.Errorf("retained are %v, %v", numbers, err)
	}
}

func TestANewestGenerationThatIsTruncatedIsNoFence(t *testing.T) {
	s := storeWith(t, 0)
	for _, number := range []uint64{blockSize - 1, blockSize} {
		check(t, Commit(t.Context(), s, &Generation{Number: number}))
	}
	check(t, Retire(t.Context(), s, blockSize))
	if got, err := LastReadable(t.Context(), s); err != nil || got.Number != blockSize-1 {
		t.Errorf("got %v, %v", got, err)
	}
}
