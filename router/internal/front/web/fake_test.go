package web_test

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/front/httpapi"
	"github.com/tine-search/tine/router/internal/front/web"
)

// fakeService gives answers that are hard to get from real source: a failure, an incomplete page, markup in any text.
// The callers of a name come in two pages, and asking for those of a location fails.
type fakeService struct{ api.Service }

func fakeFunction(name string, line int, repos ...string) api.Symbol {
	return api.Symbol{
		Name: name, Kind: "function", Role: "definition", Language: "C++", FilePath: api.NewFilePath("a.cpp"),
		Line: line, Column: 5, Repos: repos, Confidence: api.Resolved,
	}
}

func (fakeService) Calls(_ context.Context, request *api.CallsRequest) (*api.Calls, error) {
	if request.Path != "" {
		return nil, api.Errorf(api.Overloaded, "too busy")
	}
	caller := func(name string, line int, repos ...string) api.Call {
		site := api.Site{FilePath: api.NewFilePath("a.cpp"), Line: line + 1, Column: 3}
		return api.Call{Symbol: fakeFunction(name, line, repos...), Sites: []api.Site{site}}
	}
	calls := &api.Calls{Subjects: []api.Symbol{fakeFunction("f", 1, "v1", "v2")}}
	if request.Cursor != "" {
		calls.Symbols = []api.Call{caller("last", 30, "v1", "v2")}
		calls.Missing = []int{3}
		return calls, nil
	}
	guess := caller("odd", 20, "v1")
	guess.Confidence = api.ByName
	guess.Reason = markup
	calls.Symbols = []api.Call{caller("moved", 10, "v1"), caller("moved", 12, "v2"), guess}
	calls.Next = "second"
	calls.Complete = true
	return calls, nil
}

func (fakeService) Definition(_ context.Context, request *api.DefinitionRequest) (*api.Symbols, error) {
	definition := fakeFunction("f", 1, "v1")
	definition.Text = "int f(int a,"
	definition.Signature = "int f(int a, vector<img> b)"
	declaration := definition
	declaration.Role = "declaration"
	if request.Doc {
		declaration.Doc = markup
	}
	return &api.Symbols{Symbols: []api.Symbol{definition, declaration}}, nil
}

func serveFake(t *testing.T) *server { return serveService(t, fakeService{}) }

func serveService(t *testing.T, service api.Service) *server {
	logger := slog.New(slog.DiscardHandler)
	guard, err := access.New(access.Config{Logger: logger})
	check(t, err)
	running := httptest.NewServer(httpapi.New(httpapi.Config{
		Service: service, Pages: web.New(service, guard), Guard: guard,
		Registry: prometheus.NewRegistry(), Logger: logger, PageTimeout: time.Hour,
	}))
	t.Cleanup(running.Close)
	return &server{t: t, url: running.URL, client: running.Client()}
}

func TestCallersMergeForksAndComeInPages(t *testing.T) {
	s := serveFake(t)
	first := s.get("/calls?name=f")
	equal(t, "the callers", first.texts(".graph code"), "moved|odd")
	equal(t, "the forks of the caller that some lack", first.texts(".graph .forks"), "v1")
	equal(t, "the sites", first.texts(".graph .end a"), "a.cpp:13|a.cpp:21")
	equal(t, "the guess", first.texts(".guess"), "guess: "+markup)
	equal(t, "the next level", first.all("a.expand")[0].attribute("href"),
		"/calls?at=12:5&direction=in&path=a.cpp&repo=v2")

	second := s.follow(s.get("/calls?name=f&part=level"), "a.more", "")
	equal(t, "the next page", second.texts(".graph code"), "last")
	equal(t, "its banner", second.texts(".banner strong"), "This answer is incomplete.")
	equal(t, "the warnings in its fragment", len(s.get(second.address()+"&part=level").all("li.bad")), 1)
}

func TestHoverCardKeepsSignatureAndCommentAsText(t *testing.T) {
	card := serveFake(t).get("/code/v1/a.cpp?at=9:1&part=peek")
	equal(t, "the signature", card.texts("code"), "f|int f(int a, vector<img> b)")
	equal(t, "the comment of the declaration", card.texts(".doc"), markup)
	equal(t, "elements from the source", len(card.all("img"))+len(card.all("script")), 0)
}
