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
	return decode[struct{ Result struct{ Tools []tool } }](t, call(router, token, "/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)).Result.Tools
}

func nextOf(w *httptest.ResponseRecorder) string {
	var page struct{ Next string }
	_ = json.Unmarshal(w.Body.Bytes(), &page) // Other answers have no next page.
	return page.Next
}

// A scoped token must get from the whole store what a store of only its repos gives: byte for byte, on every route, tool and page.
func TestScopedTokenSeesAStoreOfItsOwnRepos(t *testing.T) {
	tokens := writeTokens(t, t.TempDir(), map[string]string{"scoped": "open-*", "admin": "*"})
	sample := newStore(t, repos{"a": {}}).router(t, tokens)
	described := describe(t, sample)
	tools := listTools(t, sample, "admin")
	// atStake notes where the hidden repos did change the answer of a token that sees them.
	atStake := map[string]bool{}

	testseed.Check(t, func(t *rapid.T) {
		contents := drawRepos(t)
		whole := newStore(t, contents).router(t, tokens)
		maps.DeleteFunc(contents, func(name string, _ map[string]string) bool { return !strings.HasPrefix(name, "open-") })
		own := newStore(t, contents).router(t, tokens)

		compare := func(name, target, body string) (scoped, admin *httptest.ResponseRecorder) {
			scoped = call(whole, "scoped", target, body)
			if want := call(own, "scoped", target, body); steady(scoped) != steady(want) || scoped.Code == http.StatusInternalServerError {
				t.Fatalf("%s %s\nfrom the whole store: %s\nfrom its own:         %s", target, body, steady(scoped), steady(want))
			}
			if work.Match(scoped.Body.Bytes()) {
				t.Fatalf("%s shows the work done: %s", target, scoped.Body)
			}
			// A tool is slower to call than a route, and its answer has no cursor to try.
			if !atStake[name] || body == "" {
				admin = call(whole, "admin", target, body)
				atStake[name] = atStake[name] || steady(admin) != steady(scoped)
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
				given := drawArguments(t, slices.Sorted(maps.Keys(tool.InputSchema.Properties)), tool.InputSchema.Required)
				compare(tool.Name, "/mcp", toolCall(t, tool.Name, given))
			}
			compare("pages", drawPage(t), "")
		}
	})
	for name, tested := range atStake {
		if !tested {
			t.Errorf("%s: the hidden repos never made a difference, so nothing was shown", name)
		}
	}
	if !t.Failed() && len(atStake) != len(described.Paths)+len(tools)+len([]string{"cursors", "pages"}) {
		t.Errorf("only these were asked: %v", atStake)
	}
}

func TestEveryRouteAndToolNeedsAToken(t *testing.T) {
	router := newStore(t, repos{"a": {}}).router(t, writeTokens(t, t.TempDir(), map[string]string{"admin": "*"}))
	for _, path := range append(slices.Collect(maps.Keys(describe(t, router).Paths)), "/mcp") {
		for _, body := range []string{"", toolCall(t, "list_repos", nil)} {
			if w := call(router, "wrong", path, body); w.Code != http.StatusUnauthorized || w.Header().Get("WWW-Authenticate") == "" {
				t.Errorf("%s: got %d %s", path, w.Code, w.Body)
			}
		}
	}
}
