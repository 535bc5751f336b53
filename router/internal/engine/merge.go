package engine

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/panics"
	"github.com/tine-search/tine/router/internal/pinned"
)

// A nextRequest returns a Search or References request for the entries after a position. Nil means the first request.
type nextRequest func(after *wire.Position) wire.Request

// A stream is the sorted entries of some slices: those that have arrived, and a way to get the rest.
type stream struct {
	entries []wire.Entry
	// rest is nil if there is no more. Several nodes may answer for the slices, and each gives a stream.
	rest func() ([]*stream, error)
}

// A merger is a k-way merge of the shards' replies.
type merger struct {
	request   *pinned.Request
	next      nextRequest
	readAhead bool
	pending   sync.WaitGroup
	streams   []*stream
}

// mergeEntries yields every entry of a search in order, and asks the shards for more as they are needed.
// If the request does not bound the lines, a long entry comes in parts with one key, all but the last with MoreLines.
// With readAhead, the shards find the next entries while the caller deals with these.
func mergeEntries(
	ctx context.Context, r *pinned.Request, next nextRequest, readAhead bool,
) iter.Seq2[*wire.Entry, error] {
	return func(yield func(*wire.Entry, error) bool) {
		m := &merger{request: r, next: next, readAhead: readAhead}
		if readAhead {
			var cancel context.CancelFunc
			ctx, cancel = context.WithCancel(ctx)
			defer m.pending.Wait()
			defer cancel()
		}
		m.streams = []*stream{{rest: m.fetchOnce(ctx, nil, nil)}}
		for {
			if err := m.refill(); err != nil {
				yield(nil, err)
				return
			}
			if len(m.streams) == 0 || !yield(m.pop(), nil) {
				return
			}
		}
	}
}

// refill replaces each empty stream with its rest. The next entry is known only once every stream shows one.
func (m *merger) refill() (err error) {
	for i := 0; i < len(m.streams); {
		s := m.streams[i]
		if len(s.entries) > 0 {
			i++
			continue
		}
		var rest []*stream
		if s.rest != nil {
			if rest, err = s.rest(); err != nil {
				return err
			}
		}
		for _, later := range rest {
			if m.readAhead && later.rest != nil {
				m.pending.Go(func() { _, _ = later.rest() }) // The outcome is kept for the call above.
			}
		}
		m.streams = slices.Replace(m.streams, i, i+1, rest...)
	}
	return nil
}

func (m *merger) pop() *wire.Entry {
	best := slices.MinFunc(m.streams, func(a, b *stream) int { return a.entries[0].Key.Compare(&b.entries[0].Key) })
	entry := &best.entries[0]
	best.entries = best.entries[1:]
	return entry
}

// fetchOnce returns a function that fetches on its first call, on any goroutine, and then gives the same outcome.
func (m *merger) fetchOnce(ctx context.Context, sliceNumbers []int, after *wire.Position) func() ([]*stream, error) {
	return sync.OnceValues(func() (streams []*stream, err error) {
		err = panics.Catch(func() (err error) {
			streams, err = m.fetch(ctx, sliceNumbers, after)
			return err
		})
		return streams, err
	})
}

// fetch asks some slices, or all if they are nil, for their entries after a position.
func (m *merger) fetch(ctx context.Context, sliceNumbers []int, after *wire.Position) ([]*stream, error) {
	request := m.next(after)
	request.Slices = sliceNumbers
	replies, err := m.request.Ask(ctx, request)
	streams := make([]*stream, 0, len(replies))
	for _, reply := range replies {
		if len(reply.Slices) == 0 {
			continue
		}
		found := cmp.Or(reply.Search, reply.References)
		s := &stream{entries: found.Entries}
		if found.Next != nil {
			s.rest = m.fetchOnce(ctx, reply.Slices, found.Next)
		}
		streams = append(streams, s)
	}
	return streams, err
}
