package diagnostic

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func substitutionsOf(texts map[string]string) func(string) *Format {
	formats := map[string]*Format{}
	for name, text := range texts {
		formats[name] = ParseFormat(text)
	}
	return func(name string) *Format { return formats[name] }
}

func TestAFormatFitsWhatItPrints(t *testing.T) {
	substitutions := substitutionsOf(map[string]string{"fruit": "%select{pear|%1 plums}0", "loop": "a%sub{loop}0"})
	for _, c := range []struct {
		format      string
		fit, misfit []string
	}{
		{"no %0 in %q1", []string{"no 'x' in 'a::b'", "no  in ", "no a in b in c"}, []string{"no x", "a no x in y"}},
		{"100%% sure", []string{"100% sure"}, []string{"100%% sure"}},
		{"%select{|not }0ripe", []string{"ripe", "not ripe"}, []string{"very ripe"}},
		{"%select{a %select{b|c}1|d}0!", []string{"a b!", "a c!", "d!"}, []string{"a d!", "c!"}},
		{"%select{'{'|'%|'}0", []string{"'{'", "'|'"}, []string{"'%'"}},
		{"%0 pear%s0", []string{"1 pear", "2 pears"}, []string{"2 pearl"}},
		{"%plural{0:none|[1,3],%100=4:few: %0|:many}0", []string{"none", "few: 2", "many"}, []string{"0:none"}},
		{"the %ordinal0 pear", []string{"the 1st pear", "the 112th pear"}, []string{"the last pear", "the 2 pear"}},
		{"cast %diff{$ to $|between types}0,1.", []string{"cast 'a' to 'b'.", "cast between types."}, []string{"cast."}},
		{"ripe %sub{fruit}1,0, 2", []string{"ripe pear, 2", "ripe 3 plums, 2"}, []string{"ripe fig, 2"}},
		{"%enum_select<Kind>{%Pear{pear}|fig}0 tree", []string{"pear tree", "fig tree"}, []string{"Pear tree"}},
		{"call %objcclass0 %sub{unknown}1", []string{"call +a b"}, []string{"call"}},
		{"%sub{loop}0", []string{"aaa" + strings.Repeat("a", maxNesting)}, []string{"b"}},
		{"open %select{a|b", []string{"open %select{a|b"}, []string{"open a"}},
		{"ripe %select{|now}0", []string{"ripe", "ripe ", "ripe now"}, []string{"ripen"}},
		{"costs $%", []string{"costs $%"}, []string{"costs 5%"}},
	} {
		for _, text := range slices.Concat(c.fit, c.misfit) {
			if _, fits := ParseFormat(c.format).Match(text, substitutions); fits != slices.Contains(c.fit, text) {
				t.Errorf("%q fits %q: %v", c.format, text, fits)
			}
		}
	}
}

func TestMatchCountsTheMostLiteralReading(t *testing.T) {
	if got, _ := ParseFormat("%select{%0|ripe %0}1 pear").Match("ripe old pear", nil); got != len("ripe  pear") {
		t.Errorf("got %d bytes", got)
	}
}

func TestSubstitutionsThatMultiplyAreCutShort(t *testing.T) {
	texts := map[string]string{"s30": "%select{|a}0"}
	for i := range 30 {
		texts[fmt.Sprint("s", i)] = strings.Repeat(fmt.Sprintf("%%sub{s%d}0", i+1), 4)
	}
	calls := 0
	substitutions := substitutionsOf(texts)
	ParseFormat("%sub{s0}0").Match("aaaa", func(name string) *Format {
		calls++
		return substitutions(name)
	})
	if calls > 2*spareSteps {
		t.Errorf("it took %d substitutions", calls)
	}
}

func TestParseMessage(t *testing.T) {
	for pasted, want := range map[string]Message{
		"sour pear":                                         {Text: "sour pear"},
		"  error: sour pear\n":                              {Text: "sour pear", Severity: Error},
		"a b.c:1:2: fatal error: sour: error: x":            {Text: "sour: error: x", Severity: Error},
		`C:\a.c(1,2): warning: sour [-Wsour-fruit]`:         {Text: "sour", Severity: Warning, Group: "sour-fruit"},
		"cc: error: sour [-Werror,-Wsour,Semantic Issue]":   {Text: "sour", Severity: Error, Group: "sour", IsPromoted: true},
		"remark: picked [-Rpass=pick]":                      {Text: "picked", Severity: Remark, Group: "pass"},
		"sour [clang-diagnostic-sour]":                      {Text: "sour", Group: "sour"},
		"size of a [3]":                                     {Text: "size of a [3]"},
		"In file a.c:1:\nb.h:2:3: note: here\n  2 | int x;": {Text: "here", Severity: Note},
		"\x1b[1ma.c:1:2: \x1b[0;1;31merror: \x1b[0msour":    {Text: "sour", Severity: Error},
	} {
		if got := ParseMessage(pasted)[0]; got != want {
			t.Errorf("%q:\n got %+v\nwant %+v", pasted, got, want)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("%select{a|%plural{1:b|:c}0}1 %diff{$ $|}0,1", "a x y")
	f.Add("%enum_select<%{", "%")
	f.Fuzz(func(t *testing.T, format, text string) {
		parsed := ParseFormat(format)
		if count, fits := parsed.Match(text, func(string) *Format { return parsed }); fits && count > len(text) {
			t.Errorf("%d of %d bytes are literal", count, len(text))
		}
	})
}
