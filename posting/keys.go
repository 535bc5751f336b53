package posting

import "slices"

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
	c := cursor{data: index}
	for len(c.data) > 0 {
		keys.firsts = append(keys.firsts, uint32(c.int()))
		keys.blocks = append(keys.blocks, c.span())
	}
	if c.failed || size > MaxIDs {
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
		c := cursor{data: data}
		for key := k.firsts[block]; len(c.data) > 0 && (key < last || len(c.data) == len(data)); {
			key += uint32(c.int())
			c.list(&entry)
			if first <= key && key <= last {
				lists = append(lists, entry)
			}
		}
		if c.failed {
			return lists, errMalformed
		}
	}
	return lists, nil
}
