package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// damageCache flips a byte in some of a running shard's files and cuts others short.
// Queries find what they read, and the scrub finds the rest.
func (w *world) damageCache(ctx context.Context) error {
	victim := w.shards[1]
	if err := errors.Join(w.restart(ctx, victim, "--scrub-every", "2s"), w.settle(ctx)); err != nil {
		return err
	}
	files, err := filepath.Glob(w.path(victim.name, "cache", "[0-9a-f]*"))
	if err != nil {
		return err
	}
	w.random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	files = files[:min(len(files), 24)]
	for i, path := range files {
		if err := w.damageFile(path, i%3 == 0); err != nil {
			return err
		}
	}
	took, err := await(ctx, func() error {
		for _, path := range files {
			content, err := os.ReadFile(path)
			// A file may be gone because no generation needs it any more; settling shows that the others are back.
			if errors.Is(err, os.ErrNotExist) {
				continue
			}
			if hash := sha256.Sum256(content); hex.EncodeToString(hash[:]) != filepath.Base(path) {
				return fmt.Errorf("%s is still damaged", path)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	noticed, err := harness.Metric(ctx, victim.URL, "tine_shard_damaged_objects_total")
	w.note("%d files damaged, %.0f noticed, all replaced or dropped after %.1f s", len(files), noticed, took.Seconds())
	if err == nil && noticed == 0 {
		err = errors.New("no damage was noticed")
	}
	return errors.Join(err, w.restart(ctx, victim))
}

// damageFile changes a file in place, under whoever has it mapped.
func (w *world) damageFile(path string, truncate bool) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	at := w.random.Int64N(info.Size())
	one := make([]byte, 1)
	if truncate {
		return file.Truncate(at)
	}
	if _, err := file.ReadAt(one, at); err != nil {
		return err
	}
	_, err = file.WriteAt([]byte{^one[0]}, at)
	return err
}

func (w *world) loseStore(ctx context.Context) error {
	lose, restore := func() error { return os.Remove(w.view) }, func() error { return os.Symlink(w.store, w.view) }
	if w.s3 {
		lose = func() error { return w.s3Server.Process.Signal(syscall.SIGSTOP) }
		restore = func() error { return w.s3Server.Process.Signal(syscall.SIGCONT) }
	}
	if err := lose(); err != nil {
		return err
	}
	took, err := w.awaitStatus(ctx, func(status *api.Status) (err error) {
		if status.StoreError == "" {
			err = errors.New("the router does not say so")
		}
		for _, shard := range w.shards {
			err = errors.Join(err, says(shard, "cannot read the store")(status))
		}
		return err
	})
	w.note("every node said so within %.1f s", took.Seconds())
	if err := errors.Join(err, w.askAll(ctx), restore(), w.commit(ctx)); err != nil {
		return err
	}
	_, err = w.awaitLatest(ctx)
	return err
}

// fillDisk gives a shard a file system in memory, and fills that.
func (w *world) fillDisk(ctx context.Context) error {
	victim := w.shards[2]
	victim.Stop()
	data := w.path(victim.name)
	if _, err := harness.Measure(exec.CommandContext(ctx, "mount", "-t", "tmpfs", "-o", "size=1G", "tmpfs", data)); err != nil {
		return err
	}
	if err := errors.Join(w.launch(ctx, victim), w.settle(ctx)); err != nil {
		return err
	}
	ballast, err := os.Create(filepath.Join(data, "ballast"))
	for err == nil {
		_, err = ballast.Write(make([]byte, 1<<20))
	}
	if !errors.Is(err, syscall.ENOSPC) {
		return err
	}
	// Files that the shard drops meanwhile make room for a commit or two.
	if _, err := await(ctx, func() error {
		if err := w.commit(ctx); err != nil {
			return err
		}
		sleep(ctx, time.Second)
		status, err := harness.Get[api.Status](ctx, w.routers[1].URL, "status", nil)
		if err != nil {
			return err
		}
		return says(victim, "no space left")(status)
	}); err != nil {
		return err
	}
	_, err = w.awaitLatest(ctx)
	w.note("the shard said so, and the others served the new generation")
	if err := errors.Join(err, w.askAll(ctx), ballast.Close(), os.Remove(ballast.Name()), w.settle(ctx)); err != nil {
		return err
	}
	victim.Stop()
	_, err = harness.Measure(exec.CommandContext(ctx, "umount", data))
	return errors.Join(err, w.launch(ctx, victim))
}
