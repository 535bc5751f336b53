package segment

import (
	"errors"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/varint"
	"github.com/tine-search/tine/posting"
)

// Outlines holds what the scanners found in each of a segment's blobs. It is safe for concurrent use.
//
// The outlines come first, in the order of the blobs, each followed by the CRC-32C of each page of it. The directory
// holds the number of blobs, the size of each outline, and the index of the dictionary of names, after its length.
type Outlines struct {
	frame
	offsets []uint32
	names   *posting.Terms
}

// OpenOutlines reads an object. The result refers to data.
func OpenOutlines(name string, data []byte) (*Outlines, error) {
	o := &Outlines{frame: frame{name: name, data: data}}
	directory, err := o.directory(outlinesKind)
	if err != nil {
		return nil, err
	}
	d := varint.NewDecoder(directory)
	o.offsets = make([]uint32, d.Count()+1)
	o.offsets[0] = headerSize
	for i := range o.Count() {
		size := d.Int()
		o.offsets[i+1] = o.offsets[i] + uint32(size+pagesIn(size, 1<<pageBits(o.version))*checksumSize)
	}
	o.names, err = posting.OpenTerms(&o.frame, d.Bytes(), o.Count())
	if err := errors.Join(d.Finish(), err); err != nil {
		return nil, o.Damage(err)
	}
	return o, nil
}

// Count returns the number of blobs.
func (o *Outlines) Count() int { return len(o.offsets) - 1 }

// Bytes returns the stored size of their outlines.
func (o *Outlines) Bytes() int { return int(o.offsets[o.Count()]) }

// Encoded returns the stored outline of a blob, by its index in the segment.
func (o *Outlines) Encoded(blob int) ([]byte, error) {
	block, err := o.readPaged(int(o.offsets[blob]), int(o.offsets[blob+1]))
	if err != nil {
		return nil, err
	}
	if damage := block.verify(0, len(block.payload)); damage != nil {
		return nil, damage
	}
	return block.payload, nil
}

// Open points a reader at the outline of a blob. The reader checks what it reads as it goes, and panics
// with a *DamageError if that fails, much as the mapping faults if its file is gone.
func (o *Outlines) Open(blob int, reader *outline.Reader) error {
	block, err := o.readPaged(int(o.offsets[blob]), int(o.offsets[blob+1]))
	if err != nil {
		return err
	}
	return o.Damage(reader.ResetChecked(block.payload, block))
}

// Names visits the blobs, by their index in the segment, that have a name that the pattern picks, until visit returns
// false. The names come in the order of their lower case.
func (o *Outlines) Names(pattern NamePattern, visit func(p symbol.Posting, blob int) bool) error {
	var (
		last       string
		current    symbol.Posting
		wellFormed = true
	)
	err := o.names.Scan(pattern.prefix, func(term []byte, blob int) bool {
		if string(term) != last {
			last = string(term)
			if current, wellFormed = parseTerm(term); !wellFormed {
				return false
			}
		}
		return pattern.exact != "" && current.Name != pattern.exact || visit(current, blob)
	})
	if !wellFormed {
		err = varint.ErrMalformed
	}
	return o.Damage(err)
}
