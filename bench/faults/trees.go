package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// marker is in every file of the repos that change, so that an answer from the wrong generation shows.
const marker = "EditedMarker"

// indexTrees indexes the forks' subtrees, or generated forks if there are none, and samples words from them.
func (tb *testbed) indexTrees(ctx context.Context) error {
	tb.indexers = map[string][]string{}
	empty := tb.path("empty")
	if err := os.Mkdir(empty, 0o700); err != nil {
		return err
	}
	var roots []string
	for _, fork := range tb.forks {
		name := filepath.Base(fork)
		tb.indexers[name] = []string{"index", "--name", name, empty}
		for subtree := range strings.SplitSeq(tb.subtrees, ",") {
			roots = append(roots, filepath.Join(fork, subtree))
			tb.indexers[name] = append(tb.indexers[name], "--overlay", subtree+"="+roots[len(roots)-1])
		}
	}
	for i := 0; len(tb.forks) == 0 && i < 3; i++ {
		name := fmt.Sprintf("fork-%d", i)
		roots = append(roots, tb.path(name))
		tb.indexers[name] = []string{"index", tb.path(name)}
		if err := generate(tb.path(name), tb.seed, i); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tb.indexers)) {
		if _, err := tb.command(ctx, tb.indexers[name]...); err != nil {
			return err
		}
	}
	return errors.Join(tb.sampleWords(roots), tb.commit(ctx))
}

// generate writes a tree of C++ in which every fork has changed a few files of its own.
func generate(dir string, seed uint64, fork int) error {
	const files, classes, methods = 200, 400, 4000
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for file := range files {
		version := 0
		if file%10 == fork {
			version = fork + 1
		}
		random := rand.New(rand.NewPCG(seed, uint64(file*10+version)))
		var text strings.Builder
		for range 150 {
			fmt.Fprintf(&text, "int Target%03d::lower%04d(int cost) {\n  return lower%04d(cost + %d);\n}\n",
				random.IntN(classes), random.IntN(methods), random.IntN(methods), random.IntN(100))
		}
		path := filepath.Join(dir, fmt.Sprintf("Pass%d.cpp", file))
		if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (tb *testbed) sampleWords(roots []string) error {
	var paths []string
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	const count, window = 40, 64 << 10
	identifier := regexp.MustCompile(`\b[A-Za-z]\w{8,}`)
	for tries := 0; len(tb.words) < count && len(paths) > 0 && tries < 10*count; tries++ {
		text, err := os.ReadFile(paths[tb.random.IntN(len(paths))])
		if err != nil {
			return err
		}
		if found := identifier.FindAll(text[:min(len(text), window)], -1); len(found) > 0 {
			tb.words = append(tb.words, string(found[tb.random.IntN(len(found))]))
		}
	}
	if len(tb.words) < count {
		return errors.New("the trees have too few words to draw queries from")
	}
	return nil
}

// edit changes a small repo, and returns the arguments that index it.
func (tb *testbed) edit(name string) ([]string, error) {
	tb.edits++
	tb.indexers[name] = []string{"index", tb.path(name)}
	err := os.MkdirAll(tb.path(name), 0o700)
	for range 8 {
		text := fmt.Sprintf("int %s = %d;\nint use() { return %s(); }\n", marker, tb.edits, tb.randomWord())
		path := tb.path(name, fmt.Sprintf("Edit%d.cpp", tb.random.IntN(40)))
		err = errors.Join(err, os.WriteFile(path, []byte(text), 0o600))
	}
	return tb.indexers[name], err
}

func (tb *testbed) randomWord() string { return tb.words[tb.random.IntN(len(tb.words))] }

// commit makes a new generation.
func (tb *testbed) commit(ctx context.Context) error {
	args, err := tb.edit("edited")
	if err == nil {
		_, err = tb.command(ctx, args...)
	}
	return err
}

func (tb *testbed) latest(ctx context.Context) (store.Store, *catalog.Generation, error) {
	s, err := store.Open(tb.store)
	if err != nil {
		return nil, nil, err
	}
	latest, err := catalog.Latest(ctx, s)
	return s, latest, err
}

// awaitLatest waits until the routers serve the store's newest generation.
func (tb *testbed) awaitLatest(ctx context.Context) (time.Duration, error) {
	_, latest, err := tb.latest(ctx)
	if err != nil {
		return 0, err
	}
	return tb.awaitStatus(ctx, func(status *api.Status) error {
		if status.Generation < latest.Number {
			return fmt.Errorf("generation %d is served, not %d", status.Generation, latest.Number)
		}
		return nil
	})
}

// generateRequests makes requests of every kind. A word with very many hits is asked only for first pages,
// so that the run has time for many answers.
func (tb *testbed) generateRequests(ctx context.Context) error {
	add := func(route string, pairs ...string) {
		values := url.Values{}
		for pair := range slices.Chunk(pairs, 2) {
			values.Set(pair[0], pair[1])
		}
		tb.targets = append(tb.targets, harness.Route("", route, values))
	}
	for i, word := range append(slices.Clone(tb.words), marker, marker, marker, marker) {
		add("search", "q", word, "limit", "5", "lines", "3")
		add("search", "q", strings.ToLower(word), "limit", "5", "lines", "3", "partial", "true")
		add("search", "q", `/\b`+word+`\b/`, "limit", "3", "lines", "2", "context", "1", "sort", "path")
		counts, err := harness.Get[api.Counts](ctx, tb.reference.URL, "count", url.Values{"q": {word}})
		if err != nil {
			return err
		}
		if counts.Stats.BytesRead > 256<<10 {
			continue
		}
		add("count", "q", word)
		switch i % 4 {
		case 0:
			add("search", "q", word, "stream", "true")
		case 1:
			add("references", "symbol", word, "limit", "5")
		case 2:
			add("definition", "symbol", word)
		case 3:
			add("count", "q", word+" OR "+marker, "partial", "true")
		}
	}
	return nil
}
