package writer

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
	"github.com/tine-search/tine/internal/storage/store"
)

// A writer loses a commit only when another's succeeds, so this many losses in a row mean a runaway writer.
const maxAttempts = 100

// An attempt uploads what the generation after base needs and returns it, or nil if there is nothing to commit.
type attempt func(ctx context.Context, base *catalog.Generation) (*catalog.Generation, error)

// Commit calls try and commits what it returns. If another writer commits first, it tries again on that writer's
// generation. It returns the newest generation.
func (t *Txn) Commit(
	ctx context.Context, base *catalog.Generation, try attempt,
) (_ *catalog.Generation, committed bool, err error) {
	for lost := range maxAttempts {
		next, err := try(ctx, base)
		if err == nil && next == nil {
			return base, false, nil
		}
		if err == nil {
			if err = t.publish(ctx, next); !errors.Is(err, catalog.ErrConflict) {
				return next, err == nil, err
			}
		}
		// An object that disappears during a long run was deleted by gc, and a newer generation does without it.
		if IsDamage(err) {
			err = WithRepairHint(err)
		} else if !errors.Is(err, catalog.ErrConflict) {
			return nil, false, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(rand.N(time.Duration(lost+1) * 10 * time.Millisecond)):
		}
		newer, latestErr := catalog.LatestWritable(ctx, t.store)
		if latestErr != nil || newer.Number == base.Number {
			return nil, false, cmp.Or(latestErr, err)
		}
		base = newer
	}
	return nil, false, fmt.Errorf("%w, %d times in a row", catalog.ErrConflict, maxAttempts)
}

// publish commits a generation, and keeps its objects if it may have become visible.
func (t *Txn) publish(ctx context.Context, next *catalog.Generation) error {
	err := catalog.Commit(ctx, t.store, next)
	if t.mayHaveCommitted(ctx, next, err) {
		t.keep(next)
		t.doubts++
	}
	if cache, ok := t.files.(*store.Cache); ok && err == nil {
		_ = cache.Keep(next.Objects()) // What is left over only takes room until the next commit.
	}
	return err
}

// mayHaveCommitted reports whether a commit that returned err may have taken effect, so that its objects must stay.
// That is so after most errors. On a full disk the room is needed, so it looks: the error may have come only from
// syncing a generation that was already in place.
func (t *Txn) mayHaveCommitted(ctx context.Context, next *catalog.Generation, err error) bool {
	if errors.Is(err, syscall.ENOSPC) {
		_, err = catalog.Load(ctx, t.store, next.Number)
		return !errors.Is(err, fs.ErrNotExist)
	}
	return !errors.Is(err, catalog.ErrConflict) || errors.Is(err, catalog.ErrGone)
}
