package maintenance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

const (
	// Slices are compacted while over a wasteShare-th of the store is waste, the most wasteful first.
	// At least that share of such a slice is waste too, so freeing a byte never rewrites more than eleven.
	wasteShare = 12
	// minWaste is too little to be worth a generation.
	minWaste = 128 << 10
	// One commit rewrites about a commitShare-th of the store at most, which bounds what shards must copy at once.
	commitShare = 8
	// maxRounds ends a pass although other writers go on making waste.
	maxRounds = 2 * commitShare
	// orphanAge is when an object that no generation has named is taken for a killed writer's.
	orphanAge = 24 * time.Hour
	// sweepInterval is the least time between two searches for such objects.
	sweepInterval = time.Hour

	// Run looks for commits every pollInterval. Without any it still makes a pass every idleInterval.
	pollInterval = time.Second
	idleInterval = 10 * time.Minute
	// The wait after a failure doubles from minBackoff to maxBackoff.
	minBackoff = 10 * time.Second
	maxBackoff = time.Hour
)

// ErrOldFormat is for a store that has to be upgraded before it can be maintained automatically.
var ErrOldFormat = errors.New("a store of format 1 is not maintained automatically: run 'tine upgrade'")

// MaintainerOptions configure a Maintainer. Store and Files are required.
type MaintainerOptions struct {
	Store store.Store
	Files store.Files
	// Retention, if set, is how long a superseded generation stays, whatever space that takes.
	Retention  *time.Duration
	Registerer prometheus.Registerer
	Logger     *slog.Logger
}

// A Maintainer compacts a store and collects its garbage, a little at a time. Any number of them may run beside each
// other, readers and writers, and be killed. Once and Run must not run at the same time.
type Maintainer struct {
	options   MaintainerOptions
	metrics   *metrics
	lastSweep time.Time
}

// A PassSummary says what one pass of a Maintainer did.
type PassSummary struct {
	GCSummary
	// Compacted counts the slices that were rewritten.
	Compacted int
	// unfinished says that another pass will have work soon, even without a commit.
	unfinished bool
}

// NewMaintainer registers a Maintainer's metrics.
func NewMaintainer(options MaintainerOptions) *Maintainer {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	return &Maintainer{options: options, metrics: newMetrics(options.Registerer)}
}

// Once does the work that is due. When there is none, it costs a listing of the catalog and a few reads of it.
func (m *Maintainer) Once(ctx context.Context) (*PassSummary, error) {
	summary := new(PassSummary)
	err := m.pass(ctx, summary)
	if ctx.Err() == nil && !errors.Is(err, ErrOldFormat) {
		m.metrics.countPass(err)
		m.log(ctx, summary)
	}
	return summary, err
}

func (m *Maintainer) pass(ctx context.Context, summary *PassSummary) error {
	for round := 0; ; round++ {
		latest, err := catalog.LatestWritable(ctx, m.options.Store)
		if err != nil {
			return err
		}
		if latest.Format == 1 {
			summary.Generation = latest.Number
			return ErrOldFormat
		}
		// Collecting first makes room, and is done even if compacting keeps failing.
		if err := m.collect(ctx, latest, summary); err != nil {
			return fmt.Errorf("collecting garbage: %w", err)
		}
		chosen := wastefulSlices(latest)
		if len(chosen) == 0 || round == maxRounds {
			summary.unfinished = summary.unfinished || len(chosen) > 0
			return nil
		}
		c := newCompactor(m.options.Store, m.options.Files, CompactOptions{Jobs: 1})
		c.chosen = chosen
		if _, _, err := c.run(ctx); err != nil {
			return fmt.Errorf("compacting: %w", err)
		}
		summary.Compacted += c.summary.Rewritten
		m.metrics.compacted.Add(float64(c.summary.Rewritten))
		m.metrics.written.Add(float64(c.txn.BytesCommitted()))
	}
}

// wastefulSlices picks the slices to compact next, and returns their lineages by number.
func wastefulSlices(g *catalog.Generation) map[int]uint64 {
	var total, waste, rewritten int64
	sizes := make([]int64, len(g.Slices))
	order := make([]int, len(g.Slices))
	for i := range g.Slices {
		order[i] = i
		sizes[i] = sizeOf(g.Slices[i].Objects())
		total += sizes[i]
		waste += g.Slices[i].Waste
	}
	share := func(i int) float64 { return float64(g.Slices[i].Waste) / float64(max(sizes[i], 1)) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(share(b), share(a)) })
	chosen := make(map[int]uint64)
	for _, i := range order {
		if waste <= max(total/wasteShare, minWaste) || rewritten >= total/commitShare {
			break
		}
		chosen[i] = g.Slices[i].Lineage
		rewritten += sizes[i] - g.Slices[i].Waste
		waste -= g.Slices[i].Waste
		total -= g.Slices[i].Waste
	}
	return chosen
}

