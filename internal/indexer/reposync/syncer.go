// Package reposync keeps a store in sync with the git repositories and directories that a configuration file lists.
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

	"github.com/tine-search/tine/internal/history"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

// DefaultTimeout leaves room for a first fetch of LLVM's whole history.
const DefaultTimeout = time.Hour

const (
	// batchDelay is how long the first entry to arrive waits for others to share its generation.
	batchDelay = time.Second
	// maxWaiting bounds the weight of the entries that wait to be indexed.
	maxWaiting = 100
	// directoryWeight is the weight of an entry that holds a directory listing in memory. Any other entry weighs one.
	directoryWeight = 5
)

// Options configure a Syncer. Store, Files and ConfigFile are required.
type Options struct {
	Store      store.Store
	Files      store.Files
	ConfigFile string
	// CacheDir and Omit are those of source.Options.
	CacheDir string
	Omit     []string
	// History, if set, records where the history is of the repos that ask for it.
	History *history.Registry
	// Timeout bounds the fetching of one entry.
	Timeout time.Duration
	// Slices, Jobs and Ctags are those of ingest.Change.
	Slices, Jobs int
	Ctags        bool
	// Indexed, if set, is called after each run of the indexer, with the repos that it removed.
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

	arrivals chan *fetchResult
	workers  sync.WaitGroup
	// busy has the entries that are being fetched or wait to be indexed, and says if each is due again after that.
	busy    map[string]bool
	waiting []*fetchResult
	// failures are the current ones, and published those that the store has, or nil if that is not known.
	failures, published syncstatus.Failures

	// pushes has the addresses of each repository that the webhook was called for.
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
		metrics: newMetrics(options.Registerer), fetcher: newFetcher(options), arrivals: make(chan *fetchResult),
		busy: map[string]bool{}, failures: syncstatus.Failures{}, pushes: make(chan []string, maxPushes),
	}, nil
}

// Once syncs every entry, and returns the repos that failed. An error is the store's, or the context's.
func (s *Syncer) Once(ctx context.Context) (syncstatus.Failures, error) {
	ctx, stop := s.begin(ctx)
	defer stop()
	s.start(ctx, s.config.entries...)
	for {
		s.awaitResults(ctx)
		if err := s.index(ctx); err != nil {
			return nil, err
		}
		if len(s.busy) == 0 {
			s.repackMirror(ctx)
			return maps.Clone(s.failures), nil
		}
	}
}

// Run syncs until the context ends: at once, whenever tick fires, and after a push. Each time it reads the file again.
func (s *Syncer) Run(ctx context.Context, tick <-chan time.Time) {
	ctx, stop := s.begin(ctx)
	defer stop()
	repacking := make(chan struct{}, 1)
	s.start(ctx, s.config.entries...)
	for {
		if len(s.waiting) > 0 || len(s.busy) == 0 {
			s.awaitResults(ctx)
			if err := s.index(ctx); err != nil && ctx.Err() == nil {
				s.log.Error("sync failed", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case r := <-s.arrivals:
			s.waiting = append(s.waiting, r)
		case addresses := <-s.pushes:
			s.reload()
			s.start(ctx, s.config.entriesAt(addresses)...)
			for range len(s.pushes) {
				s.start(ctx, s.config.entriesAt(<-s.pushes)...)
			}
		case <-tick:
			s.reload()
			s.start(ctx, s.config.entries...)
			select {
			case repacking <- struct{}{}:
				s.workers.Go(func() {
					s.repackMirror(ctx)
					<-repacking
				})
			default:
			}
		}
	}
}

// begin loads the failures that an earlier process published. stop ends all work that was started under the context.
func (s *Syncer) begin(ctx context.Context) (_ context.Context, stop func()) {
	if stored, err := syncstatus.Read(ctx, s.options.Store, s.config.owner); err == nil {
		maps.Copy(s.failures, stored)
		s.published = maps.Clone(s.failures)
	}
	ctx, cancel := context.WithCancel(ctx)
	return ctx, func() {
		cancel()
		s.workers.Wait()
		for _, r := range s.waiting {
			r.close()
		}
		s.waiting = nil
		clear(s.busy)
	}
}

func (s *Syncer) start(ctx context.Context, entries ...*entry) {
	for _, e := range entries {
		_, underWay := s.busy[e.name]
		// An entry that is already under way is due again afterwards.
		s.busy[e.name] = underWay
		if !underWay {
			s.metrics.addEntry(e.name)
			s.workers.Go(func() { s.fetcher.fetchAndSend(ctx, e, s.arrivals) })
		}
	}
}

// awaitResults waits until at least one entry is fetched, and then briefly for the others.
func (s *Syncer) awaitResults(ctx context.Context) {
	var deadline <-chan time.Time
	for len(s.waiting) < len(s.busy) && s.waitingWeight() < maxWaiting {
		if deadline == nil && len(s.waiting) > 0 {
			deadline = time.After(batchDelay)
		}
		select {
		case r := <-s.arrivals:
			s.waiting = append(s.waiting, r)
		case <-deadline:
			return
		case <-ctx.Done():
			return
		}
	}
}

func (s *Syncer) waitingWeight() (weight int) {
	for _, r := range s.waiting {
		weight++
		if len(r.entry.options.Overlays) > 0 || len(r.trees) == 1 && r.trees[0].Revision == "" {
			weight += directoryWeight - 1
		}
	}
	return weight
}

func (s *Syncer) reload() {
	c, err := loadConfig(s.options.ConfigFile)
	if err == nil && c.owner != s.config.owner {
		err = fmt.Errorf("%s: a new owner takes a restart", s.options.ConfigFile)
	}
	if err != nil {
		s.metrics.configValid.Set(0)
		s.log.Error("keeping the last good configuration", "error", err)
		return
	}
	s.metrics.configValid.Set(1)
	kept := c.byName()
	for _, e := range s.config.entries {
		if kept[e.name] == nil {
			s.metrics.removeEntry(e.name)
		}
	}
	s.config = c
}

func (s *Syncer) repackMirror(ctx context.Context) {
	if err := source.RepackMirror(ctx, s.options.CacheDir); err != nil && ctx.Err() == nil {
		s.log.Warn("cannot repack the mirror", "error", err)
	}
}
