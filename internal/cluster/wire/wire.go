// Package wire is what routers ask of shards: the messages, and the transport between processes.
//
// Every question is one request with one bounded reply, so any of them can be retried on another replica.
// A long answer is fetched as a series of requests, each resuming after the last.
//
// Two versions run side by side during an upgrade, in which shards go first. A shard refuses a call with a field that
// it does not know, and a caller skips such a field of a result. So a new field of a request is omitempty, and a new
// field of a reply may change the meaning of the others only if the request asked for that.
//
// Every field has an explicit CBOR key, and golden bytes from a message in samples_test.go.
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
	Generation uint64 `cbor:"Generation"`
	// Stamp is the generation's, as in an OpenGeneration. The fan-out sets it.
	Stamp  int64 `cbor:"Stamp"`
	Slices []int `cbor:"Slices"`
	// Repos are the ids of the repos that the caller selected and may see.
	// A shard reads no others, except those of a question's NotIn.
	Repos *roaring.Bitmap `cbor:"Repos"`

	// Exactly one question is set.
	Search *SearchRequest `cbor:"Search,omitempty"`
	Count  *CountRequest  `cbor:"Count,omitempty"`
	List   *ListRequest   `cbor:"List,omitempty"`
	Read   *ReadRequest   `cbor:"Read,omitempty"`
	Names  *NamesRequest  `cbor:"Names,omitempty"`

	Symbols *SymbolsRequest `cbor:"Symbols,omitempty"`
	Inspect *InspectRequest `cbor:"Inspect,omitempty"`
	Diff    *DiffRequest    `cbor:"Diff,omitempty"`

	References *ReferencesRequest `cbor:"References,omitempty"`
	Overlap    *OverlapRequest    `cbor:"Overlap,omitempty"`
}

// AsSearch returns the options of a Search or References request, and nil for any other.
func (r *Request) AsSearch() *SearchRequest {
	if r.References != nil {
		return &r.References.SearchRequest
	}
	return r.Search
}

// Reads says that the answer depends on a repo's files.
func (r *Request) Reads(repo uint32) bool {
	search := r.AsSearch()
	return r.Repos != nil && r.Repos.Contains(repo) ||
		search != nil && slices.Contains(search.NotIn, repo) ||
		r.Count != nil && slices.Contains(r.Count.NotIn, repo)
}

// A Reply answers a Request, in the field of the same name as the question.
type Reply struct {
	// Slices are those that the answer covers, wholly. Any other is still to be asked elsewhere.
	Slices []int `cbor:"Slices"`
	Stats  Stats `cbor:"Stats"`

	Search *SearchReply `cbor:"Search,omitempty"`
	Count  *CountReply  `cbor:"Count,omitempty"`
	List   *ListReply   `cbor:"List,omitempty"`
	Read   *ReadReply   `cbor:"Read,omitempty"`
	Names  *NamesReply  `cbor:"Names,omitempty"`

	Symbols *SymbolsReply `cbor:"Symbols,omitempty"`
	Inspect *InspectReply `cbor:"Inspect,omitempty"`
	Diff    *DiffReply    `cbor:"Diff,omitempty"`

	References *SearchReply  `cbor:"References,omitempty"`
	Overlap    *OverlapReply `cbor:"Overlap,omitempty"`
}

// Stats count the work behind a reply.
type Stats struct {
	// Candidates are the files that the index admitted and that were then verified.
	Candidates int64 `cbor:"Candidates"`
	// BytesRead is the text that was decompressed.
	BytesRead int64 `cbor:"BytesRead"`
	// ListsRead is the posting lists that were decoded.
	ListsRead int64 `cbor:"ListsRead"`
	// Planning is the time that a search took to find and rank its candidates. It stays on the shard.
	Planning time.Duration `cbor:"-"`
}

// Add counts more work.
func (s *Stats) Add(more Stats) {
	s.Candidates += more.Candidates
	s.BytesRead += more.BytesRead
	s.ListsRead += more.ListsRead
}
