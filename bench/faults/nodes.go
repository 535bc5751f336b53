package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
)

func (tb *testbed) killOne(ctx context.Context) error {
	victim := tb.randomShard()
	victim.Kill()
	if err := tb.awaitReplication(ctx, victim); err != nil {
		return err
	}
	return tb.startNode(ctx, victim)
}

func (tb *testbed) freezeOne(ctx context.Context) error {
	victim := tb.randomShard()
	if err := victim.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	return errors.Join(tb.awaitReplication(ctx, victim), victim.Signal(syscall.SIGCONT))
}

// awaitReplication commits a generation while a shard is down, and waits for the others to replace its replicas.
func (tb *testbed) awaitReplication(ctx context.Context, victim *node) error {
	const limit = 30 * time.Second
	start := time.Now()
	if err := tb.commit(ctx); err != nil {
		return err
	}
	_, err := tb.awaitStatus(ctx, func(status *api.Status) error {
		return errors.Join(notMember(victim)(status), replicated(2)(status))
	})
	took := time.Since(start)
	tb.note("two replicas again after %.1f s", took.Seconds())
	if err == nil && tb.long && took > limit {
		return fmt.Errorf("two replicas took over %v", limit)
	}
	return err
}

// restartAll waits only for each node's own /readyz, as a supervisor would.
func (tb *testbed) restartAll(ctx context.Context) error {
	for _, shard := range tb.shards {
		if err := errors.Join(tb.restart(ctx, shard), tb.commit(ctx)); err != nil {
			return err
		}
	}
	for i, router := range tb.routers {
		tb.load.pause[i].Lock()
		err := tb.restart(ctx, router)
		tb.load.pause[i].Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

func (tb *testbed) growAndShrink(ctx context.Context) error {
	for range 3 {
		tb.shards = append(tb.shards, tb.newNode("shard", false))
		if err := tb.startNode(ctx, tb.shards[len(tb.shards)-1]); err != nil {
			return err
		}
	}
	if err := errors.Join(tb.commit(ctx), tb.awaitConverged(ctx)); err != nil {
		return err
	}
	// All at once, so that both replicas of some slices are draining.
	var err error
	for _, shard := range tb.shards[3:] {
		err = errors.Join(err, shard.Signal(syscall.SIGTERM))
	}
	tb.shards = tb.shards[:3]
	return err
}

func (tb *testbed) killTwo(ctx context.Context) error {
	survivor := tb.randomShard()
	victims := slices.DeleteFunc(slices.Clone(tb.shards), func(n *node) bool { return n == survivor })
	for _, victim := range victims {
		victim.Kill()
	}
	start := time.Now()
	if _, err := tb.awaitStatus(ctx, func(status *api.Status) error {
		return errors.Join(notMember(victims[0])(status), notMember(victims[1])(status), replicated(1)(status))
	}); err != nil {
		return err
	}
	tb.note("all slices on the third shard after %.1f s", time.Since(start).Seconds())
	if tb.load.snapshot().rejected == 0 {
		return errors.New("no answer said that slices were missing")
	}
	// They come back with empty disks.
	err := tb.checkAll(ctx)
	for _, victim := range victims {
		err = errors.Join(err, os.RemoveAll(tb.path(victim.name)), tb.startNode(ctx, victim))
	}
	return err
}

func (tb *testbed) partition(ctx context.Context) error {
	const length = 65 * time.Second
	if err := dropPackets(ctx, tb.far, true); err != nil {
		return err
	}
	end := time.Now().Add(length)
	// Each side has a router, a shard and the store, so each should come to serve alone.
	took, err := tb.awaitStatus(ctx, func(status *api.Status) error {
		if len(status.Nodes) > 3 {
			return errors.New("the other side has not been declared dead")
		}
		return replicated(1)(status)
	})
	if err := errors.Join(err, tb.commit(ctx)); err != nil {
		return err
	}
	sleep(ctx, time.Until(end))
	if err := dropPackets(ctx, tb.far, false); err != nil {
		return err
	}
	err = tb.awaitConverged(ctx)
	tb.note("%v long; both sides complete after %.1f s; converged %.1f s after its end",
		length, took.Seconds(), time.Since(end).Seconds())
	return err
}

func (tb *testbed) rotateSecrets(ctx context.Context) error {
	outsider := tb.newNode("shard", false)
	outsider.secretFile = tb.path("wrong-secret")
	if err := os.WriteFile(outsider.secretFile, []byte(newSecret()), 0o600); err != nil {
		return err
	}
	if err := tb.startNode(ctx, outsider); err != nil {
		return err
	}
	defer outsider.Kill()
	before, err := os.ReadFile(tb.path("secret"))
	if err != nil {
		return err
	}
	if err := os.WriteFile(tb.path("old-secret"), before, 0o600); err != nil {
		return err
	}
	old := string(before)
	fresh := newSecret()
	for _, secrets := range []string{old + fresh, fresh + old, fresh} {
		if err := os.WriteFile(tb.path("next"), []byte(secrets), 0o600); err != nil {
			return err
		}
		if err := os.Rename(tb.path("next"), tb.path("secret")); err != nil {
			return err
		}
		// Every node reads the file once a second.
		sleep(ctx, 2*time.Second)
	}
	wantAdmitted := map[string]bool{tb.path("secret"): true, tb.path("old-secret"): false, outsider.secretFile: false}
	for file, admitted := range wantAdmitted {
		secrets, err := membership.ReadSecrets(file)
		if err != nil {
			return err
		}
		caller := wire.NewClient(tb.shards[1].listen, secrets)
		_, err = caller.Watch(ctx, &wire.WatchRequest{})
		caller.Close()
		if (err == nil) != admitted {
			return errors.Join(fmt.Errorf("a call with %s should be admitted: %v", file, admitted), err)
		}
	}
	tb.note("the wrong secret and the old secret were both rejected")
	_, err = tb.awaitStatus(ctx, notMember(outsider))
	return err
}
