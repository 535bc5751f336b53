package ctags

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/symbol"
)

func TestMissingProgramIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := Check(); err == nil || !strings.Contains(err.Error(), "install the package universal-ctags") {
		t.Errorf("Check() = %v", err)
	}
}

func TestTagsArePlacedOnTheirNames(t *testing.T) {
	symbols := symbolsOf([]reply{
		{Name: "f", Kind: "func", Line: 1, End: 2, Scope: "p.T"},
		{Name: "anonymous1", Kind: "func", Line: 1},
		{Name: "f", Kind: "func", Line: 9},
	}, [][]byte{[]byte("func (fs T) f() {"), []byte("}")}, "")
	if len(symbols) != 1 || symbols[0].QualifiedName() != "p::T::f" ||
		symbols[0].Column != 13 || symbols[0].LastLine != 2 {
		t.Errorf("got %+v", symbols)
	}
}

func TestMinifiedCodeIsNotGivenToCtags(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	const function = "function f(){};"
	for lineEnd, isGiven := range map[string]bool{"": false, "\n": true} {
		text := strings.Repeat(function+lineEnd, maxLine/len(function)+1)
		err := new(Tagger).Add(&symbol.Outline{}, symbol.JavaScript|symbol.FromCtags, []byte(text))
		if (err != nil) != isGiven {
			t.Errorf("with the line end %q and no ctags: %v", lineEnd, err)
		}
	}
}
