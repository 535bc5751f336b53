package httpapi

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/catalog"
	"github.com/tine-search/tine/router/internal/access"
)

// A fixture is a server over a service that does what the test says. Package router tests the real one.
type fixture struct {
	api.Service
	*Server
	search     func(context.Context, *api.SearchRequest) (*api.Page, error)
	stream     func(context.Context, func(*api.File) error) error
	generation catalog.Generation
	log        bytes.Buffer
	tokens     string
}

func (f *fixture) Search(ctx context.Context, request *api.SearchRequest) (*api.Page, error) {
	return f.search(ctx, request)
}

func (f *fixture) StreamSearch(ctx context.Context, _ *api.SearchRequest, emit func(*api.File) error) (*api.Page, error) {
	return &api.Page{Coverage: api.Coverage{Complete: true, Generation: 1}}, f.stream(ctx, emit)
}

// newFixture turns tokens on if it is given any. Each is named after its one repo, and its secret is "secret-" and that.
func newFixture(t testing.TB, tokens ...string) *fixture {
	f, page := &fixture{generation: catalog.Generation{Number: 1}}, fullPage()
	f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) { return page, nil }
	logger, level := slog.New(slog.NewJSONHandler(&f.log, nil)), slog.LevelDebug
	if len(tokens) > 0 {
		f.tokens, level = filepath.Join(t.TempDir(), "tokens.yaml"), slog.LevelInfo
		f.writeTokens(t, tokens...)
	}
	guard, err := access.New(access.Config{TokenFile: f.tokens, Logger: logger})
	if err != nil {
		t.Fatal(err)
	}
	f.Server = New(Config{
		Service: f, Guard: guard, Registry: prometheus.NewRegistry(), Logger: logger, AccessLevel: level, LocalOnly: len(tokens) == 0,
		Pin:         func(context.Context, api.At) (*catalog.Generation, error) { return &f.generation, nil },
		PageTimeout: 10 * time.Second, StreamTimeout: 5 * time.Minute, SlowQuery: time.Second,
	})
	return f
}

