package router

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/testseed"
)

type tool struct {
	Name        string
	InputSchema jsonschema.Schema
}

func listTools(t tester, router *Router, token string) []tool {
	w := call(router, token, "/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)
	return decode[struct{ Result struct{ Tools []tool } }](t, w).Result.Tools
}

func nextOf(w *httptest.ResponseRecorder) string {
	var page struct{ Next string }
	_ = json.Unmarshal(w.Body.Bytes(), &page) // Other answers have no next page.
	return page.Next
}

// On every route, tool and page, a scoped token must get the same bytes from the whole store as from a store that
// holds only its repos.
func TestScopedTokenSeesAStoreOfItsOwnRepos(t *testing.T) {
	tokens := writeTokens(t, t.TempDir(), map[string]string{"scoped": "open-*", "admin": "*"})
	sample := newStore(t, repos{"a": {}}).router(t, tokens)
	described := describe(t, sample)
	tools := listTools(t, sample, "admin")
	// affected records where the hidden repos changed the response for a token that sees them.
	affected := map[string]bool{}

	testseed.Check(t, func(t *rapid.T) {
		contents := drawRepos(t)
		whole := newStore(t, contents).router(t, tokens)
		isHidden := func(name string, _ map[string]string) bool { return !strings.HasPrefix(name, "open-") }
		maps.DeleteFunc(contents, isHidden)
		own := newStore(t, contents).router(t, tokens)

		compare := func(name, target, body string) (scoped, admin *httptest.ResponseRecorder) {
			scoped = call(whole, "scoped", target, body)
			want := call(own, "scoped", target, body)
			if normalized(scoped) != normalized(want) || scoped.Code == http.StatusInternalServerError {
				t.Fatalf("%s %s\nfrom the whole store: %s\nfrom its own:         %s",
					target, body, normalized(scoped), normalized(want))
			}
			if workCounters.Match(scoped.Body.Bytes()) {
				t.Fatalf("%s shows the work done: %s", target, scoped.Body)
			}
			// A tool is slower to call than a route, and its answer has no cursor to try.
			if !affected[name] || body == "" {
				admin = call(whole, "admin", target, body)
				affected[name] = affected[name] || normalized(admin) != normalized(scoped)
			}
			return scoped, admin
		}
		for range 2 {
			for _, path := range slices.Sorted(maps.Keys(described.Paths)) {
				item := described.Paths[path]
				target := path + "?" + item.Get.draw(t).encode()
				scoped, admin := compare(path, target, "")
				// Another token's cursor is a position, and no more.
				for _, cursor := range []string{nextOf(scoped), nextOf(admin)} {
					if cursor != "" {
						compare("cursors", target+"&cursor="+cursor, "")
					}
				}
			}
			for _, tool := range tools {
				parameters := slices.Sorted(maps.Keys(tool.InputSchema.Properties))
				given := drawArguments(t, parameters, tool.InputSchema.Required)
				compare(tool.Name, "/mcp", toolCall(t, tool.Name, given))
			}
			compare("pages", drawPage(t), "")
		}
	})
	for name, tested := range affected {
		if !tested {
			t.Errorf("%s: the hidden repos never made a difference, so nothing was shown", name)
		}
	}
	if !t.Failed() && len(affected) != len(described.Paths)+len(tools)+len([]string{"cursors", "pages"}) {
		t.Errorf("only these were asked: %v", affected)
	}
}

func TestEveryRouteAndToolNeedsAToken(t *testing.T) {
	router := newStore(t, repos{"a": {}}).router(t, writeTokens(t, t.TempDir(), map[string]string{"admin": "*"}))
	for _, path := range append(slices.Collect(maps.Keys(describe(t, router).Paths)), "/mcp") {
		for _, body := range []string{"", toolCall(t, "list_repos", nil)} {
			w := call(router, "wrong", path, body)
			if w.Code != http.StatusUnauthorized || w.Header().Get("WWW-Authenticate") == "" {
				t.Errorf("%s: got %d %s", path, w.Code, w.Body)
			}
		}
	}
}
