package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/txtar"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/textfile"
	"github.com/tine-search/tine/router"
	"github.com/tine-search/tine/shard"
)

type (
	tree   = indexertest.Tree
	repos  = indexertest.Repos
	object = map[string]any
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shapes returns the small project that most tests use.
func shapes(t *testing.T) tree {
	archive, err := txtar.ParseFile("testdata/shapes.txtar")
	must(t, err)
	files := tree{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

// edited returns a tree with some texts of one file replaced. They come in pairs, and each must be there.
func edited(t *testing.T, files tree, path string, pairs ...string) tree {
	t.Helper()
	files = maps.Clone(files)
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(files[path], pair[0]) {
			t.Fatalf("%s lacks %q", path, pair[0])
		}
		files[path] = strings.Replace(files[path], pair[0], pair[1], 1)
	}
	return files
}

// A tine is a real router and shard on loopback.
type tine struct {
	url   string
	front *router.Router
	peers membership.Peers
	store *indexertest.Fixture
	// intercept, if set, sees each request first, and reports whether it has answered.
	intercept atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func startTine(t *testing.T, indexed repos) *tine {
	s := &tine{store: indexertest.New(t)}
	s.store.Index(indexed)
	node, err := shard.Start(t.Context(), shard.Config{Store: s.store.Store, Files: s.store.Files})
	must(t, err)
	t.Cleanup(node.Close)
	s.peers = membership.SingleNode(node)
	front, err := router.Start(t.Context(), router.Config{Store: s.store.Store, Peers: s.peers})
	must(t, err)
	s.front = front
	t.Cleanup(front.Close)
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	s.url = listener.URL
	return s
}

func (s *tine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if intercept := s.intercept.Load(); intercept == nil || !(*intercept)(w, r) {
		s.front.ServeHTTP(w, r)
	}
}

// checkOut writes a tree to a directory, without the folder gen, which only a build would make.
func checkOut(t *testing.T, dir string, files tree) string {
	for path, content := range files {
		if !strings.HasPrefix(path, "gen/") {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
			must(t, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o600))
		}
	}
	return dir
}

// A session is an editor with a server.
type session struct {
	t      *testing.T
	dir    string
	config Config
	isUTF8 bool
	conn   jsonrpc2.Conn
	ended  func() error
	// texts has the buffers by absolute path.
	texts map[string]string

	mu    sync.Mutex
	shown []string
}

// edit indexes one tree as the repo main, and starts an editor on a checkout of another.
func edit(t *testing.T, indexed, onDisk tree) *session {
	return startTine(t, repos{"main": indexed}).session(t, checkOut(t, t.TempDir(), onDisk)).start()
}

func (s *tine) session(t *testing.T, dir string) *session {
	connected, err := client.New(client.Config{Server: s.url})
	must(t, err)
	t.Cleanup(connected.Close)
	return &session{t: t, dir: dir, texts: map[string]string{}, config: Config{
		Connect:  func() (*client.Client, error) { return connected, nil },
		CacheDir: t.TempDir(), Limit: DefaultLimit, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		ConnectTimeout: time.Hour, CompareTimeout: time.Hour,
	}}
}

// connect starts the server, and does not initialize it.
func (e *session) connect() *session {
	near, far := net.Pipe()
	ended := make(chan error, 1)
	go func() { ended <- Serve(context.Background(), e.config, far, far) }()
	e.ended = sync.OnceValue(func() error { return <-ended })
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(near))
	e.conn.Go(context.Background(), func(_ context.Context, message *jsonrpc2.Request) (any, error) {
		var params struct{ Message string }
		if message.Method() == protocol.MethodWindowShowMessage && json.Unmarshal(message.Params(), &params) == nil {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.shown = append(e.shown, params.Message)
		}
		return nil, nil
	})
	e.t.Cleanup(func() {
		_ = near.Close()
		_ = e.ended()
	})
	return e
}

func (e *session) start() *session {
	encodings := []string{"utf-16"}
	if e.isUTF8 {
		encodings = append(encodings, "utf-8")
	}
	result := ask[struct {
		Capabilities struct{ PositionEncoding string }
	}](e.connect(), "initialize", object{
		"processId": nil, "rootUri": uri.File(e.dir), "capabilities": object{
			"general": object{"positionEncodings": encodings},
			"textDocument": object{
				"hover":          object{"contentFormat": []string{"markdown"}},
				"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true},
			},
		},
	})
	if got := result.Capabilities.PositionEncoding; got != encodings[len(encodings)-1] {
		e.t.Fatalf("the server chose %s of %v", got, encodings)
	}
	return e
}

// try sends a request. It uses encoding/json, so that the server's library does not check itself.
func (e *session) try(method string, params, result any) error {
	raw, err := json.Marshal(params)
	must(e.t, err)
	var answer jsonrpc2.RawMessage
	if _, err := e.conn.Call(e.t.Context(), method, jsonrpc2.RawMessage(raw), &answer); err != nil {
		return err
	}
	if result == nil || len(answer) == 0 {
		return nil
	}
	return json.Unmarshal(answer, result)
}

func ask[Result any](e *session, method string, params any) (result Result) {
	e.t.Helper()
	must(e.t, e.try(method, params, &result))
	return result
}

func (e *session) expectError(method string, params any, code jsonrpc2.Code, text string) {
	e.t.Helper()
	err := e.try(method, params, nil)
	got, _ := errors.AsType[*jsonrpc2.Error](err)
	if got == nil || got.Code != code || !strings.Contains(got.Message, text) {
		e.t.Errorf("%s gave %#v, want the code %d and %q", method, err, code, text)
	}
}

func (e *session) notify(method string, params any) {
	raw, err := json.Marshal(params)
	must(e.t, err)
	must(e.t, e.conn.Notify(e.t.Context(), method, jsonrpc2.RawMessage(raw)))
}

func (e *session) expectShown(text string) {
	e.t.Helper()
	e.mu.Lock()
	defer e.mu.Unlock()
	if !strings.Contains(strings.Join(e.shown, "\n"), text) {
		e.t.Errorf("the user saw %q, and not %q", e.shown, text)
	}
}

func (e *session) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.dir, path)
}