func (f *fixture) writeTokens(t testing.TB, names ...string) {
	content := "tokens:\n"
	for _, name := range names {
		content += fmt.Sprintf("- {name: %q, sha256: %x, repos: [%[1]q]}\n", name, sha256.Sum256([]byte("secret-"+name)))
	}
	if err := os.WriteFile(f.tokens, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// newRequest reads "METHOD TARGET [BODY]".
func newRequest(line string, headers ...string) *http.Request {
	parts := append(strings.SplitN(line, " ", 3), "")
	r := httptest.NewRequest(parts[0], parts[1], strings.NewReader(parts[2]))
	r.Host, r.RemoteAddr = "localhost:7700", "127.0.0.1:50000"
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
	if err != nil || w.Code != status || document.Status != status || document.Type != problem.Type() || !strings.Contains(document.Detail, detail) ||
		w.Header().Get("Content-Type") != problemJSON || document.RequestID != w.Header().Get(api.HeaderRequestID) {
		t.Errorf("got %d %v %.300s, want %d %s with %q", w.Code, w.Header(), w.Body, status, problem, detail)
	}
}

func TestGetAndPostAskTheSame(t *testing.T) {
	f := newFixture(t)
	want := api.SearchRequest{At: api.At{MinGeneration: 1}, Paging: api.Paging{AfterLine: 3, Sort: "path"}, Query: "a;b &%", Literal: true}
	var got api.SearchRequest
	f.search = func(_ context.Context, request *api.SearchRequest) (*api.Page, error) {
		got = *request
		return &api.Page{}, nil
	}
	for _, line := range []string{
		"GET /api/v1/search?q=a;b+%26%25&literal&after_line=3&sort=path&min_generation=1&cursor=&",
		`POST /api/v1/search {"q": "a;b &%", "literal": true, "after_line": 3, "sort": "path", "min_generation": 1}`,
	} {
		got = api.SearchRequest{}
		if w := f.do(line); w.Code != http.StatusOK || got != want {
			t.Errorf("%s: asked %+v and got %s", line, got, w.Body)
		}
	}
}

func TestRefusals(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		line, header string
		status       int
		problem      api.Problem
		detail       string
	}{
		{"GET /api/v1/search?q=x&repo=a", "", 400, api.BadRequest, `unknown parameter "repo"`},
		{"GET /api/v1/search?q=x&filter=a&filter=b", "", 400, api.BadRequest, "filter is given twice"},
		{"GET /api/v1/search?q=x&filter=path:100%", "", 400, api.BadRequest, "not URL-encoded"},
		{"GET /api/v1/search?q", "", 400, api.BadRequest, "q has no value"},
		{"GET /api/v1/search?q=x&limit=ten", "", 400, api.BadRequest, "limit: invalid integer"},
		{"GET /api/v1/search?q=x&sort=size", "", 400, api.BadRequest, "rank, path"},
		{"GET /api/v1/file?repo=a", "", 400, api.BadRequest, "path: required"},
		{`POST /api/v1/search {"query": "x"}`, "", 400, api.BadRequest, "query: unexpected property"},
		{`POST /api/v1/search {"q": `, "", 400, api.BadRequest, "unexpected end"},
		{`POST /api/v1/search`, "", 400, api.BadRequest, "body is required"},
		{`POST /api/v1/search?limit=1 {"q": "x"}`, "", 400, api.BadRequest, "in the body"},
		{`POST /api/v1/search q=x`, "Content-Type: application/x-www-form-urlencoded", 400, api.BadRequest, "must be JSON"},
		{`POST /api/v1/search ` + strings.Repeat("[", MaxBody-1), "", 400, api.BadRequest, "depth"},
		{`POST /api/v1/search ` + strings.Repeat(" ", MaxBody+1), "", 413, api.BodyTooLarge, "256 KiB"},
		{"DELETE /api/v1/search", "", 405, api.MethodNotAllowed, "GET, HEAD, POST"},
		{"GET /api/v1/serach", "Accept: text/html", 404, api.NotFound, "/docs"},
		{"GET /api/v1/search?q=x", "Host: other.example:7700", 403, api.Forbidden, "--allow-host"},
		{`POST /api/v1/search {"q": "x"}`, "Origin: http://other.example", 403, api.Forbidden, "another origin"},
	} {
		wantProblem(t, f.do(c.line, c.header), c.status, c.problem, c.detail)
	}
}

func TestUnforeseenErrorsAreKeptFromScopedCallers(t *testing.T) {
	f := newFixture(t, "open", "*")
	f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) {
		return nil, errors.New("vendor is damaged")
	}
	wantProblem(t, f.do("GET /api/v1/search?q=x", "Authorization: Bearer secret-*"), 500, api.Internal, "vendor is damaged")
	wantProblem(t, f.do("GET /api/v1/search?q=x", "Authorization: Bearer secret-open"), 500, api.Internal, "its log has the cause")
	f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) { panic("vendor is nil") }
	wantProblem(t, f.do("GET /api/v1/search?q=x", "Authorization: Bearer secret-open"), 500, api.Internal, "its log has the cause")
	if log := f.log.String(); strings.Count(log, "vendor is damaged") != 2 || !strings.Contains(log, `"vendor is nil","stack"`) {
		t.Errorf("the log lacks a cause: %s", log)
	}
}

func TestTimeLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.search = func(ctx context.Context, _ *api.SearchRequest) (*api.Page, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		wantProblem(t, f.do("GET /api/v1/search?q=slowly"), 504, api.TimedOut, "10s")
		if log := f.log.String(); !strings.Contains(log, `"slow query"`) || !strings.Contains(log, "q=slowly") {
			t.Errorf("the log is %s", log)
		}

		f.stream = func(ctx context.Context, emit func(*api.File) error) error {
			_ = emit(&api.File{})
			<-ctx.Done()
			return ctx.Err()
		}
		w := f.do("GET /api/v1/search?q=x&stream=true")
		if lines := strings.Split(w.Body.String(), "\n"); len(lines) != 3 || !w.Flushed || !strings.HasPrefix(lines[1], `{"error":`) || !strings.Contains(lines[1], "5m0s") {
			t.Errorf("a lone entry should be sent while the search goes on, and the failure after it: %s", w.Body)
		}
	})
}

func TestRateLimitSaysHowLongToWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, "ci")
		if err := os.WriteFile(f.tokens, fmt.Appendf(nil, "tokens: [{name: ci, sha256: %x, repos: [a], rate: 0.25}]", sha256.Sum256([]byte("x"))), 0o600); err != nil {
			t.Fatal(err)
		}
		f.config.Guard.Reload()
		ask := func() *httptest.ResponseRecorder { return f.do("GET /api/v1/search?q=x", "Authorization: Bearer x") }
		first, second := ask(), ask()
		wantProblem(t, second, 429, api.RateLimited, "0.25 requests a second")
		time.Sleep(4 * time.Second)
		if third := ask(); first.Code != http.StatusOK || second.Header().Get("Retry-After") != "4" || third.Code != http.StatusOK {
			t.Errorf("got %d, then %v, then %d", first.Code, second.Header(), third.Code)
		}
	})
}

func TestStreams(t *testing.T) {
	f := newFixture(t, "open")
	const line, header = "GET /api/v1/search?q=x&stream=true", "Authorization: Bearer secret-open"
	f.stream = func(context.Context, func(*api.File) error) error { return api.Errorf(api.BadQuery, "wrong") }
	wantProblem(t, f.do(line, header), 400, api.BadQuery, "wrong")

	revokeAt, file := -1, &fullPage().Files[0]
	f.stream = func(_ context.Context, emit func(*api.File) error) (err error) {
		for i := 0; i < 500 && err == nil; i++ {
			if i == revokeAt {
				f.writeTokens(t)
				f.config.Guard.Reload()
			}
			err = emit(file)
		}
		return err
	}
	w, entry := f.do(line, header), string(appendFile(nil, file))+"\n"
	if want := strings.Repeat(entry, 500) + `{"done":true,"complete":true,"missing":[],"generation":1}` + "\n"; w.Body.String() != want || w.Header().Get("Content-Type") != ndjson {
		t.Errorf("the stream has %v and ends %s", w.Header(), w.Body.Bytes()[max(w.Body.Len()-200, 0):])
	}
	revokeAt = 200
	if rest, ok := strings.CutPrefix(f.do(line, header).Body.String(), strings.Repeat(entry, 200)); !ok || !strings.HasPrefix(rest, `{"error":{"type":"urn:tine:problem:unauthorized"`) {
		t.Errorf("after its token was revoked the stream went on with %.200s", rest)
	}
}

func TestETags(t *testing.T) {
	f := newFixture(t, "a", "b")
	page, asked := &api.Page{Coverage: api.Coverage{Complete: true, Generation: 1}}, 0
	f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) { asked++; return page, nil }
	const line, asA = "GET /api/v1/search?q=x", "Authorization: Bearer secret-a"
	cached := `If-None-Match: "other", ` + f.do(line, asA).Header().Get("ETag")
	if w := f.do(line, asA, cached); w.Code != http.StatusNotModified || asked != 1 {
		t.Errorf("got %d after %d searches", w.Code, asked)
	}
	wantAnswer := func(why string, w *httptest.ResponseRecorder) {
		if w.Code != http.StatusOK {
			t.Errorf("%s: got %d", why, w.Code)
		}
	}
	wantAnswer("another query", f.do(line+"y", asA, cached))
	wantAnswer("other rights", f.do(line, "Authorization: Bearer secret-b", cached))
	wantProblem(t, f.do(line, cached), 401, api.Unauthorized, "Bearer")
	f.generation.CommittedAt = time.Unix(1, 0)
	wantAnswer("a store made anew", f.do(line, asA, cached))
	f.generation = catalog.Generation{Number: 2}
	wantAnswer("a new generation", f.do(line, asA, cached))
	page.Complete = false
	if tag := f.do(line, asA).Header().Get("ETag"); tag != "" {
		t.Errorf("a partial answer has the tag %s", tag)
	}
}

func TestOnlyLargeAnswersThatTravelAreCompressed(t *testing.T) {
	f := newFixture(t)
	const line, accept, far = "GET /api/v1/search?q=x", "Accept-Encoding: gzip", "Peer: 192.0.2.1:1"
	plain := f.do(line, accept)
	if plain.Header().Get("Content-Encoding") != "" || f.do("GET /healthz", accept, far).Header().Get("Content-Encoding") != "" {
		t.Error("a near client's answer, or a small one, was compressed")
	}
	for _, from := range []string{far, "X-Forwarded-For: 192.0.2.1"} {
		reader, err := gzip.NewReader(f.do(line, accept, from).Body)
		if err != nil {
			t.Fatal(err)
		}
		if body, err := io.ReadAll(reader); err != nil || !bytes.Equal(body, plain.Body.Bytes()) {
			t.Errorf("%s: got %.100s, %v", from, body, err)
		}
	}
}

