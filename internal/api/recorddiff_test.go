package api

import (
	"strings"
	"testing"
)

func TestWhichFieldsDiffer(t *testing.T) {
	record := func(repo, root string, fields ...Field) Record {
		return Record{Name: "Add", Repos: []string{repo}, Root: root, Fields: fields}
	}
	one := Field{Name: "Size", Value: "1"}
	two := Field{Name: "Size", Value: "2"}
	anonymous := Field{Name: "Size", Expression: "C<1>"}
	unknown := Field{Name: "Size", Reason: "too deep"}
	for name, c := range map[string]struct {
		records []Record
		want    string
	}{
		"equal":              {[]Record{record("a", "T.td", one), record("b", "T.td", one)}, ""},
		"another value":      {[]Record{record("a", "T.td", one), record("b", "T.td", two)}, "a b"},
		"a missing field":    {[]Record{record("a", "T.td", one), record("b", "T.td")}, "a"},
		"an unknown value":   {[]Record{record("a", "T.td", one), record("b", "T.td", unknown)}, ""},
		"an expression":      {[]Record{record("a", "T.td", one), record("b", "T.td", anonymous)}, "a b"},
		"another root":       {[]Record{record("a", "T.td", one), record("b", "U.td", two)}, "a b"},
		"two targets of one": {[]Record{record("a", "T.td", one), record("a", "U.td", two), record("b", "x/U.td", two)}, ""},
	} {
		answer := Records{Records: c.records}
		answer.MarkDifferences()
		var marked []string
		for _, record := range answer.Records {
			if len(record.Fields) > 0 && record.Fields[0].Differs {
				marked = append(marked, record.Repos...)
			}
		}
		if got := strings.Join(marked, " "); got != c.want {
			t.Errorf("%s: it differs in %q, not %q", name, got, c.want)
		}
	}
}

func TestBitsAsHex(t *testing.T) {
	for value, want := range map[string]string{
		"{ 0, 1, 1, 0, 1, 0 }": "0x1a", "{ 1, 0 }": "", "{ 0, 1, ?, 0, 1 }": "", "{ 1, 1, 1, rd{1}, rd{0} }": "",
	} {
		if got := (&Field{Type: "bits<6>", Value: value}).Hex(); got != want {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}
