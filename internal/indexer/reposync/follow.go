// Package reposync keeps a store in step with the git repositories and directories that a configuration file lists.
//
// Each entry of the file is fetched on its own. One loop takes whatever has arrived and commits it, so an entry
// that fails or hangs delays no other.
package reposync

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

// DefaultTimeout leaves room for a first fetch of LLVM's whole history.
const DefaultTimeout = time.Hour

const (
	// gatherTime is how long the first entry to arrive waits for others to share its generation.
	gatherTime = time.Second
	// maxWaiting bounds the weight of the entries that wait to be indexed.
	maxWaiting = 100
	// directoryWeight is that of an entry that may hold a listing. Any other weighs one.
	directoryWeight = 5
)

// Options set up a Follower. Store, Files and ConfigFile are needed.
type Options struct {
	Store      store.Store
	Files      store.Files
	ConfigFile string
	// CacheDir and Omit are those of source.Options.
	CacheDir string
	Omit     []string
	// Timeout bounds the fetching of one entry.
	Timeout time.Duration
	// Slices, Jobs and Ctags are those of ingest.Change.
	Slices, Jobs int
	Ctags        bool
	// Indexed, if set, is told of each run of the indexer and the repos that it removed.
	Indexed func(summary *ingest.Summary, removed []string)
	// Runs, if set, counts them.
	Runs       *ingest.Metrics
	Registerer prometheus.Registerer
	Logger     *slog.Logger
}

// A Syncer syncs one file's repos. Once and Run must not run at the same time.
type Syncer struct {
	options Options
	log     *slog.Logger
	metrics *metrics
	fetcher *fetcher
	config  *config

	arrivals chan *harvest
	workers  sync.WaitGroup
	// busy has the entries that are being fetched or wait to be indexed, and says if each is due again after that.
	busy    map[string]bool
	waiting []*harvest
	// failures are the current ones, and published those that the store has, or nil if that is not known.
	failures, published syncstatus.Failures

	// pushes has the addresses of each repository that the webhook has heard of.
	pushes chan []string
}

// New reads the configuration file.
func New(options Options) (*Syncer, error) {
	c, err := loadConfig(options.ConfigFile)
	if err != nil {
		return nil, err
	}
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	return &Syncer{
		options: options, config: c, log: cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
		metrics: newMetrics(options.Registerer), fetcher: newFetcher(options), arrivals: make(chan *harvest),
		busy: map[string]bool{}, failures: syncstatus.Failures{}, pushes: make(chan []string, maxPushes),
	}, nil
}

// Once syncs every entry, and returns the repos that failed. An error is the store's, or the context's.
func (f *Syncer) Once(ctx context.Context) (syncstatus.Failures, error) {
	ctx, stop := f.begin(ctx)
	defer stop()
	f.start(ctx, f.config.entries...)
	for {
		f.gather(ctx)
		if err := f.index(ctx); err != nil {
			return nil, err
		}
		if len(f.busy) == 0 {
			f.tidy(ctx)
			return maps.Clone(f.failures), nil
		}
	}
}

// Run syncs until the context ends: at once, whenever tick fires, and after a push. Each time it reads the file again.
func (f *Syncer) Run(ctx context.Context, tick <-chan time.Time) {
	ctx, stop := f.begin(ctx)
	defer stop()
	tidying := make(chan struct{}, 1)
	f.start(ctx, f.config.entries...)
	for {
		if len(f.waiting) > 0 || len(f.busy) == 0 {
			f.gather(ctx)
			if err := f.index(ctx); err != nil && ctx.Err() == nil {
				f.log.Error("sync failed", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case h := <-f.arrivals:
			f.waiting = append(f.waiting, h)
		case addresses := <-f.pushes:
			f.reload()
			f.start(ctx, f.config.at(addresses)...)
			for range len(f.pushes) {
				f.start(ctx, f.config.at(<-f.pushes)...)
			}
		case <-tick:
			f.reload()
			f.start(ctx, f.config.entries...)
			select {
			case tidying <- struct{}{}:
				f.workers.Go(func() { f.tidy(ctx); <-tidying })
			default:
			}
		}
	}
}

// begin takes over the failures that an earlier process left. Its stop ends all that was started under the context.
func (f *Syncer) begin(ctx context.Context) (_ context.Context, stop func()) {
	if stored, err := syncstatus.Read(ctx, f.options.Store, f.config.owner); err == nil {
		maps.Copy(f.failures, stored)
		f.published = maps.Clone(f.failures)
	}
	ctx, cancel := context.WithCancel(ctx)
	return ctx, func() {
		cancel()
		f.workers.Wait()
		for _, h := range f.waiting {
			h.close()
		}
		f.waiting = nil
		clear(f.busy)
	}
}

func (f *Syncer) start(ctx context.Context, entries ...*entry) {
	for _, e := range entries {
		_, underWay := f.busy[e.name]
		if f.busy[e.name] = underWay; !underWay {
			f.metrics.follow(e.name)
			f.workers.Go(func() { f.fetcher.deliver(ctx, e, f.arrivals) })
		}
	}
}

// gather waits for an entry unless one is waiting, and then a little for those still being fetched.
func (f *Syncer) gather(ctx context.Context) {
	var enough <-chan time.Time
	for len(f.waiting) < len(f.busy) && f.waitingWeight() < maxWaiting {
		if enough == nil && len(f.waiting) > 0 {
			enough = time.After(gatherTime)
		}
		select {
		case h := <-f.arrivals:
			f.waiting = append(f.waiting, h)
		case <-enough:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (f *Syncer) waitingWeight() (weight int) {
	for _, h := range f.waiting {
		if weight++; len(h.entry.options.Overlays) > 0 || len(h.trees) == 1 && h.trees[0].Revision == "" {
			weight += directoryWeight - 1
		}
	}
	return weight
}

func (f *Syncer) reload() {
	c, err := loadConfig(f.options.ConfigFile)
	if err == nil && c.owner != f.config.owner {
		err = fmt.Errorf("%s: a new owner takes a restart", f.options.ConfigFile)
	}
	if err != nil {
		f.metrics.configValid.Set(0)
		f.log.Error("keeping the last good configuration", "error", err)
		return
	}
	f.metrics.configValid.Set(1)
	kept := c.byName()
	for _, e := range f.config.entries {
		if kept[e.name] == nil {
			f.metrics.forget(e.name)
		}
	}
	f.config = c
}

func (c *config) byName() map[string]*entry {
	entries := make(map[string]*entry, len(c.entries))
	for _, e := range c.entries {
		entries[e.name] = e
	}
	return entries
}

func (f *Syncer) tidy(ctx context.Context) {
	if err := source.RepackMirror(ctx, f.options.CacheDir); err != nil && ctx.Err() == nil {
		f.log.Warn("cannot repack the mirror", "error", err)
	}
}
