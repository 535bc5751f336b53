package router

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/front/httpapi"
	"github.com/tine-search/tine/shard"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatal(args ...any)
	Fatalf(format string, args ...any)
	Cleanup(func())
	Context() context.Context
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempDir(t tester) string {
	dir, err := os.MkdirTemp("", "tine-router")
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// repos are contents by repo and path.
type repos map[string]map[string]string

var twoRepos = repos{"open": {"a.c": "int shared;\n"}, "vendor": {"a.c": "int shared;\n"}}

type testStore struct {
	store.Store
	files store.Files
}

func newStore(t tester, contents repos) *testStore {
	s, err := store.Open(tempDir(t))
	check(t, err)
	files, _ := store.InPlace(s)
	created := &testStore{s, files}
	created.commit(t, contents)
	return created
}

func (s *testStore) commit(t tester, contents repos, remove ...string) uint64 {
	change := ingest.Change{Remove: remove, Slices: 2, ChunkSize: 256}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		change.Put = append(change.Put, source.Memory(name, contents[name]))
	}
	summary, err := ingest.Run(t.Context(), s.Store, s.files, change)
	check(t, err)
	return summary.Generation
}

// config starts a shard for one router.
func (s *testStore) config(t tester) Config {
	node, err := shard.Start(t.Context(), shard.Config{Store: s.Store, Files: s.files})
	check(t, err)
	t.Cleanup(node.Close)
	return Config{Store: s.Store, Peers: membership.SingleNode(node)}
}

// router returns one that is called directly. Its token file may be empty.
func (s *testStore) router(t tester, tokenFile string) *Router {
	guard, err := access.New(access.Config{TokenFile: tokenFile})
	check(t, err)
	router, err := start(t.Context(), s.config(t), httpapi.Config{Guard: guard})
	check(t, err)
	t.Cleanup(router.Close)
	return router
}

// listen serves the store on loopback until the test ends.
func (s *testStore) listen(t *testing.T, front Front) *Listener {
	listener := bind(t, front)
	s.serve(t, listener)
	return listener
}

func bind(t *testing.T, front Front) *Listener {
	front.Listen = "127.0.0.1:0"
	listener, err := Listen(front, slog.New(slog.DiscardHandler))
	check(t, err)
	return listener
}

func (s *testStore) serve(t *testing.T, listener *Listener) {
	config := s.config(t)
	ended := make(chan error)
	go func() { ended <- listener.Serve(t.Context(), config) }()
	t.Cleanup(func() { check(t, <-ended) })
}

// writeTokens writes a file in which each token's secret is its name.
func writeTokens(t tester, dir string, patterns map[string]string) string {
	var entries []string
	for name, pattern := range patterns {
		hash := sha256.Sum256([]byte(name))
		entries = append(entries, fmt.Sprintf("{name: %s, sha256: %x, repos: [%q]}", name, hash, pattern))
	}
	path := filepath.Join(dir, "tokens.yaml")
	check(t, os.WriteFile(path, []byte("tokens: ["+strings.Join(entries, ", ")+"]"), 0o600))
	return path
}

// call gets a target, or posts a body to it.
func call(handler http.Handler, token, target, body string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, target, strings.NewReader(body))
	if body != "" {
		r.Method = http.MethodPost
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("Accept", "application/json, text/event-stream")
	}
	r.Header.Set("Authorization", "Bearer "+token)
	r.Header.Set("X-Request-Id", "test")
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	return w
}

func decode[T any](t tester, w *httptest.ResponseRecorder) *T {
	t.Helper()
	value := new(T)
	if err := json.Unmarshal(w.Body.Bytes(), value); err != nil || w.Code != http.StatusOK {
		t.Fatalf("got %d %s: %v", w.Code, w.Body, err)
	}
	return value
}

type arguments map[string]any

func toolCall(t tester, name string, given arguments) string {
	params := arguments{"name": name, "arguments": given}
	body, err := json.Marshal(arguments{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
	check(t, err)
	return string(body)
}

// fetch gets a URL over the network.
func fetch(t *testing.T, client *http.Client, url string, header http.Header) (status int, body string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	check(t, err)
	r.Header = header
	r.Host = header.Get("Host")
	response, err := client.Do(r)
	check(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, string(content)
}

var (
	timings = regexp.MustCompile(
		`"took_ms":[-+.e0-9]+|"indexed_at":"[^"]+"|indexed \d{4}-\d\d-\d\d|<time.*?</time>|[.0-9]+ ms`)
	workCounters = regexp.MustCompile(`"(candidates|bytes_read|lists_read)":[1-9]\d*`)
)

// normalized returns a response without the parts that differ from run to run.
func normalized(w *httptest.ResponseRecorder) string {
	return fmt.Sprintln(w.Code, workCounters.ReplaceAllString(timings.ReplaceAllString(w.Body.String(), "_"), `"$1":0`))
}
