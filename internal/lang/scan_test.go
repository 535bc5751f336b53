package lang

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/simple"
	"github.com/tine-search/tine/internal/lang/symbol"
)

var smallSources = map[symbol.Syntax]string{
	symbol.TableGen: "toy.td", symbol.LLVMIR: "toy.ll", symbol.MLIR: "toy.mlir",
	symbol.CMake: "toy.cmake", symbol.Python: "toy.py",
}

func readSmallSource(t testing.TB, syntax symbol.Syntax) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/" + smallSources[syntax])
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// annotate spells a symbol as the sources do after "=>": kind, name, role, lines after its own, bases.
func annotate(s symbol.Symbol) string {
	text := s.Kind.String() + " " + s.QualifiedName()
	if s.Role != symbol.Definition {
		text += " " + s.Role.String()
	}
	if s.LastLine > s.Line {
		text += fmt.Sprintf(" +%d", s.LastLine-s.Line)
	}
	if len(s.Bases) > 0 {
		text += " : " + strings.Join(s.Bases, " ")
	}
	return text
}

func TestSmallScannersFindWhatIsAnnotated(t *testing.T) {
	for syntax, name := range smallSources {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			lines := strings.Split(string(readSmallSource(t, syntax)), "\n")
			found := map[int][]string{}
			for _, s := range Scan(syntax, []byte(strings.Join(lines, lineEnd)), nil).Symbols {
				if s.Flags&symbol.Hint != 0 {
					continue
				}
				found[s.Line] = append(found[s.Line], annotate(s))
				if at := strings.ReplaceAll(lines[s.Line-1][s.Column-1:], " # ", "#"); !strings.HasPrefix(at, s.Name) {
					t.Errorf("%s:%d: %s is placed at %q", name, s.Line, s.Name, at)
				}
			}
			for i, line := range lines {
				_, want, _ := strings.Cut(line, " => ")
				if got := strings.Join(found[i+1], " | "); got != want {
					t.Errorf("%s:%d, with %q: found %q, want %q", name, i+1, lineEnd, got, want)
				}
			}
		}
	}
}

func TestPastedNamesGetHints(t *testing.T) {
	text := "multiclass M { def rr; }\ndefm Add : M;\nforeach i = 0-1 in def R#i;\ndefm Shift : Elsewhere;\ndef Plain;\n"
	var got []string
	for _, s := range Scan(symbol.TableGen, []byte(text), nil).Symbols {
		if s.Flags&symbol.Hint != 0 {
			got = append(got, strings.TrimSpace(fmt.Sprint(s.Line, " ", s.Name, " ", s.Type)))
		}
	}
	if want := []string{"2 Addrr", "3 R0", "3 R1", "4 #hift *Shift*"}; !slices.Equal(got, want) {
		t.Errorf("hints are %q, want %q", got, want)
	}
}

// markedRegions have «comments» and ‹strings›.
var markedRegions = []struct {
	syntax symbol.Syntax
	text   string
}{
	{symbol.TableGen, "a «/* b /* c */\nd */» ‹\"e\\\"\"› «// f»\ng [{ h(‹\"i\"›); «// j»\n«/* k»\n}] l"},
	{symbol.TableGen, "let description = ‹[{ it's\n/* prose }]›; a"},
	{symbol.LLVMIR, "«# RUN»\n@s = c‹\"a;\\\"› #0 «; b»\n  #dbg_value(a)"},
	{symbol.MLIR, "#map ‹\"a//\"› «// b»"},
	{symbol.CMake, "a(‹\"b\nc\"› ‹[=[ d ]]\n]=]› \\# [e]) «#[[ f\n]]» g «# h»"},
	{symbol.CMake, "‹\"a ›${Name‹}/b\"›"},
	{symbol.Python, "‹'''a\n'b'\n'''› «# c»\n‹f\"d ›{e.f‹}\"› if‹\"{g}\"› ‹'h\\\ni'›"},
	{symbol.Shell, "echo $# ${#a} \\' ‹'b\\'› ‹\"›$c‹ d\"› «# e»\ncat <<-'END'\n‹it's\n# f\n›\tEND\n$((1 << N)) g"},
	{symbol.Assembly, "«#CHECK»\n#include a\nmov r0, #1; b f@PLT «@ c»\n«/* d\n*/» «; e»\nret «## f»"},
	{symbol.YAML, "a: it's#b ‹'c'› [‹\"d\"›] «# e»"},
	{symbol.Rust, "fn f<'a>(x: &'a u8) { ‹'\"'›; ‹r#\"a\"\nb\"#›; «/* /* c */ */» }"},
	{symbol.Go, "‹`a\n\\`› ‹'\\''› «// b»"},
	{symbol.JavaScript, "‹`a ›${b‹}\n`› /c\\/*/ d"},
	{symbol.Fortran, "«C note»\nc = ‹'a!'› «! b»"},
	{symbol.Lua, "«--[[ a\n]]» b[c] «-- d»"},
	{symbol.OCaml, "let f (x : 'a) = ‹'x'› «(* a (* b *)\n*)»"},
	{symbol.Markup, "«<!-- a\n-->» 5\" <b c=‹\"d\"›>"},
	{symbol.Java | symbol.FromCtags, "‹\"unclosed›\nint a; «/* unclosed»"},
}

var unmark = strings.NewReplacer("«", "", "»", "", "‹", "", "›", "")