func (m *Maintainer) collect(ctx context.Context, latest *catalog.Generation, summary *PassSummary) error {
	s := m.options.Store
	c := &collector{store: s, summary: &summary.GCSummary}
	defer m.metrics.countCollected(*c.summary, c.summary)
	c.summary.Generation = latest.Number
	listing, err := catalog.List(ctx, s)
	if err != nil {
		return err
	}
	expired, err := m.awaitExpired(ctx, listing, latest)
	if err != nil {
		return err
	}
	if err := expired.apply(ctx, c); err != nil {
		return err
	}
	summary.unfinished = expired.costly && m.options.Retention == nil
	m.metrics.observeStore(latest, expired)
	if err := listing.Prune(ctx, s); err != nil {
		return err
	}
	if len(expired.numbers) == 0 || time.Since(m.lastSweep) < sweepInterval {
		return nil
	}
	m.lastSweep = time.Now()
	return m.sweep(ctx, c, expired.oldest, latest)
}

// awaitExpired is findExpired, but waits up to burstRetention for costly generations that are about to expire.
// Otherwise a burst of syncs would end with its garbage in place, until some later one.
func (m *Maintainer) awaitExpired(
	ctx context.Context, listing *catalog.Listing, latest *catalog.Generation,
) (*expiry, error) {
	for timeout := burstRetention; ; {
		expired, err := findExpired(ctx, m.options.Store, listing, latest, m.options.Retention)
		if err != nil || !expired.costly || expired.left == 0 || expired.left > timeout || !sleep(ctx, expired.left) {
			return expired, err
		}
		timeout -= expired.left
	}
}

// sweep deletes what killed processes have left. Only for that does it take a full GC, with its new epoch.
func (m *Maintainer) sweep(ctx context.Context, c *collector, oldest, latest *catalog.Generation) error {
	objects, err := c.listOwn(ctx, catalog.ObjectsFolder)
	if err != nil {
		return err
	}
	c.retention = DefaultRetention
	if m.options.Retention != nil {
		c.retention = *m.options.Retention
	}
	c.minOrphanAge = c.retention + orphanAge
	named := oldest.ObjectNames()
	addObjectNames(named, latest)
	if slices.ContainsFunc(objects, func(info store.Info) bool { return !named[info.Name] && c.isOrphan(info) }) {
		return c.run(ctx, latest)
	}
	return c.deleteLeftovers(ctx, latest)
}

// Run makes a pass after each commit, and now and then without one, until the context ends.
// With afterCommit it starts only once some writer has committed, and so never changes a store that is only served.
func (m *Maintainer) Run(ctx context.Context, afterCommit bool) {
	var (
		seen    *catalog.Generation
		due     time.Time
		backoff = minBackoff
	)
	if !afterCommit {
		due = time.Now()
	}
	for wait := time.Duration(0); sleep(ctx, wait); {
		wait = pollInterval
		var committed bool
		seen, committed = m.poll(ctx, seen)
		if !committed && (due.IsZero() || time.Now().Before(due)) {
			continue
		}
		summary, err := m.Once(ctx)
		due = time.Now().Add(idleInterval)
		switch {
		case ctx.Err() != nil:
		case errors.Is(err, ErrOldFormat):
			m.options.Logger.Warn(err.Error())
			m.awaitUpgrade(ctx, seen)
		case err != nil:
			m.options.Logger.Error("maintenance failed", "error", err, "retry_in", backoff)
			due = time.Now()
			wait = backoff
			backoff = min(2*backoff, maxBackoff)
		default:
			backoff = minBackoff
			if summary.unfinished {
				due = time.Now()
			}
		}
	}
}

// poll returns the newest generation, and whether it was committed after seen, which may be nil.
// It ignores failures: a process that writes or serves reports a store that cannot be read.
func (m *Maintainer) poll(ctx context.Context, seen *catalog.Generation) (_ *catalog.Generation, committed bool) {
	if seen == nil {
		latest, _ := catalog.Latest(ctx, m.options.Store)
		return latest, false
	}
	newest, err := catalog.Refresh(ctx, m.options.Store, seen)
	if err != nil {
		return seen, false
	}
	return newest, newest.Number > seen.Number
}

func (m *Maintainer) awaitUpgrade(ctx context.Context, seen *catalog.Generation) {
	for (seen == nil || seen.Format == 1) && sleep(ctx, minBackoff) {
		seen, _ = m.poll(ctx, seen)
	}
}

func (m *Maintainer) log(ctx context.Context, summary *PassSummary) {
	level := slog.LevelDebug
	if summary.Compacted > 0 {
		level = slog.LevelInfo
	}
	if summary.Compacted+summary.Retired+summary.Deleted > 0 {
		m.options.Logger.Log(ctx, level, "maintained the store", "compacted_slices", summary.Compacted,
			"retired_generations", summary.Retired, "freed_bytes", summary.BytesFreed, "generation", summary.Generation)
	}
}

// sleep waits for d. It returns false if the context ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
