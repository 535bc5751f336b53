package query

import (
	"slices"
	"testing"
)

// tried returns the corrections that Suggest runs if each has the same outcome.
func tried(in Input, outcome Outcome) (texts []string) {
	Suggest(in, outcome, func(text string) Outcome {
		texts = append(texts, text)
		return outcome
	})
	return texts
}

func TestSuggestKnowsOtherHabits(t *testing.T) {
	for typed, meant := range map[string]string{
		"kept Path:lib":                    "kept path:lib",
		"kept path: lib":                   "kept path:lib",
		"kept language:c":                  "kept lang:c",
		`kept language:"Module Map"`:       `kept lang:"Module Map"`,
		"kept f:lib -f:test":               "kept path:lib -path:test",
		"kept file:^lib/":                  `kept file:/^lib\//`,
		`kept f:\.(c|h)$`:                  `kept path:/\.(c|h)$/`,
		"kept path:*.{c,h}":                "kept (path:*.c OR path:*.h)",
		"kept -path:{a,b}/*.[ch]":          "kept -path:a/*.c -path:a/*.h -path:b/*.c -path:b/*.h",
		`kept path:lib\a.c`:                "kept path:lib/a.c",
		"kept path:Target/*.td":            "kept path:**/Target/*.td",
		"kept extension:c":                 "kept path:*.c",
		"kept *.c":                         "kept path:*.c",
		"kept lang:c,c++":                  "kept (lang:c OR lang:c++)",
		"symbol:kept":                      "def:kept",
		`content:"int kept" -content:gone`: `"int kept" NOT gone`,
		"context:global kept count:all":    "kept",
		"kept case:true":                   "kept case:yes",
		"kept in:comments":                 "kept in:comment",
		"kept or gone":                     "kept OR gone",
		"(kept || gone) and not x":         "(kept OR gone) AND NOT x",
		`kept -gone -"a b"`:                `kept NOT gone NOT "a b"`,
		"(kept or f:lib)":                  "(kept OR path:lib)",
		"kept|gone":                        "/kept|gone/",
		`kept\|gone`:                       "/kept|gone/",
		`\<kept\>`:                         `/\bkept\b/`,
		`"^int k.*"`:                       "/^int k.*/",
		"/KEPT/i":                          "/(?i)KEPT/",
		"get*Cost":                         `/get\w*Cost/`,
		"/getNode(/":                       `"getNode("`,
		"grep -rniw 'int kept' lib":        `"int kept" case:no word:yes path:lib`,
		"rg -t c -g '!*.h' kept .":         "kept lang:c -path:*.h",
		"-i KEPT --include=*.c":            "KEPT case:no path:*.c",
		"“int kept”":                       `"int kept"`,
		"‘int kept’ ‘a b c’":               `"int kept" "a b c"`,
		"`int kept`":                       `"int kept"`,
		"```kept```":                       "kept",
		"**kept**":                         "kept",
		`"int kept`:                        `"int kept"`,
		"\"int\u00a0kept\"":                `"int kept"`,
		"ke\u00adpt –path:test":            "kept -path:test",
		"ﬁle→size &lt;T&gt;":               "file->size <T>",
		"Kept":                             "Kept case:no",
		"kep word:yes":                     "kep",
		"kept()?":                          "kept(",
		"“int kept” or gone Language:c":    `"int kept" OR gone lang:c`,
	} {
		if got := tried(Input{Text: typed}, NoHit); !slices.Contains(got, meant) {
			t.Errorf("%s: tried %q, want %s", typed, got, meant)
		}
	}
}

func TestSuggestRunsNothingIfNothingLooksMistaken(t *testing.T) {
	for _, text := range []string{
		"getnosuchthing", `/No\w+such/`, "no_such thing", `"no such phrase"`, `/no\w+such/`,
		"-fno-such", "a->b[0]", "f(x, y)", "'x'",
		"x repo:llvm-19 path:lib/Target lang:c++ -is:test case:no", "std::text", "default: break;",
		"(a OR b) NOT c", "def:Foo ref:A::b", "x path:*.td path:/^lib/ path:**/a/*.h", "t &reg", "x  notin:a",
	} {
		if got := tried(Input{Text: text}, NoHit); got != nil {
			t.Errorf("%s: tried %q", text, got)
		}
	}
}

func TestSuggestWidensOnlyARepoThatIsRejected(t *testing.T) {
	if got := tried(Input{Text: "x repo:llvm"}, Rejected); !slices.Equal(got, []string{"x repo:*llvm*"}) {
		t.Errorf("tried %q", got)
	}
}

func TestSuggestChangesOnlyThePunctuationOfLiteralText(t *testing.T) {
	if got := tried(Input{Text: "f(“a”) or b", Literal: true}, NoHit); !slices.Equal(got, []string{`f("a") or b`}) {
		t.Errorf("tried %q", got)
	}
}

func FuzzSuggest(f *testing.F) {
	for _, seed := range []string{"((", "))", "ext:. lang:, -", `f:"a`, "path:{,}{,}", "rg -g", "a ** ()", "r:@"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := tried(Input{Text: text}, Rejected)
		if len(got) > len(corrections) || slices.Contains(got[:min(len(got), 1)], text) {
			t.Errorf("%q: tried %q", text, got)
		}
	})
}
