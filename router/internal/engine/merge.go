package engine

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/panics"
	"github.com/tine-search/tine/router/internal/pinned"
)

// A feed is the entries of some slices: those at hand, and where the rest begin.
type feed struct {
	slices  []int
	entries []wire.Entry
	next    *wire.Position
	// ahead, if set, waits for the rest, which has been asked for already.
	ahead func() ([]*feed, error)
}

// entries yields every entry of a search in order, asking the shards for request.Files at a time as they are needed.
// If request.Lines is zero, a long entry comes in parts with one key, all but the last with MoreLines.
// With readAhead, the shards find the next entries while the caller deals with these.
func mergeEntries(ctx context.Context, r *pinned.Request, request wire.SearchRequest, readAhead bool) iter.Seq2[*wire.Entry, error] {
	return func(yield func(*wire.Entry, error) bool) {
		var pending sync.WaitGroup
		if readAhead {
			var cancel context.CancelFunc
			ctx, cancel = context.WithCancel(ctx)
			defer pending.Wait()
			defer cancel()
		}
		fetch := func(f *feed) (rest []*feed, err error) {
			err = panics.Catch(func() (err error) {
				rest, err = fetchFeeds(ctx, r, request, f)
				return err
			})
			return rest, err
		}

		feeds := []*feed{{ahead: func() ([]*feed, error) { return fetch(&feed{next: request.After}) }}}
		for {
			// The next entry is known only once every feed has shown its own.
			for i := 0; i < len(feeds); {
				f := feeds[i]
				if len(f.entries) > 0 {
					i++
					continue
				}
				var rest []*feed
				if f.ahead != nil {
					var err error
					if rest, err = f.ahead(); err != nil {
						yield(nil, err)
						return
					}
				}
				for _, later := range rest {
					if later.next != nil {
						later.ahead = sync.OnceValues(func() ([]*feed, error) { return fetch(later) })
						if readAhead {
							pending.Go(func() { _, _ = later.ahead() }) // Its outcome is kept for the call above.
						}
					}
				}
				feeds = slices.Replace(feeds, i, i+1, rest...)
			}
			if len(feeds) == 0 {
				return
			}
			best := slices.MinFunc(feeds, func(a, b *feed) int { return a.entries[0].Key.Compare(&b.entries[0].Key) })
			entry := &best.entries[0]
			if best.entries = best.entries[1:]; !yield(entry, nil) {
				return
			}
		}
	}
}

// fetch asks for what follows a feed. Its slices may be answered by several nodes, each giving a feed.
func fetchFeeds(ctx context.Context, r *pinned.Request, request wire.SearchRequest, after *feed) ([]*feed, error) {
	request.After = after.next
	replies, err := r.Ask(ctx, wire.Request{Slices: after.slices, Search: &request})
	feeds := make([]*feed, 0, len(replies))
	for _, reply := range replies {
		if len(reply.Slices) > 0 {
			feeds = append(feeds, &feed{slices: reply.Slices, entries: reply.Search.Entries, next: reply.Search.Next})
		}
	}
	return feeds, err
}
