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
func (w *world) indexTrees(ctx context.Context) error {
	w.indexers = map[string][]string{}
	empty := w.path("empty")
	if err := os.Mkdir(empty, 0o700); err != nil {
		return err
	}
	var roots []string
	for _, fork := range w.forks {
		name := filepath.Base(fork)
		w.indexers[name] = []string{"index", "--name", name, empty}
		for subtree := range strings.SplitSeq(w.subtrees, ",") {
			roots = append(roots, filepath.Join(fork, subtree))
			w.indexers[name] = append(w.indexers[name], "--overlay", subtree+"="+roots[len(roots)-1])
		}
	}
	for i := 0; len(w.forks) == 0 && i < 3; i++ {
		name := fmt.Sprintf("fork-%d", i)
		roots, w.indexers[name] = append(roots, w.path(name)), []string{"index", w.path(name)}
		if err := generate(w.path(name), w.seed, i); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.indexers)) {
		if _, err := w.command(ctx, w.indexers[name]...); err != nil {
			return err
		}
	}
	return errors.Join(w.sampleWords(roots), w.commit(ctx))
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
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("Pass%d.cpp", file)), []byte(text.String()), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) sampleWords(roots []string) error {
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
	for tries := 0; len(w.words) < count && len(paths) > 0 && tries < 10*count; tries++ {
		text, err := os.ReadFile(paths[w.random.IntN(len(paths))])
		if err != nil {
			return err
		}
		if found := identifier.FindAll(text[:min(len(text), window)], -1); len(found) > 0 {
			w.words = append(w.words, string(found[w.random.IntN(len(found))]))
		}
	}
	if len(w.words) < count {
		return errors.New("the trees have too few words to draw queries from")
	}
	return nil
}

// edit changes a small repo, and returns the arguments that index it.
func (w *world) edit(name string) ([]string, error) {
	w.edits++
	w.indexers[name] = []string{"index", w.path(name)}
	err := os.MkdirAll(w.path(name), 0o700)
	for range 8 {
		text := fmt.Sprintf("int %s = %d;\nint use() { return %s(); }\n", marker, w.edits, w.anyWord())
		err = errors.Join(err, os.WriteFile(w.path(name, fmt.Sprintf("Edit%d.cpp", w.random.IntN(40))), []byte(text), 0o600))
	}
	return w.indexers[name], err
}

func (w *world) anyWord() string { return w.words[w.random.IntN(len(w.words))] }

// commit makes a new generation.
func (w *world) commit(ctx context.Context) error {
	args, err := w.edit("edited")
	if err == nil {
		_, err = w.command(ctx, args...)
	}
	return err
}

func (w *world) latest(ctx context.Context) (store.Store, *catalog.Generation, error) {
	s, err := store.Open(w.store)
	if err != nil {
		return nil, nil, err
	}
	latest, err := catalog.Latest(ctx, s)
	return s, latest, err
}

// awaitLatest waits until the routers serve the store's newest generation.
func (w *world) awaitLatest(ctx context.Context) (time.Duration, error) {
	_, latest, err := w.latest(ctx)
	if err != nil {
		return 0, err
	}
	return w.awaitStatus(ctx, func(status *api.Status) error {
		if status.Generation < latest.Number {
			return fmt.Errorf("generation %d is served, not %d", status.Generation, latest.Number)
		}
		return nil
	})
}

// drawQuestions makes requests of every kind. A word with very many hits is asked only for first pages,
// so that the run has time for many answers.
func (w *world) drawQuestions(ctx context.Context) error {
	add := func(route string, pairs ...string) {
		values := url.Values{}
		for pair := range slices.Chunk(pairs, 2) {
			values.Set(pair[0], pair[1])
		}
		w.questions = append(w.questions, harness.Route("", route, values))
	}
	for i, word := range append(slices.Clone(w.words), marker, marker, marker, marker) {
		add("search", "q", word, "limit", "5", "lines", "3")
		add("search", "q", strings.ToLower(word), "limit", "5", "lines", "3", "partial", "true")
		add("search", "q", `/\b`+word+`\b/`, "limit", "3", "lines", "2", "context", "1", "sort", "path")
		counts, err := harness.Get[api.Counts](ctx, w.single.URL, "count", url.Values{"q": {word}})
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
