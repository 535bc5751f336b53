package catalog

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/storage/store"
)

// Put-if-absent is a store's only lock: once a generation's name is free again, a stalled writer can create it.
// So a retired generation first becomes an empty object, a tombstone, and numbers are freed only in blocks. The last
// number of a block is its fence. A fence is never deleted, and once it is a tombstone, its whole block is retired,
// whatever the other names hold. Whoever has read or created a generation then checks its fence.
const blockSize = 512

// pruneJobs is how many tombstones are deleted at once.
const pruneJobs = 16

func fenceOf(number uint64) uint64 { return (number + blockSize - 1) / blockSize * blockSize }

// isFenced reports whether a number is below a fence that is retired, so that its name may have been freed.
func isFenced(ctx context.Context, s store.Store, number uint64) (bool, error) {
	if fenceOf(number) == number {
		return false, nil
	}
	retired, err := isTombstone(ctx, s, fenceOf(number))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return retired, err
}

func isTombstone(ctx context.Context, s store.Store, number uint64) (bool, error) {
	object, err := s.Open(ctx, ObjectName(number))
	if err != nil {
		return false, err
	}
	defer object.Close()
	if _, err = io.ReadFull(object, make([]byte, 1)); errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}

// Retire replaces a generation with a tombstone. All older generations must be due for retirement too.
func Retire(ctx context.Context, s store.Store, number uint64) error {
	return s.Replace(ctx, ObjectName(number), bytes.NewReader(nil), 0)
}

// A Listing describes the objects of a catalog.
type Listing struct {
	// Retained are the generations that are not retired, ascending.
	Retained []Listed
	// Newest is the highest number ever used.
	Newest uint64
	// fenced are the numbers below a retired fence that still have an object.
	fenced []uint64
}

// Listed is a generation's number, and the size of its own object.
type Listed struct {
	Number uint64
	Size   int64
}

// List lists the whole catalog.
func List(ctx context.Context, s store.Store) (*Listing, error) {
	listed, err := listAfter(ctx, s, 0)
	if err != nil || len(listed) == 0 {
		return &Listing{}, err
	}
	listing := &Listing{Newest: listed[len(listed)-1].Number}
	var retiredFence uint64
	for _, entry := range slices.Backward(listed) {
		switch {
		case fenceOf(entry.Number) == retiredFence:
			listing.fenced = append(listing.fenced, entry.Number)
		case entry.Size > 0:
			listing.Retained = append(listing.Retained, entry)
		case fenceOf(entry.Number) == entry.Number && entry.Number != listing.Newest:
			retiredFence = entry.Number
		}
	}
	slices.Reverse(listing.Retained)
	return listing, nil
}

func listAfter(ctx context.Context, s store.Store, after uint64) (listed []Listed, err error) {
	infos, err := s.List(ctx, Folder, ObjectName(after))
	for _, info := range infos {
		if number, ok := NumberOf(info.Name); ok && number > 0 {
			listed = append(listed, Listed{number, info.Size})
		}
	}
	return listed, err
}

// Retained lists the numbers of the generations that are not retired, ascending, and gives the highest ever used.
func Retained(ctx context.Context, s store.Store) (numbers []uint64, newest uint64, err error) {
	listing, err := List(ctx, s)
	for _, entry := range listing.Retained {
		numbers = append(numbers, entry.Number)
	}
	return numbers, listing.Newest, err
}

// Prune deletes the tombstones that a fence stands for. It is not for a store of format 1, whose writers may know
// nothing of fences.
func (l *Listing) Prune(ctx context.Context, s store.Store) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(pruneJobs)
	for _, number := range l.fenced {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error { return s.Delete(groupCtx, ObjectName(number)) })
	}
	return errors.Join(group.Wait(), ctx.Err())
}
