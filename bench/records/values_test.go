package main

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestScoreRecord(t *testing.T) {
	record := truth{json: []byte(`{"!name": "A", "Int": 4, "Text": "a", "Code": "b", "Unset": null,
		"Wrong": 1, "Absent": 0,
		"Bits": [1, 0, {"kind": "varbit", "printable": "x{0}"}], "Swapped": [1, 0],
		"Def": {"kind": "def", "printable": "anonymous_1"},
		"List": [{"kind": "def", "printable": "R"}], "Dag": {"kind": "dag", "printable": "(ins)"}}`)}
	var given []api.Field
	for name, value := range map[string]string{
		"Int": "4", "Text": `"a"`, "Code": "[{b}]", "Unset": "?", "Wrong": "2", "Bits": "{ x{0}, 0, 1 }",
		"Swapped": "{ 1, 0 }", "Def": "", "List": "[R]", "Dag": "(outs)", "Extra": "1",
	} {
		given = append(given, api.Field{Name: name, Value: value})
	}
	var s score
	if err := (&bench{misses: io.Discard}).scoreRecord(record, given, &s); err != nil {
		t.Fatal(err)
	}
	if s.simple != (tally{all: 9, right: 5, wrong: 2, anonymous: 1}) || s.others != (tally{all: 2, right: 1, wrong: 2}) {
		t.Errorf("the score is %+v", s)
	}
}

func TestSplitByClass(t *testing.T) {
	const dump = `{"!instanceof": {}, "!tablegen_json_version": 1, "A": {"!superclasses":["X"]},
		"anonymous_1": {"!superclasses":["X"]}, "B": {"!superclasses":["Y"]}}`
	byClass, err := splitByClass(strings.NewReader(dump), []string{"X"})
	if err != nil {
		t.Fatal(err)
	}
	lines, err := gzip.NewReader(&byClass[0])
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(lines); string(got) != "A\t{\"!superclasses\":[\"X\"]}\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
