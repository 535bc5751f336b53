package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
)

// A fault breaks the cluster, checks how it copes, and mends what the cluster cannot.
type fault struct {
	name    string
	inflict func(*world, context.Context) error
	// mayRefuse allows answers that say that they failed: 429, 503, 504, or flagged partial.
	mayRefuse bool
	// latency, if set, bounds every answer in a long run.
	latency time.Duration
	// long keeps it for a long run, which has root.
	long bool
}

var faults = []fault{
	{name: "Commits, two indexers at once", inflict: (*world).commitTogether},
	{name: "`kill -9` of one of three shards", inflict: (*world).killOne, latency: time.Second},
	{name: "SIGSTOP of one of three shards", inflict: (*world).freezeOne, latency: time.Second},
	{name: "A rolling restart", inflict: (*world).restartAll},
	{name: "From 3 shards to 6 and back", inflict: (*world).growAndShrink},
	{name: "Both replicas lost", inflict: (*world).killTwo, mayRefuse: true},
	{name: "A partition", inflict: (*world).partition, mayRefuse: true, long: true},
	{name: "Damage in a shard's cache", inflict: (*world).damageCache},
	{name: "Writers racing and killed", inflict: (*world).killWriters},
	// After the writers, since it leaves the older generations damaged.
	{name: "Damage in the store", inflict: (*world).damageStore, mayRefuse: true},
	{name: "The store unreachable", inflict: (*world).loseStore},
	{name: "A shard's disk full", inflict: (*world).fillDisk, long: true},
	{name: "Ten times the load", inflict: (*world).flood, mayRefuse: true},
	{name: "A wrong secret; a rotation", inflict: (*world).changeSecrets},
	{name: "None", inflict: (*world).makeUpTheCount, long: true},
}

// chooseFaults returns those that the flags ask for. A run of none would pass, and so is refused.
func chooseFaults(s settings) ([]fault, error) {
	only, err := regexp.Compile(s.only)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return f.long && !s.long || !only.MatchString(f.name) })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("-only %q matches no fault, or only ones that need -long", s.only)
	}
	return chosen, nil
}

// suffer keeps the queries going from the fault until the cluster has settled again.
func (w *world) suffer(ctx context.Context, f fault, before *tally) (tally, error) {
	w.notes, w.owed = nil, w.queries-before.compared()
	w.load = w.startLoad(ctx)
	err := f.inflict(w, ctx)
	if err == nil {
		err = w.settle(ctx)
	}
	counted := w.load.stop()
	if err == nil {
		err = w.askAll(ctx)
	}
	return counted, err
}

func (f fault) judge(t tally, timed bool) error {
	var errs []error
	if t.compared() == 0 {
		errs = append(errs, errors.New("no answer was compared"))
	}
	if t.wrong > 0 {
		errs = append(errs, fmt.Errorf("%d wrong answers, such as %w", t.wrong, t.firstWrong))
	}
	if t.broken > 0 {
		errs = append(errs, fmt.Errorf("%d requests broke, such as %w", t.broken, t.firstBroken))
	}
	if t.refused > 0 && !f.mayRefuse {
		errs = append(errs, fmt.Errorf("%d answers failed, such as %w", t.refused, t.firstRefused))
	}
	if timed && f.latency > 0 && t.worst > f.latency {
		errs = append(errs, fmt.Errorf("an answer took %v, over the limit of %v", t.worst, f.latency))
	}
	return errors.Join(errs...)
}

func (w *world) note(format string, args ...any) {
	w.notes = append(w.notes, fmt.Sprintf(format, args...))
}

func (w *world) makeUpTheCount(ctx context.Context) error {
	for ctx.Err() == nil && w.load.snapshot().queries < max(w.owed, 1) {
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

// await polls until check passes, and says how long that took.
func await(ctx context.Context, check func() error) (time.Duration, error) {
	const patience = 90 * time.Second
	for start := time.Now(); ; sleep(ctx, 100*time.Millisecond) {
		err := check()
		if err == nil {
			return time.Since(start).Round(100 * time.Millisecond), nil
		}
		if ctx.Err() != nil || time.Since(start) > patience {
			return 0, errors.Join(fmt.Errorf("after %v: %w", time.Since(start).Round(time.Second), err), ctx.Err())
		}
	}
}
