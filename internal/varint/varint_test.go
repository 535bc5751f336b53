package varint

import (
	"errors"
	"math"
	"testing"
)

func TestOnlyTheWholeOfARecordIsRead(t *testing.T) {
	record := AppendBytes(Append(nil, 0, 300, math.MaxUint32), "name")
	read := func(data []byte) (bool, error) {
		d := NewDecoder(data)
		numbers := [...]int{d.Int(), d.Int(), d.Int()}
		name := string(d.Bytes())
		return numbers == [...]int{0, 300, math.MaxUint32} && name == "name", d.Finish()
	}
	if same, err := read(record); !same || err != nil {
		t.Errorf("the record is not read back: %v", err)
	}
	for length := range record {
		if _, err := read(record[:length]); !errors.Is(err, ErrMalformed) {
			t.Errorf("its first %d bytes give %v", length, err)
		}
	}
	if _, err := read(append(record, 0)); !errors.Is(err, ErrMalformed) {
		t.Errorf("a byte too many gives %v", err)
	}
}

func TestAFailureZeroesWhatFollows(t *testing.T) {
	d := NewDecoder(Append(nil, 7, 1))
	first := d.Below(7)
	second := d.Int()
	if first != 0 || second != 0 || d.Finish() == nil {
		t.Errorf("got %d, %d and %v", first, second, d.Finish())
	}
}
