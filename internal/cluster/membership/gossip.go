package membership

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/cluster/wire"
)

const (
	// announceTimeout bounds the wait for a change to this node to be broadcast.
	announceTimeout = 2 * time.Second
	// secretInterval is how often the secret file is read.
	secretInterval = time.Second
)

// Config says how a node joins a cluster.
type Config struct {
	// Self is this node. Without a name it is called after its host and gossip port.
	// An address of all interfaces stands for the one that gossip advertises.
	Self Member
	// Bind is the host and port to gossip on, by TCP and UDP.
	Bind string
	// Advertise is the host at which others reach this node. By default it is that of Bind,
	// or a private address if Bind names all interfaces.
	Advertise string
	// Seeds are hosts and ports of other nodes. A name stands for all its addresses.
	Seeds []string
	// Secrets may be nil only on loopback.
	Secrets    *Secrets
	Registerer prometheus.Registerer
	Logger     *slog.Logger
}

// Gossip is the Peers of a cluster whose nodes find each other through memberlist.
type Gossip struct {
	config   Config
	name     string
	list     *memberlist.Memberlist
	registry *registry
	keyring  *memberlist.Keyring

	stop  context.CancelFunc
	loops sync.WaitGroup
}

// Join starts to gossip and tries the seeds once. It goes on trying, so nodes may start in any order.
// It fails if a seed knows a live node of the same name.
func Join(ctx context.Context, config Config) (*Gossip, error) {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	settings, err := config.settings()
	if err != nil {
		return nil, err
	}
	g := &Gossip{config: config, name: settings.Name, keyring: settings.Keyring}
	if g.registry, err = newRegistry(config.Self, config.Logger); err != nil {
		return nil, err
	}
	conflicts := &conflictDetector{name: g.name}
	settings.Delegate = g.registry
	settings.Events = g.registry
	settings.Conflict = conflicts
	if g.list, err = memberlist.Create(settings); err != nil {
		return nil, fmt.Errorf("gossiping on %s: %w", config.Bind, err)
	}
	failed := g.rejoin(ctx, nil)
	if err := conflicts.check(g.list); err != nil {
		// Leaving would tell the cluster that the other had left.
		return nil, errors.Join(err, g.list.Shutdown())
	}
	if config.Registerer != nil {
		g.register(config.Registerer)
	}

	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	g.stop = stop
	g.loops.Go(func() { g.rejoinLoop(background, failed) })
	if config.Secrets != nil {
		g.loops.Go(func() { g.watchSecrets(background) })
	}
	return g, nil
}

// Name is this node's name in the cluster.
func (g *Gossip) Name() string { return g.name }

// Address is the host and port at which this node gossips.
func (g *Gossip) Address() string { return g.registry.addressOf(g.name) }

// Members implements Peers.
func (g *Gossip) Members() ([]Member, <-chan struct{}) { return g.registry.snapshot() }

// Lost implements Peers.
func (g *Gossip) Lost() []LostMember { return g.registry.lostMembers() }

// HasSeen reports whether a node of a role has been a member since this one started.
func (g *Gossip) HasSeen(role string) bool {
	g.registry.mu.Lock()
	defer g.registry.mu.Unlock()
	return g.registry.roles[role]
}

// Dial implements Peers.
func (g *Gossip) Dial(member Member) Connection { return wire.NewClient(member.Address, g.Trust()) }

// Trust authenticates calls to shards in this cluster. It is nil without a secret.
func (g *Gossip) Trust() wire.Trust {
	if g.config.Secrets == nil {
		return nil
	}
	return g.config.Secrets
}

// Drain tells the cluster that this node is about to leave, so that others take over its slices.
func (g *Gossip) Drain() {
	g.registry.drain()
	if err := g.list.UpdateNode(announceTimeout); err != nil {
		g.config.Logger.Warn("announcing the drain", "error", err)
	}
}

// Close leaves the cluster.
func (g *Gossip) Close() {
	g.stop()
	g.loops.Wait()
	if err := errors.Join(g.list.Leave(announceTimeout), g.list.Shutdown()); err != nil {
		g.config.Logger.Debug("leaving the cluster", "error", err)
	}
}

func (g *Gossip) watchSecrets(ctx context.Context) {
	var reported string
	for ticks := time.Tick(secretInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if err := g.reloadSecrets(); err == nil {
			reported = ""
		} else if err.Error() != reported {
			reported = err.Error()
			g.config.Logger.Error("keeping the secrets as they were", "error", err)
		}
	}
}

func (g *Gossip) reloadSecrets() error {
	if changed, err := g.config.Secrets.reload(); !changed {
		return err
	}
	wanted := g.config.Secrets.keys.Load().gossip
	var err error
	for _, key := range wanted {
		err = errors.Join(err, g.keyring.AddKey(key))
	}
	err = errors.Join(err, g.keyring.UseKey(wanted[0]))
	// From the end: RemoveKey shifts the keys after the one removed, in a list that others are reading.
	for _, key := range slices.Backward(slices.Clone(g.keyring.GetKeys())) {
		if !slices.ContainsFunc(wanted, func(kept []byte) bool { return slices.Equal(kept, key) }) {
			err = errors.Join(err, g.keyring.RemoveKey(key))
		}
	}
	g.config.Logger.Info("read new secrets", "count", len(wanted))
	return err
}
