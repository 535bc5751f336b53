package lang

import (
	"testing"

	"github.com/tine-search/tine/internal/lang/symbol"
)

func TestShiftJISHidesNoDefinition(t *testing.T) {
	const function = "int after(void) { return 0; }\n"
	for text, syntax := range map[string]symbol.Syntax{
		"// \x95\x5C\n" + function:                         symbol.CFamily,
		"// \x82\xCC\x95\x5C\r\n" + function:               symbol.CFamily,
		"#define A 1 // \x95\x5C\n" + function:             symbol.CFamily,
		"#pragma mark \x95\x5C\n" + function:               symbol.CFamily,
		"void f() { g(\"\x95\x5C\"); }\n" + function:       symbol.CFamily,
		"void f() { g('\x95\x5C', '{'); }\n" + function:    symbol.CFamily,
		"void f() { g(\"\x95\x5C\\\"{\"); }\n" + function:  symbol.CFamily,
		"a = \"\"\"\x95\x5C\"\"\"\ndef after():\n  pass\n": symbol.Python,
		"set(a \"\x95\x5C\")\nmacro(after)\nendmacro()\n":  symbol.CMake,
	} {
		found := false
		symbols := Scan(syntax, []byte(text), nil).Symbols
		for _, s := range symbols {
			found = found || s.Name == "after" && s.Line == 2
		}
		if !found {
			t.Errorf("%q has %+v", text, symbols)
		}
	}
}
