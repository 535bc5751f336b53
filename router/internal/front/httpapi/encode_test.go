package httpapi

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/testseed"
)

func standard(t rapid.TB, value any) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}

// The pages are drawn by reflection, so a field that is added to one and not to the encoder fails this test.
func TestPagesAreEncodedAsByTheStandardLibrary(t *testing.T) {
	testseed.Check(t, func(t *rapid.T) {
		page := rapid.Make[api.Page]().Draw(t, "page")
		got, err := appendResponse(nil, &page)
		if err != nil {
			t.Fatal(err)
		}
		fillNilSlices(reflect.ValueOf(&page))
		if want := standard(t, &page); string(got) != want {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	})
}

func FuzzAppendString(f *testing.F) {
	for c := range 256 {
		f.Add("0123456789abcdef"[:c%16] + string([]byte{byte(c)}) + "0123456789")
	}
	f.Add("é🙂\u2028\u2029\ufffd\xf0\x9f<&>")
	f.Fuzz(func(t *testing.T, text string) {
		if got, want := string(appendString(nil, text))+"\n", standard(t, text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestListsAreNeverNull(t *testing.T) {
	for _, response := range []any{
		&api.Page{Files: []api.File{{Lines: []api.Line{{}}}}, Symbols: []api.Symbol{{}}},
		&api.Hierarchy{Bases: []api.Symbol{{}}}, &api.Status{Nodes: []api.NodeStatus{{}}}, &api.StreamEnd{},
	} {
		if got, err := appendResponse(nil, response); err != nil || bytes.Contains(got, []byte("null")) {
			t.Errorf("got %s, %v", got, err)
		}
	}
}
