// Package reposync keeps a store in sync with the git repositories and directories that a configuration file lists,
// and with those that its rules discover on code hosts.
//
// Each rule's host is asked, and each entry is fetched, on its own. One loop takes whatever has arrived and commits it,
// so a host or an entry that fails or hangs delays no other.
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
	"github.com/tine-search/tine/internal/indexer/discovery"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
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
	hosts   *discovery.Client
	// config is the last good one, and mistake is what is wrong with the file now.
	config  *config
	mistake error

	trackers []*tracker
	// entries are the listed and the discovered ones, by name.
	entries map[string]*entry
	// repoCounts has the number of repos of each entry whose last sync succeeded.
	repoCounts map[string]int
	// stored is the last generation that was read.
	stored *catalog.Generation

	arrivals chan *fetchResult
	listings chan *listResult
	workers  sync.WaitGroup
	// busy has the entries that are being fetched or wait to be indexed, and says if each is due again after that.
	busy    map[string]bool
	waiting []*fetchResult
	// listing counts the hosts that are being asked, and hasNews says that one has answered since the last commit.
	listing int
	hasNews bool
	// failures are the current ones, and published is what the store has, or nil if that is not known.
	failures  syncstatus.Failures
	published *syncstatus.Status

	events chan event
}

// New reads the configuration file.
func New(options Options) (*Syncer, error) {
	c, err := loadConfig(options.ConfigFile)
	if err != nil {
		return nil, err
	}
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	s := &Syncer{
		options: options, log: cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
		metrics: newMetrics(options.Registerer), fetcher: newFetcher(options),
		hosts:      discovery.NewClient(options.Registerer),
		repoCounts: map[string]int{}, stored: &catalog.Generation{},
		arrivals: make(chan *fetchResult), listings: make(chan *listResult), events: make(chan event, maxEvents),
		busy: map[string]bool{}, failures: syncstatus.Failures{},
	}
	s.configure(c)
	return s, nil
}

func (s *Syncer) configure(c *config) {
	s.config = c
	s.updateTrackers()
	s.selectEntries()
}

// Once syncs every entry, and returns what failed. An error is the store's, or the context's.
func (s *Syncer) Once(ctx context.Context) (syncstatus.Status, error) {
	status, err := s.syncOnce(ctx, s.index)
	if err == nil {
		s.repackMirror(ctx)
	}
	return status, err
}

// syncOnce lists and fetches everything, and calls take for each batch.
func (s *Syncer) syncOnce(ctx context.Context, take func(context.Context) error) (syncstatus.Status, error) {
	ctx, stop := s.begin(ctx)
	defer stop()
	s.startAll(ctx)
	for {
		s.awaitResults(ctx)
		if err := take(ctx); err != nil {
			return syncstatus.Status{}, err
		}
		if s.isIdle() {
			return s.status(ctx), nil
		}
	}
}

func (s *Syncer) isIdle() bool { return len(s.busy) == 0 && s.listing == 0 }

// Run syncs until the context ends: at once, whenever tick fires, and after an event. Each time it rereads the file.
func (s *Syncer) Run(ctx context.Context, tick <-chan time.Time) {
	ctx, stop := s.begin(ctx)
	defer stop()
	repacking := make(chan struct{}, 1)
	s.startAll(ctx)
	for {
		if len(s.waiting) > 0 || s.hasNews || s.isIdle() {
			s.awaitResults(ctx)
			s.logFailure(ctx, s.index(ctx))
		}
		select {
		case <-ctx.Done():
			return
		case r := <-s.arrivals:
			s.waiting = append(s.waiting, r)
		case result := <-s.listings:
			s.applyListing(ctx, result)
		case e := <-s.events:
			s.reload(ctx)
			s.handle(ctx, e)
			for range len(s.events) {
				s.handle(ctx, <-s.events)
			}
		case <-tick:
			s.reload(ctx)
			s.startAll(ctx)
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

func (s *Syncer) logFailure(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		s.log.Error("sync failed", "error", err)
	}
}

// begin loads the failures that an earlier process published. stop ends all work that was started under the context.
func (s *Syncer) begin(ctx context.Context) (_ context.Context, stop func()) {
	if stored, err := syncstatus.Read(ctx, s.options.Store, s.config.owner); err == nil {
		maps.Copy(s.failures, stored.Failures)
		s.published = &stored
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
		s.listing = 0
		for _, t := range s.trackers {
			t.isBusy = false
		}
	}
}

func (s *Syncer) startAll(ctx context.Context) {
	s.start(ctx, s.config.entries...)
	for _, t := range s.trackers {
		s.list(ctx, t, listRequest{list: true, fetchAll: true})
	}
}

func (s *Syncer) start(ctx context.Context, entries ...*entry) {
	for _, e := range entries {
		_, underWay := s.busy[e.name]
		// An entry that is already under way is due again afterwards.
		s.busy[e.name] = underWay
		if !underWay {
			s.metrics.addEntry(e.name)
			check := s.visibilityCheck(e)
			s.workers.Go(func() { s.fetcher.fetchAndSend(ctx, e, check, s.arrivals) })
		}
	}
}

// awaitResults waits until an entry is fetched or a host has answered, and then briefly for the others.
func (s *Syncer) awaitResults(ctx context.Context) {
	var deadline <-chan time.Time
	for (len(s.waiting) < len(s.busy) || s.listing > 0) && s.waitingWeight() < maxWaiting {
		if deadline == nil && (len(s.waiting) > 0 || s.hasNews) {
			deadline = time.After(batchDelay)
		}
		select {
		case r := <-s.arrivals:
			s.waiting = append(s.waiting, r)
		case result := <-s.listings:
			s.applyListing(ctx, result)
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

func (s *Syncer) reload(ctx context.Context) {
	c, err := loadConfig(s.options.ConfigFile)
	if err == nil && c.owner != s.config.owner {
		err = fmt.Errorf("%s: a new owner takes a restart", s.options.ConfigFile)
	}
	hadMistake := s.mistake != nil
	if s.mistake = err; err != nil {
		s.metrics.configValid.Set(0)
		s.log.Error("keeping the last good configuration", "error", err)
	} else {
		s.metrics.configValid.Set(1)
		s.configure(c)
	}
	// The next commit may be an hour away.
	if (hadMistake || err != nil) && s.stored.CheckWritable() == nil {
		s.logFailure(ctx, s.publish(ctx))
	}
}

func (s *Syncer) repackMirror(ctx context.Context) {
	if err := source.RepackMirror(ctx, s.options.CacheDir); err != nil && ctx.Err() == nil {
		s.log.Warn("cannot repack the mirror", "error", err)
	}
}
