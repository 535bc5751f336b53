package wire

import "github.com/tine-search/tine/internal/source"

// A DiffRequest asks for the first paths at which two repos differ. Its question has only filters of files,
// and a path counts if either repo's file passes them.
type DiffRequest struct {
	Question
	Base, Repo uint32
	// After is the last path of the page before.
	After string
	// Files bounds the reply. So does Bytes, but the file that crosses it is still given.
	Files, Bytes int
	// Context is how many unchanged lines stand around a change.
	Context int
}

// A DiffReply holds changes by path.
type DiffReply struct {
	Changes []Change
	// More says that the slices have changes after the last of these.
	More bool
}

// A Change is how a repo's file differs from the base's.
type Change struct {
	Path           string
	InBase, InRepo bool
	// Skip says why the content of one side is unknown. Then there is no Patch.
	Skip source.Skip
	// Patch is a unified diff of the original bytes.
	Patch []byte
}
