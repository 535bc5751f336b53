package segment

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/varint"
	"github.com/tine-search/tine/posting"
)

// An OutlinesWriter builds, in memory, the outlines of a segment's blobs. It can be started again.
type OutlinesWriter struct {
	frame    frameWriter
	pageSize int
	count    int
	sizes    []byte
	names    map[string]int
	lists    [][]uint16
	buf      []byte
}

// Start begins a new object.
func (w *OutlinesWriter) Start(version int) {
	w.frame.start(outlinesKind, version)
	w.pageSize = 1 << pageBits(version)
	w.count = 0
	w.sizes = w.sizes[:0]
	w.names = make(map[string]int)
	w.lists = nil
}

// Full reports whether the segment must be finished before anything more is added. Versions of a file share their
// chunks and not their outlines, so these can outgrow the content.
func (w *OutlinesWriter) Full() bool { return len(w.frame.data) > MaxBytes }

// Add stores the outline of the next blob. A blob that has none is given nil.
func (w *OutlinesWriter) Add(scanned *symbol.Outline) {
	if scanned == nil {
		w.AddEncoded(nil)
		return
	}
	for p := range scanned.Postings() {
		w.Post(p, w.count)
	}
	w.buf = outline.Append(w.buf[:0], scanned)
	w.AddEncoded(w.buf)
}

// AddEncoded stores the next blob's outline as another object held it. Its names are for the caller to Post.
func (w *OutlinesWriter) AddEncoded(encoded []byte) {
	w.frame.writePaged(encoded, w.pageSize)
	w.sizes = varint.Append(w.sizes, len(encoded))
	w.count++
}

// Post makes a blob, by its index in the segment, findable by a name. For one name, the blobs must ascend.
func (w *OutlinesWriter) Post(p symbol.Posting, blob int) {
	w.buf = appendTerm(w.buf[:0], p)
	slot, known := w.names[string(w.buf)]
	if !known {
		slot = len(w.lists)
		w.names[string(w.buf)] = slot
		w.lists = append(w.lists, nil)
	}
	if list := w.lists[slot]; !known || list[len(list)-1] != uint16(blob) {
		w.lists[slot] = append(list, uint16(blob))
	}
}

// Finish returns the object, which is valid until the next Start.
func (w *OutlinesWriter) Finish() []byte {
	type name struct {
		term string
		slot int
	}
	names := make([]name, 0, len(w.names))
	for term, slot := range w.names {
		names = append(names, name{term, slot})
	}
	slices.SortFunc(names, func(a, b name) int { return strings.Compare(a.term, b.term) })
	index := posting.WriteTerms(&w.frame, func(yield func(string, []uint16) bool) {
		for _, n := range names {
			if !yield(n.term, w.lists[n.slot]) {
				return
			}
		}
	})
	w.names = nil
	w.lists = nil
	directory := append(varint.Append(nil, w.count), w.sizes...)
	return w.frame.finish(varint.AppendBytes(directory, index))
}

// Count returns the number of blobs so far.
func (w *OutlinesWriter) Count() int { return w.count }
