package router

import (
	"net/http"
	"testing"

	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// validateHistory checks the answers that need a repo from git, and returns the routes that gave them.
func (d *description) validateHistory(t *testing.T) (answered map[string]bool) {
	dir := sourcetest.Bare(t, "r")
	first := sourcetest.Commit(t, dir, "main", "", map[string]string{"a.c": "int a;\n", "empty": ""})
	files := map[string]string{"a.c": "int a;\nint b; // \xe9\n", "empty": ""}
	second := sourcetest.Commit(t, dir, "main", first, files)
	unchanged := sourcetest.Commit(t, dir, "main", second, files)
	s := newStore(t, repos{"plain": {"a.c": "int a;\n"}})
	cache := t.TempDir()
	tree, err := source.Open(t.Context(), dir, source.Options{History: true, CacheDir: cache})
	check(t, err)
	registry, err := history.NewRegistry(cache, s.String())
	check(t, err)
	check(t, registry.Update(t.Context(), &catalog.Generation{}, []*source.Tree{tree}, nil))
	_, err = ingest.Run(t.Context(), s.Store, s.files, ingest.Change{Put: []*source.Tree{tree}})
	check(t, err)
	check(t, tree.Close())
	config := s.config(t)
	config.History = history.NewService(history.Config{Registry: registry})
	router, err := Start(t.Context(), config)
	check(t, err)
	defer router.Close()

	answered = map[string]bool{}
	for route, queries := range map[string][]string{
		"/api/v1/log":    {"repo=r&limit=1", "repo=r&symbol=b", "repo=r&notin=r"},
		"/api/v1/blame":  {"repo=r&path=a.c&base=r", "repo=r&path=a.c&from=9", "repo=r&path=empty"},
		"/api/v1/commit": {"commit=" + first, "commit=" + second, "commit=" + unchanged + "&filter=repo:plain"},
		"/api/v1/patch":  {"commit=" + second, "commit=" + unchanged},
	} {
		for _, query := range queries {
			got := call(router, "", route+"?"+query, "")
			d.validate(t, route, got)
			// History can be turned on or off without a new generation.
			if got.Code != http.StatusOK || got.Header().Get("Etag") != "" {
				t.Errorf("%s?%s: %d %v %s", route, query, got.Code, got.Header(), got.Body)
			}
		}
		answered[route] = true
	}
	return answered
}
