package reposync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/query"
)

const (
	// briskFetches run at once. One that takes longer than briskTime stops counting, so that the rest can pass it.
	briskFetches = 8
	briskTime    = time.Second
	// maxFetches bounds the slow ones too.
	maxFetches = 256
	// listTimeout bounds the listing of refs, which moves little data.
	listTimeout = time.Minute
)

// A harvest is what was found of one entry.
type harvest struct {
	entry *entry
	// trees are open, and wait to be indexed.
	trees []*source.Tree
	// wanted has the names of all the entry's repos. It is nil if they could not be listed, and then none is removed.
	wanted map[string]bool
	// err is a failure of the whole entry, and failures are those of single repos.
	err      error
	failures map[string]error
}

func (h *harvest) close() {
	for _, tree := range h.trees {
		_ = tree.Close() // Nothing was written.
	}
}

// A fetcher gets entries ready for indexing, many at once.
type fetcher struct {
	options    Options
	brisk, all chan struct{}

	mu sync.Mutex
	// clones has the first fetches under way, by each of the marks of their kinship.
	clones map[string]chan struct{}
}

func newFetcher(options Options) *fetcher {
	return &fetcher{
		options: options, clones: map[string]chan struct{}{},
		brisk: make(chan struct{}, briskFetches), all: make(chan struct{}, maxFetches),
	}
}

// deliver sends one harvest. It keeps its place until that is taken, so fetching does not run far ahead of indexing.
func (f *fetcher) deliver(ctx context.Context, e *entry, to chan<- *harvest) {
	f.all <- struct{}{}
	defer func() { <-f.all }()
	f.brisk <- struct{}{}
	stepAside := sync.OnceFunc(func() { <-f.brisk })
	defer stepAside()
	slow := time.AfterFunc(briskTime, stepAside)

	h := &harvest{entry: e, failures: map[string]error{}}
	limited, cancel := withTimeout(ctx, f.options.Timeout)
	h.err = f.gather(limited, h)
	cancel()
	slow.Stop()
	select {
	case to <- h:
	case <-ctx.Done():
		h.close()
	}
}

func withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %s", limit))
}

func (f *fetcher) gather(ctx context.Context, h *harvest) error {
	e := h.entry
	options := e.options
	options.Name, options.CacheDir, options.Omit = e.name, f.options.CacheDir, f.options.Omit
	if !e.hasPatterns() && !source.IsURL(e.location) {
		tree, err := source.Open(ctx, e.location, options)
		if err == nil {
			h.trees = []*source.Tree{tree}
			h.wanted = map[string]bool{e.name: true}
		}
		return err
	}
	repository, err := source.Locate(ctx, e.location, e.name, options.CacheDir)
	if err != nil {
		return err
	}
	listing, cancel := withTimeout(ctx, listTimeout)
	refs, err := repository.Refs(listing)
	cancel()
	if err != nil {
		return err
	}
	names, matched := e.match(refs)
	if len(refs) == 0 || len(matched) == 0 && !e.hasPatterns() {
		return fmt.Errorf("%q has no commit at HEAD", repository)
	}
	if err := f.fetch(ctx, repository, refs, matched); err != nil {
		return err
	}
	h.wanted = map[string]bool{}
	for i, ref := range matched {
		options.Name = names[i]
		h.wanted[names[i]] = true
		if tree, err := repository.Open(ctx, ref, options); err != nil {
			h.failures[names[i]] = err
		} else {
			h.trees = append(h.trees, tree)
		}
	}
	if len(matched) == 0 {
		return errors.New("no branch or tag matches")
	}
	return nil
}

// match picks the entry's refs and names their repos. A tag that has a branch's name becomes name@tags/tag.
func (e *entry) match(refs []source.Ref) (names []string, matched []source.Ref) {
	taken := map[string]bool{}
	pick := func(kind string, patterns []query.Pattern) {
		for _, ref := range refs {
			short, isKind := strings.CutPrefix(ref.Name, "refs/"+kind)
			if !isKind || !slices.ContainsFunc(patterns, func(p query.Pattern) bool { return p.Match(short) }) {
				continue
			}
			for taken[short] {
				short = kind + short
			}
			taken[short] = true
			names = append(names, e.name+"@"+strings.ToValidUTF8(short, "\uFFFD"))
			matched = append(matched, ref)
		}
	}
	pick("heads/", e.branches)
	pick("tags/", e.tags)
	if i := slices.IndexFunc(refs, func(ref source.Ref) bool { return ref.Name == "HEAD" }); i >= 0 && !e.hasPatterns() {
		return []string{e.name}, refs[i : i+1]
	}
	return names, matched
}

// fetch lets the first fetch of a fork wait for one of its kin that is under way, which brings most of its objects.
// Kin have the same base name, or some ref at the same object. It waits for a quarter of its time at most.
func (f *fetcher) fetch(ctx context.Context, repository *source.Repository, refs, matched []source.Ref) error {
	first, err := repository.Unfetched(ctx)
	if err != nil {
		return err
	}
	if !first {
		return repository.Fetch(ctx, matched)
	}
	marks := []string{source.DefaultName(repository.String())}
	for _, ref := range refs {
		if strings.HasPrefix(ref.Name, "refs/heads/") || strings.HasPrefix(ref.Name, "refs/tags/") {
			marks = append(marks, ref.Object)
		}
	}
	kin, done := f.joinClones(marks)
	defer done()
	select {
	case <-kin:
	case <-time.After(f.options.Timeout / 4):
	case <-ctx.Done():
	}
	return repository.Fetch(ctx, matched)
}

// joinClones returns a channel that closes when the caller should fetch, and what to call when it has.
func (f *fetcher) joinClones(marks []string) (turn <-chan struct{}, done func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, mark := range marks {
		if kin := f.clones[mark]; kin != nil {
			return kin, func() {}
		}
	}
	now := make(chan struct{})
	finished := make(chan struct{})
	close(now)
	for _, mark := range marks {
		f.clones[mark] = finished
	}
	return now, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		for _, mark := range marks {
			delete(f.clones, mark)
		}
		close(finished)
	}
}
