package preprocess

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
)

func read(files map[string]string) (*syntax.Source, error) {
	open := func(_, path string) (string, *syntax.File) {
		if text, exists := files[path]; exists {
			return path, syntax.Parse([]byte(text))
		}
		return path, nil
	}
	return Read("root", syntax.Parse([]byte(files["root"])), open)
}

// defs lists each def with its place and its parents.
func defs(source *syntax.Source) (found []string) {
	syntax.Walk(source.Statements, func(s *syntax.Statement) {
		if included := source.Included[s.Whole.Start]; included != nil {
			found = append(found, defs(included)...)
		} else if s.Kind == syntax.Def {
			def := fmt.Sprint(source.Source(s.Name), "@", syntax.Pos{Source: source, Offset: s.Whole.Start})
			for _, parent := range s.Parents {
				def += "," + source.Source(parent.Name)
			}
			found = append(found, def)
		}
	})
	return found
}

func TestRead(t *testing.T) {
	files := map[string]string{
		"guarded": "#ifndef G\n#define G\ndef g;\ninclude \"guarded\"\n#endif",
		"varied":  "#ifdef V\ndef second;\n#else\ndef first;\n#endif\n#define V",
	}
	for _, c := range []struct{ root, want string }{
		{`include "guarded" include "missing" include "guarded" def a;`, "g@guarded:3 a@root:1"},
		{`include "varied" include "varied"`, "first@varied:4 second@varied:2"},
		{"#ifdef G\ndef early;\n#endif\ninclude \"guarded\"\n#ifdef G\ndef late;\n#endif", "g@guarded:3 late@root:6"},
		{
			"#ifdef X\n#define Y\ninclude \"varied\"\n#ifdef Z\n#else\ndef a;\n#endif\n#else\n#ifndef Y\ndef b;\n#endif\n#endif",
			"b@root:10",
		},
		{"def a :\n#ifdef X\nB\n#else\nC\n#endif\n;", "a@root:1,C"},
		{"#endif\n#else\ndef a;\n#ifdef X\ndef b;", "a@root:3"},
		{"#ifdef X\ndef a;\n#endif", ""},
	} {
		files["root"] = c.root
		source, err := read(files)
		if got := strings.Join(defs(source), " "); got != c.want || err != nil {
			t.Errorf("%q\n got %s, %v\nwant %s", c.root, got, err, c.want)
		}
	}
}

func TestEndlessIncludesAreRefused(t *testing.T) {
	doubling := map[string]string{"root": `include "0"`}
	for i := range 60 {
		doubling[fmt.Sprint(i)] = fmt.Sprintf(`include "%[1]d" include "%[1]d"`, i+1)
	}
	if _, err := read(doubling); err == nil || !strings.Contains(err.Error(), ":1: the included files pass") {
		t.Errorf("includes that double give %v", err)
	}
	_, err := read(map[string]string{"root": "\ninclude \"root\"\ninclude \"root\""})
	if want := "root:2: includes nest more than 100 deep"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
