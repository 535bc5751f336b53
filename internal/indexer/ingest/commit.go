package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"syscall"
	"time"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
)

// A writer loses a commit only when another's lands, so this many in a row means a runaway.
const maxAttempts = 100

// An attempt uploads what the generation after base needs and returns it, or nil if there is nothing to commit.
type attempt func(ctx context.Context, base *catalog.Generation) (*catalog.Generation, error)

// commit makes attempts, each on the generation that beat the last, until one lands. It returns the newest generation.
func (u *uploads) commit(ctx context.Context, base *catalog.Generation, try attempt) (_ *catalog.Generation, committed bool, err error) {
	for lost := range maxAttempts {
		next, err := try(ctx, base)
		if err == nil && next == nil {
			return base, false, nil
		}
		if err == nil {
			err = catalog.Commit(ctx, u.store, next)
			if u.mayHaveLanded(ctx, next, err) {
				u.keep(next)
			}
			if !errors.Is(err, catalog.ErrConflict) {
				if cache, ok := u.files.(*store.Cache); ok && err == nil {
					_ = cache.Keep(next.Objects()) // What is left over only takes room until the next commit.
				}
				return next, err == nil, err
			}
		}
		// An object that is gone from under a long run was collected, and a newer generation does without it.
		if isDamage(err) {
			err = withAdvice(err)
		} else if !errors.Is(err, catalog.ErrConflict) {
			return nil, false, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(rand.N(time.Duration(lost+1) * 10 * time.Millisecond)):
		}
		newer, latestErr := catalog.LatestWritable(ctx, u.store)
		if latestErr != nil || newer.Number == base.Number {
			return nil, false, cmp.Or(latestErr, err)
		}
		base = newer
	}
	return nil, false, fmt.Errorf("%w, %d times in a row", catalog.ErrConflict, maxAttempts)
}

// mayHaveLanded reports whether the objects of a commit that ended in err must stay. After most errors it may have
// landed all the same. A full disk needs the room back, but can be what fails the sync of a generation already in place.
func (u *uploads) mayHaveLanded(ctx context.Context, next *catalog.Generation, err error) bool {
	if errors.Is(err, syscall.ENOSPC) {
		_, err = catalog.Load(ctx, u.store, next.Number)
		return !errors.Is(err, fs.ErrNotExist)
	}
	return !errors.Is(err, catalog.ErrConflict) || errors.Is(err, catalog.ErrGone)
}

// isDamage reports whether an error says that an object of the store is wrong or missing.
func isDamage(err error) bool {
	if _, ofSource := errors.AsType[*RepoError](err); ofSource {
		return false
	}
	_, damaged := errors.AsType[*segment.DamageError](err)
	return damaged || errors.Is(err, store.ErrMismatch) || errors.Is(err, fs.ErrNotExist)
}
