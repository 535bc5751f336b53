package wire

import (
	"reflect"
	"testing"

	"github.com/tine-search/tine/internal/lang/symbol"
)

func TestPackedLinesComeBackWholeOrNotAtAll(t *testing.T) {
	full := Line{
		Number: 300, Text: "résumé", Offset: 70000, Ranges: [][2]int{{0, 1}, {3, 8}}, Context: true,
		In: "a::b", Role: symbol.Override, Kind: symbol.Method,
	}
	for field, value := range reflect.ValueOf(full).Fields() {
		if value.IsZero() {
			t.Errorf("the sample leaves out %s", field.Name)
		}
	}
	for _, want := range []Lines{nil, {full, {Number: 1}, full}} {
		data, err := want.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		var got Lines
		if err := got.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
		for size := range data {
			if got.UnmarshalBinary(data[:size]) == nil {
				t.Errorf("the first %d of %d bytes were accepted", size, len(data))
			}
		}
	}
}
