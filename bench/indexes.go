package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/tine-search/tine/bench/internal/harness"
)

// A forkSet is a set of trees from the corpus.
type forkSet struct {
	name  string
	trees []string
	// base, if set, holds the first of the trees: Tine adds the rest to a copy of its store.
	base *forkSet
	// flags are for tine index.
	flags []string
}

var (
	oneFork = &forkSet{name: "one", trees: []string{"llvm-16"}}
	// The excluded file has its first NUL after 8,000 bytes, so it is text to Tine, and binary to Zoekt and ripgrep.
	fourForks = &forkSet{name: "four", trees: []string{"llvm-15", "debian-15", "llvm-16", "debian-16"},
		flags: []string{"--exclude", "/openmp/runtime/doc/Reference.pdf"}}
	releases = &forkSet{name: "releases", trees: []string{"llvm-13", "llvm-14", "llvm-15", "llvm-16", "llvm-19"}}
	tenForks = &forkSet{name: "ten", base: releases,
		trees: slices.Concat(releases.trees, []string{"debian-13", "debian-14", "debian-15", "debian-16", "debian-19"})}
)

func (b *bench) paths(trees []string) []string {
	paths := make([]string, len(trees))
	for i, tree := range trees {
		paths[i] = filepath.Join(b.corpus, tree)
	}
	return paths
}

// An index is a directory that one of the engines built, and the resources that it took.
type index struct {
	Dir string `json:"-"`
	harness.Usage
	Bytes int64 `json:"bytes"`
}

func (x *index) addUsage(more harness.Usage) {
	x.CPU += more.CPU
	x.Wall += more.Wall
	x.PeakMemory = max(x.PeakMemory, more.PeakMemory)
}

// cachedIndex returns the index in dir, which build fills unless an earlier run finished it.
func cachedIndex(dir string, build func(*index) error) (*index, error) {
	x := &index{Dir: dir}
	record := dir + ".json"
	if err := readJSON(record, x); !errors.Is(err, fs.ErrNotExist) {
		return x, err
	}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return nil, err
	}
	slog.Info("indexing", "into", dir)
	err := build(x)
	if err != nil {
		return nil, err
	}
	if x.Bytes, err = harness.DiskSize(dir); err != nil {
		return nil, err
	}
	return x, writeJSON(record, x)
}

func (b *bench) tineStore(ctx context.Context, f *forkSet) (*index, error) {
	return cachedIndex(filepath.Join(b.work, "tine", f.name), func(x *index) error {
		trees := f.trees
		if f.base != nil {
			base, err := b.tineStore(ctx, f.base)
			if err != nil {
				return err
			}
			if err := os.CopyFS(x.Dir, os.DirFS(base.Dir)); err != nil {
				return err
			}
			x.addUsage(base.Usage)
			trees = trees[len(f.base.trees):]
		}
		if err := warm(b.paths(trees)...); err != nil {
			return err
		}
		args := slices.Concat([]string{"index", "--store", x.Dir}, f.flags, b.paths(trees))
		usage, err := harness.Measure(b.tine.Command(ctx, args...))
		x.addUsage(usage)
		return err
	})
}

func withEachFile(use func(*os.File) error, dirs ...string) error {
	return harness.EachFile(func(path string, _ fs.DirEntry) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		return use(file)
	}, dirs...)
}

// warm brings an index, or some trees, into the page cache.
func warm(dirs ...string) error {
	return withEachFile(func(file *os.File) error {
		_, err := io.Copy(io.Discard, file)
		return err
	}, dirs...)
}

func readJSON[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func writeJSON[T any](path string, value T) error {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644))
}
