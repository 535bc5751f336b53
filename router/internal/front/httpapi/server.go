// Package httpapi is a router's HTTP server: the routes under /api/v1, and the authentication, logging and metrics
// of every request. The routes are listed in routes.go.
package httpapi

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/klauspost/compress/gzhttp"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/monitor"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/access"
)

// MaxBody limits the body of a request. A query and a filter at their limits fit, however they are escaped.
const MaxBody = 256 << 10

// MaxPatchBody limits the body of a request that holds a patch, which a form or JSON may make three times as long.
const MaxPatchBody = 3*api.MaxPatch + MaxBody

// Config configures a Server. Only the handlers may be nil.
type Config struct {
	Service api.Service
	// Pin finds the generation that an ETag is made from.
	Pin func(context.Context, api.At) (*catalog.Generation, error)
	// Status is for /readyz. Unlike that of the Service, it never waits for the store.
	Status   func(context.Context) (*api.Status, error)
	Peers    membership.Peers
	Guard    *access.Guard
	Registry *prometheus.Registry
	Logger   *slog.Logger

	// PageTimeout and StreamTimeout limit the duration of a request. Zero means no limit.
	// The second is also for the requests that api.TakesLong, and for LongPages.
	PageTimeout, StreamTimeout time.Duration
	// StallTimeout is how long a client may stop reading a response. Zero means no limit.
	StallTimeout time.Duration
	// SlowQuery is the duration from which a request is logged as slow. Zero logs none.
	SlowQuery time.Duration
	// AccessLevel is the level that every request is logged at.
	AccessLevel slog.Level

	// LocalOnly refuses Host names other than loopback's, the listener's address and AllowedHosts.
	LocalOnly    bool
	AllowedHosts []string
	// SeparateMetrics leaves /metrics and /discovery to the handler that Monitor returns.
	SeparateMetrics bool

	// MCP is served at /mcp, to authenticated callers.
	MCP http.Handler
	// Webhook is served at /webhook, to anyone: it checks its own signatures.
	Webhook http.Handler
	// Pages gets all other paths, from anyone. Its context holds the caller's scope and any access.AuthError,
	// except under /static/, where it sees no repo.
	Pages http.Handler
	// LongPages are the paths of the pages that wait for long work. One that ends in a slash is a prefix.
	LongPages []string
}

// A Server is an http.Handler for all that a router serves.
type Server struct {
	config     Config
	mux        *http.ServeMux
	compressed http.Handler
	origins    *http.CrossOriginProtection
	api        huma.API
	metrics    *metrics
	streams    *admit.Limiter
	turns      *admit.Limiter
	version    string
}

// New registers the routes and their metrics.
func New(config Config) *Server {
	s := &Server{
		config:  config,
		mux:     http.NewServeMux(),
		origins: http.NewCrossOriginProtection(),
		metrics: newMetrics(config.Registry, config.Guard),
		streams: admit.NewLimiter("streams", maxStreams, maxWaitingStreams, streamQueueTimeout),
		turns:   admit.NewTurns(),
		version: monitor.Version(),
	}
	s.compressed = gzhttp.GzipHandler(s.mux)
	s.api = huma.NewAPI(s.openAPIConfig(), adapter{s})
	s.addRoutes()
	s.addOpenAPI()

	s.handle("/api/", "other", s.requireAuth(http.HandlerFunc(s.notFound)))
	s.handle("GET /healthz", "healthz", http.HandlerFunc(writeOK))
	s.handle("GET /readyz", "readyz", http.HandlerFunc(s.ready))
	if !config.SeparateMetrics {
		s.handle("GET /metrics", "metrics", s.monitor(false))
		s.handle("GET /discovery", "discovery", s.requireAuth(http.HandlerFunc(s.discovery)))
	}
	if config.MCP != nil {
		s.handle("/mcp", "mcp", s.requireAuth(config.MCP))
	}
	if config.Webhook != nil {
		s.handle("POST /webhook", "webhook", config.Webhook)
	}
	if config.Pages != nil {
		s.handle("/", "web", http.HandlerFunc(s.page))
	} else {
		s.handle("/", "other", http.HandlerFunc(s.notFound))
	}
	return s
}

