package wire

import "github.com/tine-search/tine/internal/indexer/source"

// A DiffRequest asks for the first paths at which two repos differ. Its question has only filters of files,
// and a path counts if either repo's file passes them.
type DiffRequest struct {
	Question
	Base uint32 `cbor:"Base"`
	Repo uint32 `cbor:"Repo"`
	// After is the last path of the page before.
	After string `cbor:"After"`
	// Files bounds the reply. So does Bytes, but the file that crosses it is still given.
	Files int `cbor:"Files"`
	Bytes int `cbor:"Bytes"`
	// Context is how many unchanged lines stand around a change.
	Context int `cbor:"Context"`
}

// A DiffReply holds changes by path.
type DiffReply struct {
	Changes []Change `cbor:"Changes"`
	// More says that the slices have changes after the last of these.
	More bool `cbor:"More"`
}

// A Change is how a repo's file differs from the base's.
type Change struct {
	Path   string `cbor:"Path"`
	InBase bool   `cbor:"InBase"`
	InRepo bool   `cbor:"InRepo"`
	// Skip says why the content of one side is unknown. Then there is no Patch.
	Skip source.Skip `cbor:"Skip"`
	// Patch is a unified diff of the original bytes.
	Patch []byte `cbor:"Patch"`
}