func TestDelimitedRegions(t *testing.T) {
	for _, c := range markedRegions {
		text := unmark.Replace(c.text)
		var got strings.Builder
		at := 0
		for _, region := range Regions(nil, c.syntax, 0, []byte(text)) {
			format := "%s«%s»"
			if region.IsString {
				format = "%s‹%s›"
			}
			fmt.Fprintf(&got, format, text[at:region.Start], text[region.Start:region.End])
			at = region.End
		}
		got.WriteString(text[at:])
		if got.String() != c.text {
			t.Errorf("syntax %d:\n got %q\nwant %q", c.syntax, got.String(), c.text)
		}
	}
}

// classesOf gives each byte a letter for code, comment or string, reading the text in chunks.
func classesOf(t *testing.T, syntax symbol.Syntax, text []byte, starts []int) []byte {
	t.Helper()
	classes := bytes.Repeat([]byte("."), len(text))
	for i, state := range Scan(syntax, text, starts).States {
		chunk := text[starts[i]:append(starts[i+1:len(starts):len(starts)], len(text))[0]]
		last := 0
		for _, region := range Regions(nil, syntax, state, chunk) {
			if region.Start < last || region.End <= region.Start || region.End > len(chunk) {
				t.Fatalf("region %+v after offset %d of %q", region, last, chunk)
			}
			for last = region.Start; last < region.End; last++ {
				classes[starts[i]+last] = map[bool]byte{false: 'c', true: 's'}[region.IsString]
			}
		}
	}
	return classes
}

func FuzzSmallScanners(f *testing.F) {
	for syntax := range smallSources {
		f.Add(uint8(syntax), readSmallSource(f, syntax))
	}
	for _, c := range markedRegions {
		f.Add(uint8(c.syntax), []byte(unmark.Replace(c.text)))
	}
	f.Fuzz(func(t *testing.T, number uint8, text []byte) {
		syntax := symbol.Syntax(number)
		if simple.LexerFor(syntax) == nil || len(text) > 4<<10 {
			return
		}
		starts := []int{0}
		for i, c := range text {
			if c == '\n' {
				starts = append(starts, i+1)
			}
		}
		whole := classesOf(t, syntax, text, starts[:1])
		byLine := classesOf(t, syntax, text, starts)
		if !bytes.Equal(whole, byLine) {
			t.Errorf("the whole text gives %s, and its lines %s", whole, byLine)
		}
		for _, s := range Scan(syntax, text, nil).Symbols {
			if s.Name == "" || s.Line < 1 || s.Line > len(starts) || s.Column < 1 || starts[s.Line-1]+s.Column > len(text) {
				t.Errorf("symbol %+v is not in the text", s)
			}
		}
	})
}

// Each text is large enough that quadratic work, or recursion without a bound, would not end.
func TestSmallScannersGoOnAfterHostileText(t *testing.T) {
	const n = 20_000
	last := map[symbol.Syntax]string{
		symbol.TableGen: "\n;\ndef Last;", symbol.LLVMIR: "\n@Last = global i8 0", symbol.MLIR: "\nfunc @Last()",
		symbol.CMake: "\nset(Last 1)", symbol.Python: "\ndef Last(): pass",
	}
	for _, c := range []struct {
		syntax         symbol.Syntax
		head, repeated string
	}{
		{symbol.TableGen, "", "let a = 1 in {"},
		{symbol.TableGen, "", "if a then "},
		{symbol.TableGen, "def a#", "!if("},
		{symbol.TableGen, "def a#", "b<"},
		{symbol.TableGen, "def a", "#b"},
		{symbol.TableGen, "def a#b", ".c"},
		{symbol.TableGen, "", "foreach i = 0-8000 in def a#i;"},
		{symbol.TableGen, "multiclass M {", "defvar a = a; def b#c;"},
		{symbol.TableGen, "let a = 1 in {", "defvar a = 1; def b#c;"},
		{symbol.LLVMIR, "", "define @"},
		{symbol.MLIR, "", "func @a({\n"},
		{symbol.CMake, "", "function(a ("},
		{symbol.CMake, "", "[== "},
		{symbol.Python, "", "class A(\n"},
		{symbol.Python, "", "{a"},
	} {
		symbols := Scan(c.syntax, []byte(c.head+strings.Repeat(c.repeated, n)+last[c.syntax]), nil).Symbols
		if !slices.ContainsFunc(symbols, func(s symbol.Symbol) bool { return s.Name == "Last" }) {
			t.Errorf("after many of %q, the last definition is lost", c.repeated)
		}
	}
}

func TestAHugeNameIsNotRepeatedForEachSymbolInIt(t *testing.T) {
	for _, c := range []struct {
		syntax           symbol.Syntax
		head, item, tail string
	}{
		{symbol.CFamily, "enum %s {", "a%d,", "};"},
		{symbol.CFamily, "struct %s {", "int a%d;", "};"},
		{symbol.CFamily, "%s ", "a%d,", "last;"},
		{symbol.CFamily, "using namespace %s;", "int A::a%d;", ""},
		{symbol.CFamily, "void %s() {", "struct A%d {};", "}"},
		{symbol.CMake, "function(%s)\n", "set(a%d 1)\n", ""},
		{symbol.Python, "class %s:\n", " a%d = 1\n", ""},
	} {
		text := fmt.Appendf(nil, c.head, strings.Repeat("n", 20*symbol.MaxScopeLen))
		for i := range 20 {
			text = fmt.Appendf(text, c.item, i)
		}
		for _, s := range Scan(c.syntax, append(text, c.tail...), nil).Symbols {
			if size := len(s.Scope) + len(s.Type); size > symbol.MaxScopeLen {
				t.Errorf("in %q, %.10s repeats %d bytes", c.head, s.Name, size)
				break
			}
		}
	}
}
