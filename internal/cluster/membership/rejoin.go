package membership

import (
	"cmp"
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// rejoinInterval is how often absent nodes are tried. memberlist itself forgets a node soon after it fails.
	rejoinInterval = 2 * time.Second
	lookupTimeout  = 3 * time.Second
	// maxJoins are tried at once, as an address that drops packets takes its whole timeout.
	maxJoins = 16
)

// rejoinLoop keeps trying the seeds and the lost members. That heals a network partition and finds a late seed.
func (g *Gossip) rejoinLoop(ctx context.Context, failed map[string]bool) {
	for ticks := time.Tick(rejoinInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			failed = g.rejoin(ctx, failed)
		}
	}
}

// rejoin tries each absent node once. It returns those that failed, and logs the ones that had not failed before.
func (g *Gossip) rejoin(ctx context.Context, failedBefore map[string]bool) map[string]bool {
	var mu sync.Mutex
	failed := map[string]bool{}
	fail := func(address string, err error) {
		mu.Lock()
		defer mu.Unlock()
		failed[address] = true
		if !failedBefore[address] {
			g.config.Logger.Warn("cannot join a node yet: it is down, or has another secret", "gossip", address, "error", err)
		}
	}

	var seeds []string
	for _, seed := range g.config.Seeds {
		addresses, err := lookUp(ctx, seed)
		if err != nil {
			fail(seed, err)
		}
		seeds = append(seeds, addresses...)
	}
	var joins errgroup.Group
	joins.SetLimit(maxJoins)
	for _, address := range g.registry.absent(seeds) {
		if ctx.Err() != nil {
			break
		}
		joins.Go(func() error {
			if _, err := g.list.Join([]string{address}); err != nil {
				// Join wraps its one error in a multierror, which prints as several lines.
				fail(address, cmp.Or(errors.Unwrap(err), err))
			}
			return nil
		})
	}
	_ = joins.Wait()
	return failed
}

func lookUp(ctx context.Context, seed string) ([]string, error) {
	host, port, err := net.SplitHostPort(seed)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, err := net.DefaultResolver.LookupHost(ctx, host)
	for i, address := range addresses {
		addresses[i] = net.JoinHostPort(address, port)
	}
	return addresses, err
}
