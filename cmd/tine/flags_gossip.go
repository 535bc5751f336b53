package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tine-search/tine/internal/cluster/membership"
)

// gossipFlags say how a node joins its cluster.
type gossipFlags struct {
	membership.Config
	secretFile string
}

func addGossipFlags(flags *pflag.FlagSet) *gossipFlags {
	m := &gossipFlags{}
	flags.StringVar(&m.Bind, "gossip", "127.0.0.1:7946", "the `address` to gossip on, by TCP and UDP")
	flags.StringSliceVar(&m.Seeds, "join", nil,
		"the gossip `addresses` of other nodes; a DNS name adds all its addresses")
	flags.StringVar(&m.Advertise, "advertise", "",
		"the `host` at which other nodes reach this one (default: that of --gossip, or a private address)")
	flags.StringVar(&m.Self.Name, "name", "",
		"the node's `name`, unique in the cluster (default: the host's name and the gossip port)")
	flags.StringVar(&m.secretFile, "secret-file", "",
		"a `file` with the cluster's secret, which is needed beyond loopback")
	return m
}

// config reads the secret file, and drops spaces and empty items from --join.
func (m *gossipFlags) config() (config membership.Config, err error) {
	config = m.Config
	config.Seeds = slices.Collect(strings.FieldsSeq(strings.Join(m.Seeds, " ")))
	if m.secretFile != "" {
		config.Secrets, err = membership.ReadSecrets(m.secretFile)
	}
	return config, err
}
