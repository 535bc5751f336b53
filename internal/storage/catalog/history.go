package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tine-search/tine/internal/storage/store"
)

// NewestNumber returns the highest generation number ever used. Fences are never deleted, so an exponential search
// finds the last one in a few reads. A listing from there decides, since objects that were deleted by hand would stop
// the search early. It fits in one page of 1,000 names from S3.
func NewestNumber(ctx context.Context, s store.Store) (uint64, error) {
	var taken uint64
	doubling := true
	for step := uint64(blockSize); step >= blockSize; {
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
	listed, err := listAfter(ctx, s, taken)
	if len(listed) == 0 {
		return taken, err
	}
	return listed[len(listed)-1].Number, err
}

// Latest reads the newest generation. For a store with no commit that is number zero, with no repos and no slices.
func Latest(ctx context.Context, s store.Store) (*Generation, error) { return latest(ctx, s, nil) }

func latest(ctx context.Context, s store.Store, known *Generation) (*Generation, error) {
	for retired := uint64(0); ; {
		newest, err := NewestNumber(ctx, s)
		if err != nil {
			return nil, err
		}
		if newest == 0 {
			return &Generation{Format: Format}, nil
		}
		generation, err := LoadNear(ctx, s, newest, known)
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
	newest, err := Latest(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := newest.CheckWritable(); err != nil {
		return nil, err
	}
	return newest, nil
}

// LastReadable returns the newest generation that is not damaged, or the empty one.
func LastReadable(ctx context.Context, s store.Store) (*Generation, error) {
	listing, err := List(ctx, s)
	if err != nil {
		return nil, err
	}
	for _, entry := range slices.Backward(listing.Retained) {
		// Load would take a newest generation that was truncated for a retired fence.
		generation, err := read(ctx, s, entry.Number, nil)
		if _, damaged := errors.AsType[*DamageError](err); !damaged {
			return generation, err
		}
	}
	return new(Generation), nil
}

// Newer returns the newest generation, or known if none directly follows it. That case costs one failed read.
// It is also the case if known was retired so long ago that its number was freed, which Refresh notices.
func Newer(ctx context.Context, s store.Store, known *Generation) (*Generation, error) {
	// A few steps are cheaper than a search and a listing.
	const steps = 4
	for range steps {
		next, err := read(ctx, s, known.Number+1, known)
		if errors.Is(err, fs.ErrNotExist) {
			return known, nil
		}
		next, err = checkRetired(ctx, s, known.Number+1, next, err)
		if _, damaged := errors.AsType[*DamageError](err); damaged || errors.Is(err, ErrGone) {
			break
		}
		if err != nil {
			return nil, err
		}
		known = next
	}
	return latest(ctx, s, known)
}

// Refresh is Newer, and with one more read makes sure that known is still in the store.
func Refresh(ctx context.Context, s store.Store, known *Generation) (*Generation, error) {
	newest, err := Newer(ctx, s, known)
	if err != nil || newest.Number > known.Number {
		return newest, err
	}
	if known.Number > 0 {
		retired, err := isTombstone(ctx, s, known.Number)
		if err == nil && !retired {
			return known, nil
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	} else if fenced, err := isFenced(ctx, s, 1); !fenced {
		return known, err
	}
	if newest, err = latest(ctx, s, known); err == nil && newest.Number <= known.Number {
		// The directory was unmounted or emptied.
		return nil, fmt.Errorf("generation %d is no longer in %s: %w", known.Number, s, fs.ErrNotExist)
	}
	return newest, err
}
