package wire

import "time"

// Heartbeat is the longest that a shard holds a Watch, so a longer silence says that something is wrong with it.
const Heartbeat = 200 * time.Millisecond

// A WatchRequest asks for a shard's inventory.
type WatchRequest struct {
	// Known is the version that the caller has, or zero.
	Known uint64 `cbor:"Known"`
	// Using is the generation that the caller answers from, which the shard then keeps open.
	Using uint64 `cbor:"Using"`
}

// An Inventory says what a shard has ready. It steers requests; only a Reply says what was searched.
type Inventory struct {
	Version uint64 `cbor:"Version"`
	// Holdings are left out when Version is the known one.
	Holdings []Holding `cbor:"Holdings"`
	// Problem is what keeps the shard from holding all that it should.
	Problem string `cbor:"Problem"`
}

// A Holding lists the slices of one generation that are ready.
type Holding struct {
	Generation uint64 `cbor:"Generation"`
	// Stamp is the generation's time of commit, which tells apart the generations of two stores.
	Stamp  int64 `cbor:"Stamp"`
	Slices []int `cbor:"Slices"`
}
