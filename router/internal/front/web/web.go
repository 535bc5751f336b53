// Package web serves the pages of the code browser, from the answers of an api.Service.
package web

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/front/httpapi"
	"github.com/tine-search/tine/router/internal/front/web/paint"
)

const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type site struct {
	service api.Service
	guard   *access.Guard
	painter paint.Painter
}

// New returns the pages, for httpapi.Config.Pages.
func New(service api.Service, guard *access.Guard) http.Handler {
	s := &site{service: service, guard: guard}
	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(*visit) error{
		"GET /{$}":                   s.search,
		"GET /suggest":               s.suggest,
		"GET /code/{repo}/{path...}": s.code,
		"GET /raw/{repo}/{path...}":  s.raw,
		"GET /symbol":                s.symbol,
		"GET /compare":               s.compare,
		"GET /diff":                  s.diff,
		"GET /cluster":               s.cluster,
		"GET /skipped":               s.skipped,
		"/":                          noPage,
	} {
		mux.Handle(pattern, s.page(admitted(serve)))
	}
	mux.Handle("GET /signin", s.page(s.signInForm))
	mux.Handle("POST /signin", s.page(s.signIn))
	mux.Handle("POST /signout", s.page(s.signOut))
	mux.HandleFunc("GET /static/{version}/{name}", serveAsset)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		// A link to a code host must not tell it what was searched for.
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "private, no-cache")
		mux.ServeHTTP(w, r)
	})
}

// A visit is one request for a page, or with the parameter "part" for a piece that a script adds to one.
type visit struct {
	*http.Request
	w      http.ResponseWriter
	params url.Values
	// frame is what surrounds the page, or the error that takes its place.
	frame frame
	// question is the request of package api that the logs show.
	question api.Request
}

func (s *site) page(serve func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{Request: r, w: w, params: r.URL.Query(), frame: newFrame(r)}
		err := serve(v)
		if err = httpapi.Record(r.Context(), v.question, blameTime(r, err)); err != nil {
			v.fail(err)
		}
	})
}

// admitted turns away those whom the guard has refused.
func admitted(serve func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		if err := access.AuthError(v.Context()); err != nil {
			return err
		}
		return serve(v)
	}
}

func noPage(v *visit) error {
	return api.Errorf(api.NotFound, "there is no page %.100q", v.URL.Path)
}

func (v *visit) part() string { return v.params.Get("part") }

// number reads a parameter that counts from 1. Anything else is as good as absent.
func (v *visit) number(name string) int { return positive(v.params.Get(name)) }

func positive(text string) int {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0
	}
	return max(int(n), 0)
}

func (v *visit) redirect(to string) error {
	http.Redirect(v.w, v.Request, to, http.StatusSeeOther)
	return nil
}

func isProblem(err error, problem api.Problem) bool {
	failure, ok := errors.AsType[*api.Error](err)
	return ok && failure.Problem == problem
}
