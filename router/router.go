// Package router serves the HTTP API, the MCP tools and the web pages, by querying a cluster's shards.
//
// A request passes through internal/front (HTTP, MCP or a page), internal/engine (the logic of each route) and
// internal/fanout (the calls to shards).
package router

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/router/internal/access"
	"github.com/tine-search/tine/router/internal/engine"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/front/httpapi"
	"github.com/tine-search/tine/router/internal/front/mcp"
	"github.com/tine-search/tine/router/internal/front/web"
	"github.com/tine-search/tine/router/internal/suggestion"
	"github.com/tine-search/tine/router/internal/syncerrors"
)

// Config says where a router finds the catalog and the shards. The other fields may be nil.
type Config struct {
	Store    store.Store
	Peers    membership.Peers
	Registry *prometheus.Registry
	Logger   *slog.Logger
	// Webhook is served at POST /webhook without a token, so it must check its own signatures.
	Webhook http.Handler
	// History answers log, blame and questions about commits.
	History history.Backend
}

// A Router is an http.Handler.
type Router struct {
	server      *httpapi.Server
	coordinator *fanout.Coordinator
}

// Start returns a router for use within a process: it shows every repo to every request, and sets no time limits.
// Use Listen to serve a network.
func Start(ctx context.Context, config Config) (*Router, error) {
	guard, err := access.New(access.Config{})
	if err != nil {
		return nil, err
	}
	return start(ctx, config, httpapi.Config{Guard: guard, AccessLevel: slog.LevelDebug})
}

// start completes the server's config with the service and the handlers.
func start(ctx context.Context, config Config, front httpapi.Config) (*Router, error) {
	if config.Registry == nil {
		config.Registry = prometheus.NewRegistry()
	}
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	coordinator, err := fanout.Start(ctx, fanout.Config{
		Store:      config.Store,
		Peers:      config.Peers,
		Registerer: config.Registry,
		Logger:     config.Logger,
	})
	if err != nil {
		return nil, err
	}
	answers := engine.New(coordinator)
	answers.History = config.History
	synced := syncerrors.New(answers, config.Store, config.Logger)
	config.Registry.MustRegister(synced)
	service := access.RedactStats(suggestion.Wrap(synced))
	front.Service = service
	front.Status = answers.Status
	front.Pin = coordinator.Pin
	front.Registry = config.Registry
	front.Logger = config.Logger
	front.MCP = mcp.Handler(service, mcp.HTTPConfig{
		Timeout:     front.PageTimeout,
		LongTimeout: front.StreamTimeout,
		MaxBody:     httpapi.MaxBody,
		Record:      httpapi.Record,
	})
	front.Pages = web.New(service, front.Guard)
	front.LongPages = web.LongPages()
	front.Webhook = config.Webhook
	front.Peers = config.Peers
	return &Router{server: httpapi.New(front), coordinator: coordinator}, nil
}

// ServeHTTP answers any of a router's routes.
func (r *Router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.server.ServeHTTP(w, request)
}

// Close stops watching the store and the shards.
func (r *Router) Close() { r.coordinator.Close() }
