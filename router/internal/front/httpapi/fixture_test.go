package httpapi

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/access"
)

// A fixture is a server over a service that does what the test says. Package router tests the real one.
type fixture struct {
	api.Service
	*Server
	search     func(context.Context, *api.SearchRequest) (*api.Page, error)
	stream     func(context.Context, func(*api.File) error) error
	longWork   func(context.Context) error
	generation catalog.Generation
	log        bytes.Buffer
	tokens     string
}

func (f *fixture) Search(ctx context.Context, request *api.SearchRequest) (*api.Page, error) {
	return f.search(ctx, request)
}

func (f *fixture) StreamSearch(
	ctx context.Context, _ *api.SearchRequest, emit func(*api.File) error,
) (*api.Page, error) {
	return &api.Page{Coverage: api.Coverage{Complete: true, Generation: 1}}, f.stream(ctx, emit)
}

// newFixture requires tokens if it is given any. The token NAME sees the repo NAME, and its secret is "secret-NAME".
func newFixture(t testing.TB, tokens ...string) *fixture {
	f := &fixture{generation: catalog.Generation{Number: 1}}
	page := fullPage()
	f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) { return page, nil }
	logger := slog.New(slog.NewJSONHandler(&f.log, nil))
	level := slog.LevelDebug
	if len(tokens) > 0 {
		f.tokens = filepath.Join(t.TempDir(), "tokens.yaml")
		level = slog.LevelInfo
		f.writeTokens(t, tokens...)
	}
	guard, err := access.New(access.Config{TokenFile: f.tokens, Logger: logger})
	if err != nil {
		t.Fatal(err)
	}
	f.Server = New(Config{
		Service: f, Guard: guard, Registry: prometheus.NewRegistry(),
		Logger: logger, AccessLevel: level, LocalOnly: len(tokens) == 0,
		Pin:         func(context.Context, api.At) (*catalog.Generation, error) { return &f.generation, nil },
		PageTimeout: 10 * time.Second, StreamTimeout: 5 * time.Minute, SlowQuery: time.Second,
	})
	return f
}

func (f *fixture) writeTokens(t testing.TB, names ...string) {
	content := "tokens:\n"
	for _, name := range names {
		hash := sha256.Sum256([]byte("secret-" + name))
		content += fmt.Sprintf("- {name: %q, sha256: %x, repos: [%[1]q]}\n", name, hash)
	}
	if err := os.WriteFile(f.tokens, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// newRequest reads "METHOD TARGET [BODY]".
func newRequest(line string, headers ...string) *http.Request {
	parts := append(strings.SplitN(line, " ", 3), "")
	r := httptest.NewRequest(parts[0], parts[1], strings.NewReader(parts[2]))
	r.Host = "localhost:7700"
	r.RemoteAddr = "127.0.0.1:50000"
	for _, header := range headers {
		switch name, value, _ := strings.Cut(header, ": "); name {
		case "Host":
			r.Host = value
		case "Peer":
			r.RemoteAddr = value
		default:
			r.Header.Set(name, value)
		}
	}
	return r
}

func (f *fixture) do(line string, headers ...string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	f.ServeHTTP(w, newRequest(line, headers...))
	return w
}

func wantProblem(t *testing.T, w *httptest.ResponseRecorder, status int, problem api.Problem, detail string) {
	t.Helper()
	var document api.ProblemDocument
	err := json.Unmarshal(w.Body.Bytes(), &document)
	headersMatch := w.Code == status && w.Header().Get("Content-Type") == problemJSON &&
		w.Header().Get(api.HeaderRequestID) == document.RequestID
	bodyMatches := document.Status == status && document.Type == problem.Type() &&
		strings.Contains(document.Detail, detail)
	if err != nil || !headersMatch || !bodyMatches {
		t.Errorf("got %d %v %.300s, want %d %s with %q", w.Code, w.Header(), w.Body, status, problem, detail)
	}
}

func fullPage() *api.Page {
	page := &api.Page{Query: "getValueType", Coverage: api.Coverage{Complete: true, Generation: 1}}
	for i := range api.DefaultLimit {
		file := api.File{
			FilePath: api.NewFilePath(fmt.Sprintf("lib/Target/File%d.cpp", i)),
			Repos:    []string{"debian-14", "llvm-14"},
			Language: "C++",
		}
		for line := range api.DefaultLines {
			file.Lines = append(file.Lines, api.Line{
				Line:   100 * line,
				Text:   `    if (Operand.getValueType() != Wanted) return fail("type");`,
				Ranges: [][2]int{{16, 28}},
				In:     "Lowering::lower",
			})
		}
		page.Files = append(page.Files, file)
	}
	return page
}