// ServeHTTP answers a request, then counts and logs it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, endTurn := admit.WithTurn(r.Context(), s.turns)
	defer endTurn()
	state, r := s.begin(w, r.WithContext(ctx))
	defer s.finish(state, r)
	switch err := s.checkOrigin(r); {
	case err != nil:
		writeProblem(state, r, err)
	case shouldCompress(r):
		s.compressed.ServeHTTP(state, r)
	default:
		s.mux.ServeHTTP(state, r)
	}
}

// checkOrigin guards against DNS rebinding and cross-site request forgery.
func (s *Server) checkOrigin(r *http.Request) error {
	if s.config.LocalOnly {
		if err := access.CheckRequestHost(r, s.config.AllowedHosts); err != nil {
			return err
		}
	}
	if s.origins.Check(r) != nil {
		return api.Errorf(api.Forbidden, "a page from another origin may not post here")
	}
	return nil
}

// shouldCompress is false for a client on loopback, where compressing takes longer than sending.
func shouldCompress(r *http.Request) bool {
	if r.Header["X-Forwarded-For"] != nil || r.Header["Forwarded"] != nil {
		return true
	}
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && !peer.Addr().IsLoopback()
}

// handle registers a handler. Route is its label in the metrics.
func (s *Server) handle(pattern, route string, handler http.Handler) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		stateOf(r.Context()).route = route
		handler.ServeHTTP(w, r)
	})
}

// requireAuth rejects a request that fails authentication.
func (s *Server) requireAuth(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, err := s.authenticate(r)
		if err != nil {
			writeProblem(w, r, err)
			return
		}
		handler.ServeHTTP(w, r.WithContext(ctx))
	})
}

func (s *Server) authenticate(r *http.Request) (context.Context, error) {
	ctx, err := s.config.Guard.Authenticate(r)
	stateOf(ctx).caller = access.CallerOf(ctx)
	return ctx, err
}

func (s *Server) page(w http.ResponseWriter, r *http.Request) {
	var ctx context.Context
	if strings.HasPrefix(r.URL.Path, "/static/") {
		ctx = withoutRepos(r.Context())
	} else {
		ctx, _ = s.authenticate(r) // The pages find the error in the context, and offer to sign in.
	}
	isLong := slices.ContainsFunc(s.config.LongPages, func(page string) bool {
		return r.URL.Path == page || strings.HasSuffix(page, "/") && strings.HasPrefix(r.URL.Path, page)
	})
	ctx, cancel := withTimeout(ctx, s.timeLimit(isLong))
	defer cancel()
	s.config.Pages.ServeHTTP(w, r.WithContext(ctx))
}

func withoutRepos(ctx context.Context) context.Context {
	return api.WithScope(ctx, func(string) bool { return false })
}

func (s *Server) timeLimit(isLong bool) time.Duration {
	if isLong {
		return s.config.StreamTimeout
	}
	return s.config.PageTimeout
}

func withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit)
}

func (s *Server) notFound(w http.ResponseWriter, r *http.Request) {
	item := s.api.OpenAPI().Paths[r.URL.Path]
	if item == nil {
		writeProblem(w, r, api.Errorf(api.NotFound, "there is no route %.100q; /docs lists them", r.URL.Path))
		return
	}
	allowed := "GET, HEAD"
	if item.Post != nil {
		allowed += ", POST"
	}
	w.Header().Set("Allow", allowed)
	writeProblem(w, r, api.Errorf(api.MethodNotAllowed, "%s takes only %s", r.URL.Path, allowed))
}

func writeOK(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, "ok\n")
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	status, err := s.config.Status(r.Context())
	switch {
	case err != nil:
		writeProblem(w, r.WithContext(withoutRepos(r.Context())), err)
	case !status.Ready:
		notReady := &api.Error{Problem: api.NotReady, Detail: "not every slice is served", Missing: status.Missing}
		writeProblem(w, r, notReady)
	default:
		writeOK(w, r)
	}
}
