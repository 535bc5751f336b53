package format

import (
	"errors"
	"testing"
)

func TestMinimumVersions(t *testing.T) {
	const supported = 2
	for _, c := range []struct {
		header             Header
		readable, writable bool
	}{
		{Header{Format: 1}, true, true},
		{Header{Format: 2}, true, true},
		{Header{Format: 3}, false, false},
		{Header{Format: 3, MinReader: 2}, true, false},
		{Header{Format: 3, MinReader: 1, MinWriter: 3}, true, false},
		{Header{Format: 3, MinReader: 1, MinWriter: 2}, true, true},
		{Header{Format: 4, MinReader: 3, MinWriter: 4}, false, false},
	} {
		if err := c.header.CheckReader(supported); (err == nil) != c.readable || errors.Is(err, ErrTooNew) == c.readable {
			t.Errorf("reading %+v: %v", c.header, err)
		}
		if err := c.header.CheckWriter(supported); (err == nil) != c.writable || errors.Is(err, ErrTooNew) == c.writable {
			t.Errorf("writing %+v: %v", c.header, err)
		}
	}
	if (Header{}).CheckReader(supported) == nil {
		t.Error("an object that names no format is readable")
	}
}
