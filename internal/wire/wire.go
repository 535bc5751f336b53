// Package wire is what routers ask of shards: the messages, and the transport between processes.
//
// Every question is one request with one bounded reply, so any of them can be retried on another replica.
// A long answer is fetched as a series of requests, each resuming after the last.
//
// Nodes of two versions meet during an upgrade, in which shards go first. A shard refuses a call with a field that it
// does not know, and a caller skips such a field of a result. So a new field of a request is omitempty, and a new field of
// a reply may change the meaning of the others only if the request asked for that.
package wire

import (
	"context"
	"slices"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
)

// A Shard says which slices it holds and answers questions about them, in this process or in another.
type Shard interface {
	Ask(ctx context.Context, request *Request) (*Reply, error)
	// Watch returns the inventory as soon as it differs from the known one, or after a Heartbeat.
	Watch(ctx context.Context, request *WatchRequest) (*Inventory, error)
}

// A Request asks one question of some slices of one generation.
type Request struct {
	Generation uint64
	// Stamp is the generation's, as in a Holding. The fan-out sets it.
	Stamp  int64
	Slices []int
	// Repos are the ids of the repos that the caller selected and may see. No other is looked at, but for a question's NotIn.
	Repos *roaring.Bitmap

	// Exactly one question is set.
	Search *SearchRequest `cbor:",omitempty"`
	Count  *CountRequest  `cbor:",omitempty"`
	List   *ListRequest   `cbor:",omitempty"`
	Read   *ReadRequest   `cbor:",omitempty"`
	Names  *NamesRequest  `cbor:",omitempty"`

	Symbols *SymbolsRequest `cbor:",omitempty"`
	Inspect *InspectRequest `cbor:",omitempty"`
	Diff    *DiffRequest    `cbor:",omitempty"`
}

// Reads says that the answer depends on a repo's files.
func (r *Request) Reads(repo uint32) bool {
	return r.Repos != nil && r.Repos.Contains(repo) ||
		r.Search != nil && slices.Contains(r.Search.NotIn, repo) ||
		r.Count != nil && slices.Contains(r.Count.NotIn, repo)
}

// A Reply answers a Request, in the field of the same name as the question.
type Reply struct {
	// Slices are those that the answer covers, wholly. Any other is still to be asked elsewhere.
	Slices []int
	Stats  Stats

	Search *SearchReply `cbor:",omitempty"`
	Count  *CountReply  `cbor:",omitempty"`
	List   *ListReply   `cbor:",omitempty"`
	Read   *ReadReply   `cbor:",omitempty"`
	Names  *NamesReply  `cbor:",omitempty"`

	Symbols *SymbolsReply `cbor:",omitempty"`
	Inspect *InspectReply `cbor:",omitempty"`
	Diff    *DiffReply    `cbor:",omitempty"`
}

// Stats count the work behind a reply.
type Stats struct {
	// Candidates are the files that the index admitted and that were then verified.
	Candidates int64
	// BytesRead is the text that was decompressed.
	BytesRead int64
	// ListsRead is the posting lists that were decoded.
	ListsRead int64
	// Planning is the time that a search took to find and rank its candidates. It stays on the shard.
	Planning time.Duration `cbor:"-"`
}

// Add counts more work.
func (s *Stats) Add(more Stats) {
	s.Candidates += more.Candidates
	s.BytesRead += more.BytesRead
	s.ListsRead += more.ListsRead
}
