package catalog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/tine-search/tine/internal/storage/store"
)

// maxListed is the most generations that NewestNumber lists. They fit in one page of 1,000 names from S3.
const maxListed = 512

// Retire replaces a generation with an empty object, a permanent tombstone. Put-if-absent is a store's only fence:
// if the name were free again, a stalled writer could commit it and believe that it had won.
func Retire(ctx context.Context, s store.Store, number uint64) error {
	return s.Replace(ctx, ObjectName(number), bytes.NewReader(nil), 0)
}

// Retained lists the numbers of the generations that are not retired, ascending, and gives the highest ever used.
// It costs a listing of every number ever used, so it is for maintenance.
func Retained(ctx context.Context, s store.Store) (numbers []uint64, newest uint64, err error) {
	return retainedAfter(ctx, s, 0)
}

func retainedAfter(ctx context.Context, s store.Store, after uint64) (numbers []uint64, newest uint64, err error) {
	infos, err := s.List(ctx, Folder, ObjectName(after))
	newest = after
	for _, info := range infos {
		if number, ok := NumberOf(info.Name); ok {
			newest = number
			if info.Size > 0 {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers, newest, err
}

// NewestNumber returns the highest generation number ever used. Numbers are taken in order and never freed, so an
// exponential search gets near it in a few reads. A listing from there decides, since objects that were deleted by
// hand would stop the search early.
func NewestNumber(ctx context.Context, s store.Store) (uint64, error) {
	var taken uint64
	doubling := true
	for step := uint64(maxListed); step >= maxListed; {
		// Any error ends the doubling: the listing says best what is wrong with a store that cannot be read.
		if object, err := s.Open(ctx, ObjectName(taken+step)); err == nil {
			_ = object.Close()
			taken += step
		} else {
			doubling = false
		}
		if doubling {
			step *= 2
		} else {
			step /= 2
		}
	}
	_, newest, err := retainedAfter(ctx, s, taken)
	return newest, err
}

// Latest reads the newest generation. For a store with no commit that is number zero, with no repos and no slices.
func Latest(ctx context.Context, s store.Store) (*Generation, error) {
	for retired := uint64(0); ; {
		newest, err := NewestNumber(ctx, s)
		if err != nil {
			return nil, err
		}
		if newest == 0 {
			return &Generation{Format: Format}, nil
		}
		generation, err := Load(ctx, s, newest)
		// It can have been superseded and retired since the listing, but then the next listing goes further.
		if !errors.Is(err, ErrGone) {
			return generation, err
		}
		if newest == retired {
			return nil, fmt.Errorf("%s in store %s: %w", ObjectName(newest), s, &DamageError{newest, errors.New("it is empty")})
		}
		retired = newest
	}
}

// LatestWritable is Latest for a writer. It fails if the generation needs a newer one.
func LatestWritable(ctx context.Context, s store.Store) (*Generation, error) {
	latest, err := Latest(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := latest.CheckWritable(); err != nil {
		return nil, err
	}
	return latest, nil
}

// Newer returns the newest generation, or known if there is none after it. That case costs one failed read.
func Newer(ctx context.Context, s store.Store, known *Generation) (*Generation, error) {
	// A few steps are cheaper than a search and a listing.
	const steps = 4
	for range steps {
		next, err := Load(ctx, s, known.Number+1)
		if errors.Is(err, fs.ErrNotExist) {
			return known, nil
		}
		if err != nil {
			break
		}
		known = next
	}
	return Latest(ctx, s)
}
