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

// damageCache flips a byte in some of a running shard's files and truncates others.
// Queries detect the damage that they read, and the scrub detects the rest.
func (tb *testbed) damageCache(ctx context.Context) error {
	victim := tb.shards[1]
	if err := errors.Join(tb.restart(ctx, victim, "--scrub-every", "2s"), tb.awaitConverged(ctx)); err != nil {
		return err
	}
	files, err := filepath.Glob(tb.path(victim.name, "cache", "[0-9a-f]*"))
	if err != nil {
		return err
	}
	tb.random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	files = files[:min(len(files), 24)]
	for i, path := range files {
		if err := tb.damageFile(path, i%3 == 0); err != nil {
			return err
		}
	}
	took, err := await(ctx, func() error {
		for _, path := range files {
			content, err := os.ReadFile(path)
			// A file may be gone because no generation needs it any more. The later status check covers the rest.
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
	tb.note("%d files damaged, %.0f noticed, all replaced or dropped after %.1f s", len(files), noticed, took.Seconds())
	if err == nil && noticed == 0 {
		err = errors.New("no damage was noticed")
	}
	return errors.Join(err, tb.restart(ctx, victim))
}

// damageFile changes a file in place, even while a shard has it mapped.
func (tb *testbed) damageFile(path string, truncate bool) error {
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
	at := tb.random.Int64N(info.Size())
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

func (tb *testbed) disconnectStore(ctx context.Context) error {
	disconnect := func() error { return os.Remove(tb.clusterStore) }
	restore := func() error { return os.Symlink(tb.store, tb.clusterStore) }
	if tb.s3 {
		disconnect = func() error { return tb.s3Server.Process.Signal(syscall.SIGSTOP) }
		restore = func() error { return tb.s3Server.Process.Signal(syscall.SIGCONT) }
	}
	if err := disconnect(); err != nil {
		return err
	}
	took, err := tb.awaitStatus(ctx, func(status *api.Status) (err error) {
		if status.StoreError == "" {
			err = errors.New("the router reports no store error")
		}
		for _, shard := range tb.shards {
			err = errors.Join(err, reportsProblem(shard, "cannot read the store")(status))
		}
		return err
	})
	tb.note("every node reported it within %.1f s", took.Seconds())
	if err := errors.Join(err, tb.checkAll(ctx), restore(), tb.commit(ctx)); err != nil {
		return err
	}
	_, err = tb.awaitLatest(ctx)
	return err
}

// fillDisk gives a shard a tmpfs, and fills it.
func (tb *testbed) fillDisk(ctx context.Context) error {
	victim := tb.shards[2]
	victim.Stop()
	data := tb.path(victim.name)
	mount := exec.CommandContext(ctx, "mount", "-t", "tmpfs", "-o", "size=1G", "tmpfs", data)
	if _, err := harness.Measure(mount); err != nil {
		return err
	}
	if err := errors.Join(tb.startNode(ctx, victim), tb.awaitConverged(ctx)); err != nil {
		return err
	}
	filler, err := os.Create(filepath.Join(data, "filler"))
	for err == nil {
		_, err = filler.Write(make([]byte, 1<<20))
	}
	if !errors.Is(err, syscall.ENOSPC) {
		return err
	}
	// Files that the shard drops meanwhile make room for a commit or two.
	if _, err := await(ctx, func() error {
		if err := tb.commit(ctx); err != nil {
			return err
		}
		sleep(ctx, time.Second)
		status, err := harness.Get[api.Status](ctx, tb.routers[1].URL, "status", nil)
		if err != nil {
			return err
		}
		return reportsProblem(victim, "no space left")(status)
	}); err != nil {
		return err
	}
	_, err = tb.awaitLatest(ctx)
	tb.note("the shard reported it, and the others served the new generation")
	err = errors.Join(err, tb.checkAll(ctx), filler.Close(), os.Remove(filler.Name()), tb.awaitConverged(ctx))
	if err != nil {
		return err
	}
	victim.Stop()
	_, err = harness.Measure(exec.CommandContext(ctx, "umount", data))
	return errors.Join(err, tb.startNode(ctx, victim))
}
