package posting

import (
	"cmp"
	"sort"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/varint"
)

// Terms is a dictionary of lists under strings. It is safe for concurrent use.
type Terms struct {
	source Source
	size   int
	// index holds the first term of each block, at the spans in firsts.
	// One string saves the garbage collector from scanning a pointer per block.
	index  string
	firsts []span
	blocks []span
}

// OpenTerms opens what WriteTerms stored, with ids below size. It keeps no reference to index.
func OpenTerms(source Source, index []byte, size int) (*Terms, error) {
	terms := &Terms{source: source, size: size, index: string(index)}
	d := varint.NewDecoder(index)
	for d.Len() > 0 {
		length := d.Int()
		terms.firsts = append(terms.firsts, span{uint32(d.Offset()), uint32(length)})
		d.Raw(length)
		terms.blocks = append(terms.blocks, readSpan(d))
	}
	if d.Failed() || size > MaxIDs {
		return nil, errMalformed
	}
	return terms, nil
}

func (t *Terms) first(block int) string {
	return t.index[t.firsts[block].offset:][:t.firsts[block].size]
}

// Scan visits, in order, each id under each term that starts with prefix, until visit returns false.
// The term's bytes are only valid during the call.
func (t *Terms) Scan(prefix string, visit func(term []byte, id int) bool) error {
	start := max(0, sort.Search(len(t.blocks), func(block int) bool { return t.first(block) > prefix })-1)
	var (
		term  = make([]byte, 0, 64)
		entry list
	)
	for block := start; block < len(t.blocks); block++ {
		if block > start && !strings.HasPrefix(t.first(block), prefix) {
			break
		}
		data, err := t.blocks[block].read(t.source)
		if err != nil {
			return err
		}
		term = append(term[:0], t.first(block)...)
		for d := varint.NewDecoder(data); d.Len() > 0; {
			shared := d.Int()
			if shared > len(term) {
				return errMalformed
			}
			term = append(term[:shared], d.Raw(d.Int())...)
			readList(d, &entry)
			if d.Failed() {
				return errMalformed
			}
			head := term[:min(len(term), len(prefix))]
			if string(head) < prefix {
				continue
			}
			if string(head) > prefix {
				return nil
			}
			if more, err := t.visitList(term, &entry, visit); err != nil || !more {
				return err
			}
		}
	}
	return nil
}

func (t *Terms) visitList(term []byte, entry *list, visit func(term []byte, id int) bool) (more bool, err error) {
	more = true
	if entry.isInline() {
		for id := range entry.inlineIDs {
			if id >= t.size {
				return false, errMalformed
			}
			if !visit(term, id) {
				return false, nil
			}
		}
		return true, nil
	}
	bitmap := roaring.New()
	if packed, err := entry.load(t.source, t.size, bitmap); err != nil || packed != nil {
		return false, cmp.Or(err, errMalformed)
	}
	bitmap.Iterate(func(id uint32) bool {
		more = visit(term, int(id))
		return more
	})
	return more, nil
}
