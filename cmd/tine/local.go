package main

import (
	"context"

	"github.com/tine-search/tine/internal/cluster"
	"github.com/tine-search/tine/internal/store"
	"github.com/tine-search/tine/shard"
)

// local is a store with one shard for all of it, in this process.
type local struct {
	store store.Store
	peers cluster.Peers
	*shard.Node
}

// startLocal fills in the config's store and files.
func startLocal(ctx context.Context, location string, config shard.Config) (*local, error) {
	s, err := store.Open(location)
	if err != nil {
		return nil, err
	}
	config.Store = store.Measure(s, config.Registerer)
	if config.Files, err = store.LocalFiles(config.Store, ""); err != nil {
		return nil, err
	}
	node, err := shard.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	return &local{store: config.Store, peers: cluster.Solo(node), Node: node}, nil
}