func (e *session) text(path string) string {
	e.t.Helper()
	if text, isOpen := e.texts[e.absolute(path)]; isOpen {
		return text
	}
	content, err := textfile.Read(e.absolute(path))
	must(e.t, err)
	return string(content)
}

func (e *session) open(path string) { e.openText(path, e.text(path)) }

func (e *session) openText(path, text string) {
	e.texts[e.absolute(path)] = text
	e.notify("textDocument/didOpen", object{"textDocument": object{
		"uri": uri.File(e.absolute(path)), "languageId": "cpp", "version": 1, "text": text,
	}})
}

// replace opens a file if need be, and sends an incremental change.
func (e *session) replace(path, old, with string) {
	e.t.Helper()
	if _, isOpen := e.texts[e.absolute(path)]; !isOpen {
		e.open(path)
	}
	changed := protocol.Range{Start: e.position(path, "^"+old), End: e.position(path, old+"^")}
	e.texts[e.absolute(path)] = strings.Replace(e.text(path), old, with, 1)
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": uri.File(e.absolute(path)), "version": 2},
		"contentChanges": []object{{"range": changed, "text": with}},
	})
}

// position finds a text in which ^ marks the cursor.
func (e *session) position(path, marked string) protocol.Position {
	e.t.Helper()
	text := e.text(path)
	start := strings.Index(text, strings.Replace(marked, "^", "", 1))
	if start < 0 {
		e.t.Fatalf("%s lacks %q", path, marked)
	}
	lines := strings.Split(text[:start+strings.Index(marked, "^")], "\n")
	last := lines[len(lines)-1]
	units := len(utf16.Encode([]rune(last)))
	if e.isUTF8 {
		units = len(last)
	}
	return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(units)}
}

func (e *session) at(path, marked string) object {
	e.t.Helper()
	return object{
		"textDocument": object{"uri": uri.File(e.absolute(path))}, "position": e.position(path, marked),
		"context": object{"includeDeclaration": true},
	}
}
