package indexcmd

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// recordHistory notes which of some trees have history, before they are committed.
func recordHistory(ctx context.Context, registry *history.Registry, s store.Store, trees []*source.Tree) error {
	if registry == nil {
		return nil
	}
	stored := &catalog.Generation{}
	if trees[0].Origin != nil {
		// If the catalog cannot be read, indexing will repair or report it.
		if latest, err := catalog.Latest(ctx, s); err == nil {
			stored = latest
		}
	}
	return registry.Update(ctx, stored, trees, nil)
}

// RunWithHistory joins a cluster and answers its routers at an address, while run syncs. It ends with the context.
func (s *Sync) RunWithHistory(
	ctx context.Context, into global.LocalStore, address string, config membership.Config,
	run func(context.Context) error,
) error {
	listener, err := membership.Listen("--history-listen", address, config.Secrets)
	if err != nil {
		return err
	}
	defer listener.Close()
	backend, stop := into.StartHistory(ctx, s.CacheDir, config.Registerer, config.Logger)
	defer stop()
	if backend == nil {
		return errors.New("this user has no cache directory for history: give --mirror-dir")
	}
	config.Self.Role = membership.RoleHistory
	config.Self.Address = listener.Addr().String()
	gossip, err := membership.Join(ctx, config)
	if err != nil {
		return err
	}
	defer gossip.Close()
	defer gossip.Drain()
	config.Logger.Info("serving", "name", gossip.Name(), "history", config.Self.Address, "gossip", gossip.Address())
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return history.Serve(ctx, listener, backend, gossip.Trust(), config.Logger) })
	group.Go(func() error { return run(ctx) })
	return group.Wait()
}
