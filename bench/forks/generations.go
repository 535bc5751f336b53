package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

const (
	fewGenerations = 10
	// sameLimit is the ratio up to which two times of some tens of milliseconds count as the same.
	sameLimit = 1.2
)

// manyGenerations compares two stores of one tiny repo, so that nothing hides what the catalog's history costs.
func (b *bench) manyGenerations(ctx context.Context) error {
	put := func(parent string, step int) func(*importStream) error {
		return func(s *importStream) error {
			s.commit("main", parent)
			s.put("644", "counter.c", fmt.Appendf(nil, "int counter = %d;\n", step))
			return nil
		}
	}
	r, err := cachedRepository(ctx, b.tine.Dir+"/tiny.git", "", put("", 0))
	if err != nil {
		return err
	}
	var dirs [2]string
	for i, count := range []uint64{fewGenerations, b.generations} {
		synced, err := b.sync(ctx, fmt.Sprint("generations-", i), entry("tiny", r, "main"))
		if err != nil {
			return err
		}
		dirs[i] = synced.dir
		if err := renumber(ctx, dirs[i], count); err != nil {
			return err
		}
		usage, err := harness.Measure(b.syncCommand(ctx, dirs[i]))
		if err != nil {
			return err
		}
		files, err := os.ReadDir(filepath.Join(dirs[i], catalog.Folder))
		if err != nil {
			return err
		}
		fmt.Fprintf(b.out, "%d generations: the next sync took %.2f s, and left %d files in the catalog\n",
			count, usage.Wall.Seconds(), len(files))
	}
	var starts, commits [2][]time.Duration
	for step := range timedCommits {
		if err := r.write(ctx, put("refs/heads/main", step+1)); err != nil {
			return err
		}
		for i, dir := range dirs {
			usage, err := harness.Measure(b.syncCommand(ctx, dir))
			start, startErr := b.timeStart(ctx, dir)
			if err := errors.Join(err, startErr); err != nil {
				return err
			}
			commits[i] = append(commits[i], usage.Wall)
			starts[i] = append(starts[i], start)
		}
	}
	prefix := fmt.Sprintf("%d generations against %d: ", b.generations, fewGenerations)
	b.addTimes(prefix+"a command that starts a node and searches", medians(starts), sameLimit)
	b.addTimes(prefix+"a sync that commits", medians(commits), sameLimit)
	return nil
}

func (b *bench) timeStart(ctx context.Context, dir string) (time.Duration, error) {
	usage, err := harness.Measure(b.tine.Command(ctx, "search", "--store", dir, "counter"))
	return usage.Wall, err
}

func openLatest(ctx context.Context, dir string) (store.Store, *catalog.Generation, error) {
	s, err := store.Open(dir)
	if err != nil {
		return nil, nil, err
	}
	latest, err := catalog.Latest(ctx, s)
	return s, latest, err
}

// renumber commits the newest generation again under a number, and leaves a tombstone for each lower one.
// That is the catalog after so many commits if nothing has ever deleted a tombstone, and takes seconds to make.
func renumber(ctx context.Context, dir string, number uint64) error {
	s, latest, err := openLatest(ctx, dir)
	if err != nil {
		return err
	}
	next := latest.Next()
	next.Number = number
	err = catalog.Commit(ctx, s, next)
	for retired := uint64(1); retired < number && err == nil; retired++ {
		err = os.WriteFile(filepath.Join(dir, catalog.ObjectName(retired)), nil, 0o644)
	}
	return err
}
