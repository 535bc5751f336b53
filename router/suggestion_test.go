package router

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestEveryFrontEndSuggestsWhatWasMeant(t *testing.T) {
	router := newStore(t, repos{"llvm-19": {"lib/a.c": "int kept;\n", "notes.txt": "this or that\n"}}).router(t, "")
	for typed, meant := range map[string]string{
		"kept Path:lib": "kept path:lib", "kept language:c": "kept lang:c", "kept f:lib": "kept path:lib",
		"kept file:^lib/": `kept file:/^lib\//`, "kept or gone": "kept OR gone", "“int kept”": `"int kept"`,
		"kept path:*.{c,h}": "kept (path:*.c OR path:*.h)", "kept r:llvm": "kept repo:*llvm*",
		"kept case:true": "kept case:yes",
		// The first has a hit as it is, and the others have none however they are read.
		"this or that": "", "gone": "", "gone Path:lib": "",
	} {
		q := url.QueryEscape(typed)
		for _, route := range []string{"search?q=", "search?stream=true&q=", "count?q="} {
			lines := strings.Split(strings.TrimSpace(call(router, "", api.Prefix+"/"+route+q, "").Body.String()), "\n")
			_, got, _ := strings.Cut(lines[len(lines)-1], `"suggestion":`)
			if (got == "") != (meant == "") || meant != "" && !strings.HasPrefix(got, fmt.Sprintf("%q", meant)) {
				t.Errorf("%s%s: got %s, want %s", route, typed, got, meant)
			}
		}
		for _, tool := range []string{"search", "count"} {
			_, got, _ := strings.Cut(callTool(t, router, tool, arguments{"q": typed}), "Did you mean: ")
			if got, _, _ = strings.Cut(got, "\n"); got != meant {
				t.Errorf("the tool %s, for %s: got %s, want %s", tool, typed, got, meant)
			}
		}
		if page := call(router, "", "/?q="+q, "").Body.String(); strings.Contains(page, "Did you mean") != (meant != "") {
			t.Errorf("the page for %s is %s", typed, page)
		}
	}
}

func TestASuggestionRevealsNoHiddenRepo(t *testing.T) {
	tokens := writeTokens(t, t.TempDir(), map[string]string{"all": "*", "some": "open"})
	router := newStore(t, repos{"open": {"lib/a.c": "int kept;\n"}, "nda": {"lib/a.c": "int secret;\n"}}).router(t, tokens)
	for token, want := range map[string]string{"all": "secret path:lib", "some": ""} {
		if got := decode[api.Page](t, call(router, token, api.Prefix+"/search?q=secret+f:lib", "")).Suggestion; got != want {
			t.Errorf("the token %s got %q, want %q", token, got, want)
		}
	}
}

func TestToolsOutlineAndTakeNulls(t *testing.T) {
	router := newStore(t, repos{"r": {"a.c": "int add(int a,\n        int b) {\n  return a + b;\n}\n"}}).router(t, "")
	for _, c := range []struct {
		tool  string
		given arguments
		want  string
	}{
		{"list_repos", nil, "r: 1 files"},
		{"search", nil, "error: "},
		{"search", arguments{"q": "add", "cursor": nil, "limit": nil}, "a.c [r]"},
		{"definition", arguments{"symbol": "add"}, "1: int add(int a, int b)"},
		{"outline", arguments{"repo": "r", "path": "a.c"}, "1: add  int add(int a, int b)  «function definition, lines 1-4»"},
	} {
		if got := callTool(t, router, c.tool, c.given); !strings.Contains(got, c.want) {
			t.Errorf("%s %v: got %q, want %q", c.tool, c.given, got, c.want)
		}
	}
}
