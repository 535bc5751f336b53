// Package httpapi is a router's HTTP front: the routes under /api/v1, and what surrounds every request.
package httpapi

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/klauspost/compress/gzhttp"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/access"
)

// MaxBody bounds the body of a question. A query and a filter at their limits fit, however they are escaped.
const MaxBody = 256 << 10

// Config is what a Server stands on. Only the handlers may be nil.
type Config struct {
	Service api.Service
	// Pin finds the generation that an ETag is made from.
	Pin      func(context.Context, api.At) (*catalog.Generation, error)
	Peers    membership.Peers
	Guard    *access.Guard
	Registry *prometheus.Registry
	Logger   *slog.Logger

	// PageTimeout and StreamTimeout bound the time of an answer. Zero is no bound.
	PageTimeout, StreamTimeout time.Duration
	// StallTimeout is how long a client may leave an answer unread. Zero is no bound.
	StallTimeout time.Duration
	// SlowQuery is the time past which a question is logged. Zero logs none.
	SlowQuery time.Duration
	// AccessLevel is the level that every request is logged at.
	AccessLevel slog.Level

	// LocalOnly refuses Host names other than loopback's and AllowedHosts.
	LocalOnly    bool
	AllowedHosts []string
	// SeparateMetrics leaves /metrics and /discovery to the handler that Monitor returns.
	SeparateMetrics bool

	// MCP is served at /mcp, to admitted callers.
	MCP http.Handler
	// Webhook is served at /webhook, to anyone: it checks its own signatures.
	Webhook http.Handler
	// Pages gets all other paths, from anyone. Its context holds the caller's scope and any access.AuthError,
	// except under /static/, where it sees no repo.
	Pages http.Handler
}

// A Server is an http.Handler for all that a router serves.
type Server struct {
	config     Config
	mux        *http.ServeMux
	compressed http.Handler
	origins    *http.CrossOriginProtection
	api        huma.API
	metrics    *metrics
	version    string
}

// New registers the routes and their metrics.
func New(config Config) *Server {
	s := &Server{
		config:  config,
		mux:     http.NewServeMux(),
		origins: http.NewCrossOriginProtection(),
		metrics: newMetrics(config.Registry, config.Guard),
		version: monitor.Version(),
	}
	s.compressed = gzhttp.GzipHandler(s.mux)
	s.api = huma.NewAPI(s.describe(), adapter{s})
	s.addRoutes()
	s.addDescription()

	s.handle("/api/", "other", s.private(http.HandlerFunc(s.noRoute)))
	s.handle("GET /healthz", "healthz", http.HandlerFunc(sayOK))
	s.handle("GET /readyz", "readyz", http.HandlerFunc(s.ready))
	if !config.SeparateMetrics {
		s.handle("GET /metrics", "metrics", s.monitor(false))
		s.handle("GET /discovery", "discovery", s.private(http.HandlerFunc(s.discovery)))
	}
	if config.MCP != nil {
		s.handle("/mcp", "mcp", s.private(config.MCP))
	}
	if config.Webhook != nil {
		s.handle("POST /webhook", "webhook", config.Webhook)
	}
	if config.Pages != nil {
		s.handle("/", "web", http.HandlerFunc(s.page))
	} else {
		s.handle("/", "other", http.HandlerFunc(s.noRoute))
	}
	return s
}

// ServeHTTP answers a request, then counts and logs it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x, r := s.begin(w, r)
	defer s.finish(x, r)
	switch err := s.checkOrigin(r); {
	case err != nil:
		fail(x, r, err)
	case worthCompressing(r):
		s.compressed.ServeHTTP(x, r)
	default:
		s.mux.ServeHTTP(x, r)
	}
}

// checkOrigin keeps other sites' pages from using a browser's place on loopback, or its cookie.
func (s *Server) checkOrigin(r *http.Request) error {
	if s.config.LocalOnly {
		if err := access.CheckHost(r.Host, s.config.AllowedHosts); err != nil {
			return err
		}
	}
	if s.origins.Check(r) != nil {
		return api.Errorf(api.Forbidden, "a page from another origin may not post here")
	}
	return nil
}

// worthCompressing is false for a client on this machine, to which bytes go faster than they are compressed.
func worthCompressing(r *http.Request) bool {
	if r.Header["X-Forwarded-For"] != nil || r.Header["Forwarded"] != nil {
		return true
	}
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && !peer.Addr().IsLoopback()
}

// handle serves a pattern, which metrics and logs know as route.
func (s *Server) handle(pattern, route string, handler http.Handler) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		exchangeOf(r.Context()).route = route
		handler.ServeHTTP(w, r)
	})
}

// private serves only the callers that the guard admits.
func (s *Server) private(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, err := s.admit(r)
		if err != nil {
			fail(w, r, err)
			return
		}
		handler.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (s *Server) admit(r *http.Request) (context.Context, error) {
	ctx, err := s.config.Guard.Authenticate(r)
	exchangeOf(ctx).caller = access.CallerOf(ctx)
	return ctx, err
}

func (s *Server) page(w http.ResponseWriter, r *http.Request) {
	var ctx context.Context
	if strings.HasPrefix(r.URL.Path, "/static/") {
		ctx = withoutRepos(r.Context())
	} else {
		ctx, _ = s.admit(r) // The pages find a refusal in the context, and offer to sign in.
	}
	ctx, cancel := limitTime(ctx, s.config.PageTimeout)
	defer cancel()
	s.config.Pages.ServeHTTP(w, r.WithContext(ctx))
}

func withoutRepos(ctx context.Context) context.Context {
	return api.WithScope(ctx, func(string) bool { return false })
}

func limitTime(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}

func (s *Server) noRoute(w http.ResponseWriter, r *http.Request) {
	item := s.api.OpenAPI().Paths[r.URL.Path]
	if item == nil {
		fail(w, r, api.Errorf(api.NotFound, "there is no route %.100q; /docs lists them", r.URL.Path))
		return
	}
	allowed := "GET, HEAD"
	if item.Post != nil {
		allowed += ", POST"
	}
	w.Header().Set("Allow", allowed)
	fail(w, r, api.Errorf(api.MethodNotAllowed, "%s takes only %s", r.URL.Path, allowed))
}

func sayOK(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, "ok\n")
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	status, err := s.config.Service.Status(r.Context())
	switch {
	case err != nil:
		fail(w, r.WithContext(withoutRepos(r.Context())), err)
	case !status.Ready:
		fail(w, r, &api.Error{Problem: api.NotReady, Detail: "not every slice is served", Missing: status.Missing})
	default:
		sayOK(w, r)
	}
}
