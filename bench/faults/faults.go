package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
)

// A fault breaks the cluster, checks how it copes, and repairs what the cluster cannot repair itself.
type fault struct {
	name   string
	inject func(*testbed, context.Context) error
	// mayReject allows explicit failures: 429, 503, 504, or flagged partial.
	mayReject bool
	// latency, if set, bounds every answer in a long run.
	latency time.Duration
	// long restricts the fault to -long runs, which have root.
	long bool
}

var faults = []fault{
	{name: "Commits, two indexers at once", inject: (*testbed).commitConcurrently},
	{name: "Automatic compaction and gc, killed", inject: (*testbed).churnUnderMaintenance},
	{name: "`kill -9` of one of three shards", inject: (*testbed).killOne, latency: time.Second},
	{name: "SIGSTOP of one of three shards", inject: (*testbed).freezeOne, latency: time.Second},
	{name: "A rolling restart", inject: (*testbed).restartAll},
	{name: "From 3 shards to 6 and back", inject: (*testbed).growAndShrink},
	{name: "Both replicas lost", inject: (*testbed).killTwo, mayReject: true},
	{name: "A partition", inject: (*testbed).partition, mayReject: true, long: true},
	{name: "Damage in a shard's cache", inject: (*testbed).damageCache},
	{name: "Writers racing and killed", inject: (*testbed).killWriters},
	// After the writers, since it leaves the older generations damaged.
	{name: "Damage in the store", inject: (*testbed).damageStore, mayReject: true},
	{name: "The store unreachable", inject: (*testbed).disconnectStore},
	{name: "A shard's disk full", inject: (*testbed).fillDisk, long: true},
	{name: "Ten times the load", inject: (*testbed).overload, mayReject: true},
	{name: "A wrong secret; a rotation", inject: (*testbed).rotateSecrets},
	{name: "None", inject: (*testbed).runRemainingQueries, long: true},
}

// chooseFaults returns the faults that the flags select. Selecting none is an error, since that run would pass.
func chooseFaults(s settings) ([]fault, error) {
	only, err := regexp.Compile(s.only)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool {
		return f.long && !s.long || !only.MatchString(f.name)
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("-only %q matches no fault, or only ones that need -long", s.only)
	}
	return chosen, nil
}

// runFault injects a fault, and keeps sending queries until the cluster has recovered.
func (tb *testbed) runFault(ctx context.Context, f fault, before *counters) (counters, error) {
	tb.notes = nil
	tb.remaining = tb.queries - before.compared()
	tb.load = tb.startLoad(ctx)
	err := f.inject(tb, ctx)
	if err == nil {
		err = tb.awaitConverged(ctx)
	}
	counted := tb.load.stop()
	if err == nil {
		err = tb.checkAll(ctx)
	}
	return counted, err
}

func (f fault) check(t counters, timed bool) error {
	var errs []error
	if t.compared() == 0 {
		errs = append(errs, errors.New("no answer was compared"))
	}
	if t.wrong > 0 {
		errs = append(errs, fmt.Errorf("%d wrong answers, such as %w", t.wrong, t.firstWrong))
	}
	if t.errored > 0 {
		errs = append(errs, fmt.Errorf("%d requests had errors, such as %w", t.errored, t.firstError))
	}
	if t.rejected > 0 && !f.mayReject {
		errs = append(errs, fmt.Errorf("%d answers failed, such as %w", t.rejected, t.firstRejected))
	}
	if timed && f.latency > 0 && t.worst > f.latency {
		errs = append(errs, fmt.Errorf("an answer took %v, over the limit of %v", t.worst, f.latency))
	}
	return errors.Join(errs...)
}

func (tb *testbed) note(format string, args ...any) {
	tb.notes = append(tb.notes, fmt.Sprintf(format, args...))
}

func (tb *testbed) runRemainingQueries(ctx context.Context) error {
	for ctx.Err() == nil && tb.load.snapshot().queries < max(tb.remaining, 1) {
		sleep(ctx, 100*time.Millisecond)
	}
	return ctx.Err()
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// await polls until check passes, and returns how long that took.
func await(ctx context.Context, check func() error) (time.Duration, error) {
	const timeout = 90 * time.Second
	for start := time.Now(); ; sleep(ctx, 100*time.Millisecond) {
		err := check()
		if err == nil {
			return time.Since(start).Round(100 * time.Millisecond), nil
		}
		if ctx.Err() != nil || time.Since(start) > timeout {
			return 0, errors.Join(fmt.Errorf("after %v: %w", time.Since(start).Round(time.Second), err), ctx.Err())
		}
	}
}
