// Package web serves the pages of the code browser, from an api.Service. New lists the pages. Each has a handler that
// fills a struct, and a template of the same name under templates. A page that starts with a form has two: see
// keepForm. An error or an empty result is a notice, and a section that may be slow is a part.
package web

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/front/httpapi"
	"github.com/tine-search/tine/router/internal/front/web/highlight"
)

const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type server struct {
	service     api.Service
	guard       *access.Guard
	highlighter highlight.Highlighter
	guides      *lru.Cache[string, *guide]
}

// New returns the pages, for httpapi.Config.Pages.
func New(service api.Service, guard *access.Guard) http.Handler {
	s := &server{service: service, guard: guard, guides: lru.New[string, *guide](cachedGuides)}
	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(*pageRequest) error{
		"GET /{$}":                   s.search,
		"GET /suggest":               s.suggest,
		"GET /code/{repo}/{path...}": s.code,
		"GET /raw/{repo}/{path...}":  s.raw,
		"GET /symbol":                s.symbol,
		"GET /calls":                 s.calls,
		"GET /includes":              s.includes,
		"GET /resolution":            s.resolution,
		"GET /compare":               s.compare,
		"GET /diff":                  s.diff,
		"GET /record":                s.record,
		"GET /diagnostic":            s.diagnostic,
		"GET /forks":                 s.forks,
		"GET /fork":                  s.fork,
		"GET /changes":               s.changes,
		"GET /patch":                 s.presence,
		"POST /patch":                s.presence,
		"GET /port":                  s.port,
		"GET /rebase":                s.rebase,
		"GET /log":                   s.log,
		"GET /blame":                 s.blame,
		"GET /commit":                s.commit,
		"GET /cluster":               s.cluster,
		"GET /skipped":               s.skipped,
		"/":                          pageNotFound,
	} {
		mux.Handle(pattern, s.page(requireAuth(serve)))
	}
	mux.Handle("GET /signin", s.page(s.signInForm))
	mux.Handle("POST /signin", s.page(s.signIn))
	mux.Handle("POST /signout", s.page(s.signOut))
	mux.HandleFunc("GET /static/{version}/{name}", serveAsset)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		// A link to a code host must not tell it what was searched for.
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", access.CacheControl(r))
		mux.ServeHTTP(w, r)
	})
}

// A pageRequest asks for a page or, with the parameter "part", for a fragment that a script inserts into one.
type pageRequest struct {
	*http.Request
	w      http.ResponseWriter
	params url.Values
	// layout holds the data of the header, which an error page has too.
	layout layout
	// apiRequest is the API request that is logged.
	apiRequest api.Request
	// forks and gitRepos are set once the repos have been listed.
	forks    []string
	gitRepos map[string]bool

	form      *pageForm
	isStarted bool
	// steps are offered beside any error, and narrower ones beside a timeout or a limit.
	steps, narrower []link
	// inFork, if set, returns the URL that asks the same of fewer forks. Its label is optional.
	inFork      func(repo string) string
	inForkLabel string
}

func (s *server) page(serve func(*pageRequest) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r := &pageRequest{Request: request, w: w, params: request.URL.Query(), layout: newLayout(request)}
		err := serve(r)
		if isProblem(err, api.NotFound) && r.forks == nil && r.part() == "" {
			_, _ = s.repos(r) // The notice offers them in place of one that does not exist, if it can.
		}
		err = httpapi.Record(r.Context(), r.apiRequest, wrapTimeout(request, err))
		if err != nil {
			r.renderError(err)
		}
	})
}

// requireAuth rejects a request that failed authentication.
func requireAuth(serve func(*pageRequest) error) func(*pageRequest) error {
	return func(r *pageRequest) error {
		if err := access.AuthError(r.Context()); err != nil {
			return err
		}
		return serve(r)
	}
}

func pageNotFound(r *pageRequest) error {
	r.steps = []link{{Label: "Go to the home page", URL: "/"}}
	return api.Errorf(api.NotFound, "there is no page %.100q", r.URL.Path)
}

func (r *pageRequest) part() string { return r.params.Get("part") }

// number returns a positive integer parameter, or zero if it is absent or invalid.
func (r *pageRequest) number(name string) int { return parsePositive(r.params.Get(name)) }

func parsePositive(text string) int {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0
	}
	return max(int(n), 0)
}

func (r *pageRequest) redirect(to string) error {
	http.Redirect(r.w, r.Request, to, http.StatusSeeOther)
	return nil
}

func isProblem(err error, problem api.Problem) bool {
	failure, ok := errors.AsType[*api.Error](err)
	return ok && failure.Problem == problem
}