func TestAccessLogNamesTheTokenAndNotItsSecret(t *testing.T) {
	f := newFixture(t, "ci")
	f.do("GET /api/v1/search?q=a%0Ab", "Authorization: Bearer secret-ci", "X-Request-Id: job-7")
	f.do("GET /api/v1/search?q=x&access_token=secret-ci", "Authorization: Bearer secret-typo", "X-Request-Id: <b>")
	f.do("GET /healthz")
	lines := strings.Split(strings.TrimSpace(f.log.String()), "\n")
	if len(lines) != 2 || strings.Contains(f.log.String(), "secret") ||
		!regexp.MustCompile(`"request_id":"job-7".*"status":200.*"token":"ci","parameters":"q=a%0Ab"`).MatchString(lines[0]) ||
		!regexp.MustCompile(`"request_id":"[0-9a-f]{16}".*"status":401.*"problem":"unauthorized"`).MatchString(lines[1]) {
		t.Errorf("the log is %s", &f.log)
	}
}

func TestMetrics(t *testing.T) {
	f := newFixture(t, "open", "*")
	ages := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "tine_age"}, []string{"repo"})
	f.config.Registry.MustRegister(ages)
	ages.WithLabelValues("open").Set(1)
	ages.WithLabelValues("vendor").Set(1)
	f.do("GET /api/v1/search?q=needle", "Authorization: Bearer secret-open")
	f.do("GET /api/v1/search?q=needle")
	f.do("GET /needle")

	public := f.do("GET /metrics").Body.String()
	for _, want := range []string{
		`tine_http_requests_total{code="200",route="search"} 1`, `tine_http_errors_total{problem="unauthorized",route="search"} 1`,
		`tine_http_requests_total{code="404",route="other"} 1`, `tine_http_request_duration_seconds_bucket{route="search",le="0.0001"}`,
	} {
		if !strings.Contains(public, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	if strings.Contains(public, "needle") || strings.Contains(public, "repo=") {
		t.Errorf("the metrics tell too much: %s", public)
	}
	for secret, want := range map[string]int{"secret-open": 1, "secret-*": 2} {
		if got := strings.Count(f.do("GET /metrics", "Authorization: Bearer "+secret).Body.String(), "repo="); got != want {
			t.Errorf("%s sees %d repos, want %d", secret, got, want)
		}
	}
	wantProblem(t, f.do("GET /metrics", "Authorization: Bearer typo"), 401, api.Unauthorized, "unknown")
	wantProblem(t, f.do("GET /debug/pprof/"), 404, api.NotFound, "")
}

func TestReferencePageStandsAlone(t *testing.T) {
	w := newFixture(t, "ci").do("GET /docs")
	page := w.Body.String()
	if w.Code != http.StatusOK || !strings.Contains(page, "GET /api/v1/hierarchy") || !strings.Contains(page, "generation-gone") {
		t.Fatalf("got %d %.300s", w.Code, page)
	}
	if outside := regexp.MustCompile(`https?:|"//|<script|<link|<img`).FindString(page); outside != "" {
		t.Errorf("the page has %s", outside)
	}
	for _, link := range regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(page, -1) {
		if !strings.Contains(page, `id="`+link[1]+`"`) {
			t.Errorf("nothing has the id %s", link[1])
		}
	}
}

// discard is a ResponseWriter that costs nothing itself.
type discard struct{ header http.Header }

func (d discard) Header() http.Header          { return d.header }
func (discard) WriteHeader(int)                {}
func (discard) Write(data []byte) (int, error) { return len(data), nil }

// BenchmarkFront measures all that the front adds to the engine's time.
func BenchmarkFront(b *testing.B) {
	for _, files := range []int{1, api.DefaultLimit} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			f, page, r := newFixture(b), fullPage(), newRequest("GET /api/v1/search?q=getValueType&limit=50")
			page.Files = page.Files[:files]
			f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) { return page, nil }
			b.ReportAllocs()
			for b.Loop() {
				f.ServeHTTP(discard{http.Header{}}, r)
			}
		})
	}
}
