package golden

import (
	"bytes"
	"encoding/hex"
	"slices"
	"testing"
)

func TestParseDump(t *testing.T) {
	for _, want := range []string{"", "|", "sixteen bytes | ", "more than | one line \x00\xff"} {
		if got, err := parseDump(hex.Dump([]byte(want))); err != nil || !bytes.Equal(got, []byte(want)) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

type embedded struct {
	Keyless int
	Shared  int `cbor:"Shared"`
}

type element struct {
	Set   int `cbor:"Set"`
	Unset int `cbor:"Unset"`
}

type message struct {
	embedded
	OnlyOptions int                  `cbor:",omitempty"`
	Twice       int                  `cbor:"Shared"`
	Local       int                  `cbor:"-"`
	Elements    map[string][]element `cbor:"Elements"`
}

func TestFieldProblems(t *testing.T) {
	got := FieldProblems("cbor",
		&message{embedded: embedded{Keyless: 1}, OnlyOptions: 1},
		&message{Twice: 1, Elements: map[string][]element{"a": {{}, {Set: 1}}}},
	)
	want := []string{
		"golden.element.Unset is set in no golden sample",
		"golden.message.Keyless has no explicit cbor key",
		"golden.message.OnlyOptions has no explicit cbor key",
		"golden.message.Shared is set in no golden sample",
		"golden.message.Twice repeats the key Shared",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
