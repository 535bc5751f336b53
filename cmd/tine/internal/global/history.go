package global

import (
	"context"
	"log/slog"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"

	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/internal/history"
)

// AddMirrorFlag defines --mirror-dir, and gives it a variable. It gives none to the flags that are defined already.
func AddMirrorFlag(flags *pflag.FlagSet, dir *string) {
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	own.StringVar(dir, "mirror-dir", "",
		"the `directory` for the mirror of URLs, and for history (default: in the user's cache)")
	envflag.Bind(own)
	flags.AddFlagSet(own)
}

// HistoryRegistry returns the registry of the store's repos in a mirror directory.
// It is nil for a user without a cache directory, who can have no history.
func (s LocalStore) HistoryRegistry(mirrorDir string) *history.Registry {
	registry, _ := history.NewRegistry(mirrorDir, s.Store.String())
	return registry
}

// StartHistory returns the history of a server, and keeps its commits loaded until stop is called.
func (s LocalStore) StartHistory(
	ctx context.Context, mirrorDir string, registerer prometheus.Registerer, log *slog.Logger,
) (_ history.Backend, stop func()) {
	registry := s.HistoryRegistry(mirrorDir)
	if registry == nil {
		return nil, func() {}
	}
	service := history.NewService(history.Config{Registry: registry, Registerer: registerer, Logger: log})
	ctx, cancel := context.WithCancel(ctx)
	var preloading sync.WaitGroup
	preloading.Go(func() { service.Preload(ctx) })
	return service, func() {
		cancel()
		preloading.Wait()
	}
}
