package httpapi

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tine-search/tine/internal/api"
)

func TestGetAndPostAreEquivalent(t *testing.T) {
	f := newFixture(t)
	want := api.SearchRequest{
		At: api.At{MinGeneration: 1}, Paging: api.Paging{AfterLine: 3, Sort: "path"}, Query: "a;b &%", Literal: true,
	}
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

func TestBadRequests(t *testing.T) {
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
		{
			`POST /api/v1/search q=x`, "Content-Type: application/x-www-form-urlencoded",
			400, api.BadRequest, "must be JSON",
		},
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

func TestInternalErrorsAreHiddenFromScopedCallers(t *testing.T) {
	f := newFixture(t, "open", "*")
	f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) {
		return nil, errors.New("vendor is damaged")
	}
	searchAs := func(token string) *httptest.ResponseRecorder {
		return f.do("GET /api/v1/search?q=x", "Authorization: Bearer secret-"+token)
	}
	wantProblem(t, searchAs("*"), 500, api.Internal, "vendor is damaged")
	wantProblem(t, searchAs("open"), 500, api.Internal, "its log has the cause")
	f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) { panic("vendor is nil") }
	wantProblem(t, searchAs("open"), 500, api.Internal, "its log has the cause")
	log := f.log.String()
	if strings.Count(log, "vendor is damaged") != 2 || !strings.Contains(log, `"vendor is nil","stack"`) {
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
		lines := strings.Split(w.Body.String(), "\n")
		if len(lines) != 3 || !w.Flushed ||
			!strings.HasPrefix(lines[1], `{"error":`) || !strings.Contains(lines[1], "5m0s") {
			t.Errorf("a lone entry should be sent while the search goes on, and the failure after it: %s", w.Body)
		}
	})
}

func TestRateLimitSaysHowLongToWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, "ci")
		tokens := fmt.Appendf(nil, "tokens: [{name: ci, sha256: %x, repos: [a], rate: 0.25}]", sha256.Sum256([]byte("x")))
		if err := os.WriteFile(f.tokens, tokens, 0o600); err != nil {
			t.Fatal(err)
		}
		f.config.Guard.Reload()
		call := func() *httptest.ResponseRecorder { return f.do("GET /api/v1/search?q=x", "Authorization: Bearer x") }
		first := call()
		second := call()
		wantProblem(t, second, 429, api.RateLimited, "0.25 requests a second")
		time.Sleep(4 * time.Second)
		third := call()
		if first.Code != http.StatusOK || second.Header().Get("Retry-After") != "4" || third.Code != http.StatusOK {
			t.Errorf("got %d, then %v, then %d", first.Code, second.Header(), third.Code)
		}
	})
}

func TestOnlyLargeRemoteResponsesAreCompressed(t *testing.T) {
	f := newFixture(t)
	const (
		line   = "GET /api/v1/search?q=x"
		accept = "Accept-Encoding: gzip"
		remote = "Peer: 192.0.2.1:1"
	)
	plain := f.do(line, accept)
	small := f.do("GET /healthz", accept, remote)
	if plain.Header().Get("Content-Encoding") != "" || small.Header().Get("Content-Encoding") != "" {
		t.Error("a near client's answer, or a small one, was compressed")
	}
	for _, from := range []string{remote, "X-Forwarded-For: 192.0.2.1"} {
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
	accepted := regexp.MustCompile(`"request_id":"job-7".*"status":200.*"token":"ci","parameters":"q=a%0Ab"`)
	rejected := regexp.MustCompile(`"request_id":"[0-9a-f]{16}".*"status":401.*"problem":"unauthorized"`)
	if len(lines) != 2 || strings.Contains(f.log.String(), "secret") ||
		!accepted.MatchString(lines[0]) || !rejected.MatchString(lines[1]) {
		t.Errorf("the log is %s", &f.log)
	}
}

// discard is a ResponseWriter that costs nothing itself.
type discard struct{ header http.Header }

func (d discard) Header() http.Header          { return d.header }
func (discard) WriteHeader(int)                {}
func (discard) Write(data []byte) (int, error) { return len(data), nil }

// BenchmarkServer measures what the HTTP server adds to the engine's time.
func BenchmarkServer(b *testing.B) {
	for _, files := range []int{1, api.DefaultLimit} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			f := newFixture(b)
			page := fullPage()
			r := newRequest("GET /api/v1/search?q=getValueType&limit=50")
			page.Files = page.Files[:files]
			f.search = func(context.Context, *api.SearchRequest) (*api.Page, error) { return page, nil }
			b.ReportAllocs()
			for b.Loop() {
				f.ServeHTTP(discard{http.Header{}}, r)
			}
		})
	}
}
