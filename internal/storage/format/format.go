// Package format says which versions of Tine may read a stored object, and which may build on it or replace it.
//
// A generation and a sync status each begin with a Header. Segments, outlines and tables never change, and are reached
// only through a generation: the version in their frame is their minimum reader version, and the generation's minimum
// writer version covers them, so that a writer can refuse before it has touched anything.
//
// To change a format, raise its number, and then:
//
//	the change                                      min_reader   min_writer
//	an older binary may ignore it, and drop it      stays        stays
//	an older reader may ignore it                   stays        the new number
//	an older reader would give wrong answers        the new number for both
//
// The first release knows neither minimum. It refuses every format but 1, and drops the fields that it does not know.
// So format 1 can never gain a field, and writing any other format shuts that release out, as a reader too.
package format

import (
	"cmp"
	"errors"
	"fmt"
)

// ErrTooNew is for an object that only a newer version of Tine may read or change.
var ErrTooNew = errors.New("upgrade tine")

// A Header holds an object's versions. A minimum that is left out equals Format, which is how format 1 is written.
type Header struct {
	// Format is the version that the object was written in.
	Format    int `json:"format"`
	MinReader int `json:"min_reader,omitempty"`
	MinWriter int `json:"min_writer,omitempty"`
}

// CheckReader fails unless a binary that knows the formats up to supported may read the object.
func (h Header) CheckReader(supported int) error {
	if h.Format < 1 {
		return fmt.Errorf("format %d is unknown to this version of tine", h.Format)
	}
	return h.check("reader", h.MinReader, supported)
}

// CheckWriter fails unless a binary that knows the formats up to supported may build on the object, or replace it.
func (h Header) CheckWriter(supported int) error {
	return h.check("writer", h.MinWriter, supported)
}

func (h Header) check(role string, minimum, supported int) error {
	minimum = cmp.Or(minimum, h.Format)
	if minimum <= supported {
		return nil
	}
	return fmt.Errorf("format %d needs a %s of version %d or later, and this is version %d: %w",
		h.Format, role, minimum, supported, ErrTooNew)
}
