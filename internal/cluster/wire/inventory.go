package wire

import "time"

// Heartbeat is the longest that a shard holds a Watch, so a longer silence means that the shard is unhealthy.
const Heartbeat = 200 * time.Millisecond

// The versions of the protocol. A shard refuses a field that it does not know, so a router uses what a version adds
// only when every shard advertises that version. A shard that advertises none has version 0.
const (
	// ProtocolReferences adds ReferencesRequest.
	ProtocolReferences = 1
	// ProtocolForks adds CountRequest.Grouped, OverlapRequest, DiffRequest.View and Window, ListRequest.Window,
	// NamesRequest.Scope and ReadRequest.MaxBytes.
	ProtocolForks = 2
	// Protocol is the version of this program.
	Protocol = ProtocolForks
)

// A WatchRequest is a long poll for a shard's inventory.
type WatchRequest struct {
	// KnownVersion is the version of the inventory that the caller has, or zero.
	KnownVersion uint64 `cbor:"Known"`
	// PinnedGeneration is the generation that the caller answers from. The shard keeps it open.
	PinnedGeneration uint64 `cbor:"Using"`
}

// An Inventory lists the slices that a shard has ready. It only guides routing: a Reply says what was searched.
type Inventory struct {
	Version uint64 `cbor:"Version"`
	// Generations are left out when the caller already has this Version.
	Generations []OpenGeneration `cbor:"Holdings"`
	// Problem says why the shard lacks slices that it should have.
	Problem string `cbor:"Problem"`
	// Protocol is the version of the protocol that the shard speaks.
	Protocol int `cbor:"Protocol,omitempty"`
}

// An OpenGeneration lists the slices of one generation that a shard has ready.
type OpenGeneration struct {
	Generation uint64 `cbor:"Generation"`
	// Stamp is the generation's commit time. It tells apart equal generation numbers of two stores.
	Stamp  int64 `cbor:"Stamp"`
	Slices []int `cbor:"Slices"`
}
