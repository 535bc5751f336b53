package posting

import (
	"slices"

	"github.com/tine-search/tine/internal/varint"
)

// Keys is a dictionary of lists under numbers. It is safe for concurrent use.
type Keys struct {
	source Source
	size   int
	firsts []uint32
	blocks []span
}

// OpenKeys opens what WriteKeys stored, with ids below size. It keeps no reference to index.
func OpenKeys(source Source, index []byte, size int) (*Keys, error) {
	keys := &Keys{source: source, size: size}
	d := varint.NewDecoder(index)
	for d.Len() > 0 {
		keys.firsts = append(keys.firsts, uint32(d.Int()))
		keys.blocks = append(keys.blocks, readSpan(d))
	}
	if d.Failed() || size > MaxIDs {
		return nil, errMalformed
	}
	return keys, nil
}

// appendLists appends the lists of the keys from first to last.
func (k *Keys) appendLists(lists []list, first, last uint32) ([]list, error) {
	block, found := slices.BinarySearch(k.firsts, first)
	if !found && block > 0 {
		block--
	}
	var entry list
	for ; block < len(k.firsts) && k.firsts[block] <= last; block++ {
		data, err := k.blocks[block].read(k.source)
		if err != nil {
			return lists, err
		}
		d := varint.NewDecoder(data)
		for key := k.firsts[block]; d.Len() > 0 && (key < last || d.Offset() == 0); {
			key += uint32(d.Int())
			readList(d, &entry)
			if first <= key && key <= last {
				lists = append(lists, entry)
			}
		}
		if d.Failed() {
			return lists, errMalformed
		}
	}
	return lists, nil
}
