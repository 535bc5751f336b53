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

func (w *world) killOne(ctx context.Context) error {
	victim := w.anyShard()
	victim.Kill()
	if err := w.copeWithout(ctx, victim); err != nil {
		return err
	}
	return w.launch(ctx, victim)
}

func (w *world) freezeOne(ctx context.Context) error {
	victim := w.anyShard()
	if err := victim.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	return errors.Join(w.copeWithout(ctx, victim), victim.Signal(syscall.SIGCONT))
}

// copeWithout commits a generation while a shard is out, and waits for the others to make up its replicas.
func (w *world) copeWithout(ctx context.Context, victim *node) error {
	const limit = 30 * time.Second
	start := time.Now()
	if err := w.commit(ctx); err != nil {
		return err
	}
	_, err := w.awaitStatus(ctx, func(status *api.Status) error {
		return errors.Join(without(victim)(status), replicated(2)(status))
	})
	took := time.Since(start)
	w.note("two replicas again after %.1f s", took.Seconds())
	if err == nil && w.long && took > limit {
		return fmt.Errorf("two replicas took over %v", limit)
	}
	return err
}

// restartAll waits for no more than each node's own /readyz, as a supervisor would.
func (w *world) restartAll(ctx context.Context) error {
	for _, shard := range w.shards {
		if err := errors.Join(w.restart(ctx, shard), w.commit(ctx)); err != nil {
			return err
		}
	}
	for i, router := range w.routers {
		w.load.seats[i].Lock()
		err := w.restart(ctx, router)
		w.load.seats[i].Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *world) growAndShrink(ctx context.Context) error {
	for range 3 {
		w.shards = append(w.shards, w.newNode("shard", false))
		if err := w.launch(ctx, w.shards[len(w.shards)-1]); err != nil {
			return err
		}
	}
	if err := errors.Join(w.commit(ctx), w.settle(ctx)); err != nil {
		return err
	}
	// All at once, so that both replicas of some slices are draining.
	var err error
	for _, shard := range w.shards[3:] {
		err = errors.Join(err, shard.Signal(syscall.SIGTERM))
	}
	w.shards = w.shards[:3]
	return err
}

func (w *world) killTwo(ctx context.Context) error {
	survivor := w.anyShard()
	victims := slices.DeleteFunc(slices.Clone(w.shards), func(n *node) bool { return n == survivor })
	for _, victim := range victims {
		victim.Kill()
	}
	start := time.Now()
	if _, err := w.awaitStatus(ctx, func(status *api.Status) error {
		return errors.Join(without(victims[0])(status), without(victims[1])(status), replicated(1)(status))
	}); err != nil {
		return err
	}
	w.note("whole on the third shard after %.1f s", time.Since(start).Seconds())
	if w.load.snapshot().refused == 0 {
		return errors.New("no answer said that slices were missing")
	}
	// They come back with empty disks.
	err := w.askAll(ctx)
	for _, victim := range victims {
		err = errors.Join(err, os.RemoveAll(w.path(victim.name)), w.launch(ctx, victim))
	}
	return err
}

func (w *world) partition(ctx context.Context) error {
	const length = 65 * time.Second
	if err := dropPackets(ctx, w.far, true); err != nil {
		return err
	}
	end := time.Now().Add(length)
	// Each side has a router, a shard and the store, so each should come to serve alone.
	took, err := w.awaitStatus(ctx, func(status *api.Status) error {
		if len(status.Nodes) > 3 {
			return errors.New("the other side has not been given up")
		}
		return replicated(1)(status)
	})
	if err := errors.Join(err, w.commit(ctx)); err != nil {
		return err
	}
	sleep(ctx, time.Until(end))
	if err := dropPackets(ctx, w.far, false); err != nil {
		return err
	}
	err = w.settle(ctx)
	w.note("%v long; both sides whole after %.1f s; settled %.1f s after its end", length, took.Seconds(), time.Since(end).Seconds())
	return err
}

func (w *world) changeSecrets(ctx context.Context) error {
	stranger := w.newNode("shard", false)
	stranger.secretFile = w.path("wrong-secret")
	if err := errors.Join(os.WriteFile(stranger.secretFile, []byte(newSecret()), 0o600), w.launch(ctx, stranger)); err != nil {
		return err
	}
	defer stranger.Kill()
	before, err := os.ReadFile(w.path("secret"))
	if err != nil {
		return err
	}
	if err := os.WriteFile(w.path("old-secret"), before, 0o600); err != nil {
		return err
	}
	old := string(before)
	fresh := newSecret()
	for _, secrets := range []string{old + fresh, fresh + old, fresh} {
		if err := errors.Join(os.WriteFile(w.path("next"), []byte(secrets), 0o600), os.Rename(w.path("next"), w.path("secret"))); err != nil {
			return err
		}
		// Every node reads the file once a second.
		sleep(ctx, 2*time.Second)
	}
	for file, admitted := range map[string]bool{w.path("secret"): true, w.path("old-secret"): false, stranger.secretFile: false} {
		secrets, err := membership.ReadSecrets(file)
		if err != nil {
			return err
		}
		caller := wire.NewClient(w.shards[1].listen, secrets)
		_, err = caller.Watch(ctx, &wire.WatchRequest{})
		caller.Close()
		if (err == nil) != admitted {
			return errors.Join(fmt.Errorf("a call with %s should be admitted: %v", file, admitted), err)
		}
	}
	w.note("the stranger neither joined nor was answered, nor was the old secret")
	_, err = w.awaitStatus(ctx, without(stranger))
	return err
}
