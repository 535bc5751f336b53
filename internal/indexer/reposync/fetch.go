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
	// maxFastFetches run at once. A fetch stops counting after slowFetchAfter, so that it does not hold up the rest.
	maxFastFetches = 8
	slowFetchAfter = time.Second
	// maxFetches bounds all fetches, including the slow ones.
	maxFetches = 256
	// listTimeout bounds the listing of refs, which moves little data.
	listTimeout = time.Minute
)

// A fetchResult is the outcome of fetching one entry.
type fetchResult struct {
	entry *entry
	// trees are open, and wait to be indexed.
	trees []*source.Tree
	// wanted has the names of all the entry's repos. It is nil if they could not be listed, and then none is removed.
	wanted map[string]bool
	// err is a failure of the whole entry, and failures are those of single repos.
	err      error
	failures map[string]error
	// unfetched has, in a dry run, the commit of each repo that has no tree because that would take a fetch.
	unfetched map[string]string
}

// errEmpty is no failure for a discovered repository, unless it once had commits.
var errEmpty = errors.New("the source has no branch or tag")

func (r *fetchResult) close() {
	for _, tree := range r.trees {
		_ = tree.Close() // Nothing was written.
	}
}

// A fetcher gets entries ready for indexing, many at once.
type fetcher struct {
	options Options
	// isReadOnly is for a dry run.
	isReadOnly bool
	// fastSlots and slots are semaphores, for maxFastFetches and maxFetches.
	fastSlots, slots chan struct{}

	mu sync.Mutex
	// clones has the first fetches under way, under each key by which a fork would recognize them.
	clones map[string]chan struct{}
}

func newFetcher(options Options) *fetcher {
	return &fetcher{
		options: options, clones: map[string]chan struct{}{},
		fastSlots: make(chan struct{}, maxFastFetches), slots: make(chan struct{}, maxFetches),
	}
}

// fetchAndSend fetches an entry and sends the result. It holds its slot until the result is received, so that
// fetching does not run far ahead of indexing.
func (f *fetcher) fetchAndSend(ctx context.Context, e *entry, check fetchCheck, to chan<- *fetchResult) {
	if e.tracker != nil {
		e.tracker.slots <- struct{}{}
		defer func() { <-e.tracker.slots }()
	}
	f.slots <- struct{}{}
	defer func() { <-f.slots }()
	f.fastSlots <- struct{}{}
	releaseFastSlot := sync.OnceFunc(func() { <-f.fastSlots })
	defer releaseFastSlot()
	slow := time.AfterFunc(slowFetchAfter, releaseFastSlot)

	r := &fetchResult{entry: e, failures: map[string]error{}, unfetched: map[string]string{}}
	limited, cancel := withTimeout(ctx, f.options.Timeout)
	r.err = f.openTrees(limited, r)
	if err := check(limited, r.trees); err != nil {
		r.close()
		r = &fetchResult{entry: e, err: err}
	}
	cancel()
	slow.Stop()
	select {
	case to <- r:
	case <-ctx.Done():
		r.close()
	}
}

func withTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("timed out after %s", limit))
}

// openTrees fetches an entry, and opens a tree for each of its repos.
func (f *fetcher) openTrees(ctx context.Context, r *fetchResult) error {
	e := r.entry
	options := f.optionsOf(e)
	if !e.hasPatterns() && !source.IsURL(e.location) {
		tree, err := source.Open(ctx, e.location, options)
		if err == nil {
			r.trees = []*source.Tree{tree}
			r.wanted = map[string]bool{e.name: true}
		}
		return err
	}
	repository, refs, err := f.listRefs(ctx, e)
	if err != nil {
		return err
	}
	names, matched := e.match(refs)
	if f.isReadOnly && source.IsURL(e.location) {
		err = preview(ctx, repository, r, options, names, matched)
	} else if err = f.fetch(ctx, repository, refs, matched); err == nil {
		openRefs(ctx, repository, r, options, names, matched)
	}
	if err != nil {
		return err
	}
	r.wanted = map[string]bool{}
	for _, name := range names {
		r.wanted[name] = true
	}
	// Few of an organisation's repositories need have a branch such as release/19.x.
	if len(matched) == 0 && e.tracker == nil {
		return errors.New("no branch or tag matches")
	}
	return nil
}

func (f *fetcher) optionsOf(e *entry) source.Options {
	options := e.options
	options.Name = e.name
	options.CacheDir = f.options.CacheDir
	options.Omit = f.options.Omit
	if f.isReadOnly && options.History {
		// Preparing history writes to the cache. Without it, a work tree would not be taken at HEAD.
		options.History = false
		options.Revision = source.Head.Name
	}
	return options
}

func (f *fetcher) listRefs(ctx context.Context, e *entry) (*source.Repository, []source.Ref, error) {
	locate := source.Locate
	if f.isReadOnly {
		locate = source.LocateReadOnly
	}
	repository, err := locate(ctx, e.location, e.name, f.options.CacheDir)
	if err != nil {
		return nil, nil, err
	}
	repository.UseLogin(e.login)
	listing, cancel := withTimeout(ctx, listTimeout)
	defer cancel()
	refs, err := repository.Refs(listing)
	switch {
	case err != nil || len(refs) > 0:
	case e.tracker != nil:
		err = errEmpty
	case e.hasPatterns():
		err = fmt.Errorf("%q has no commit at HEAD", repository)
	}
	return repository, refs, err
}

func openRefs(
	ctx context.Context, repository *source.Repository, r *fetchResult, options source.Options,
	names []string, matched []source.Ref,
) {
	// If that fails, each ref is looked up alone, so that a damaged one fails no other.
	_ = repository.Resolve(ctx, matched)
	for i, ref := range matched {
		options.Name = names[i]
		if tree, err := repository.Open(ctx, ref, options); err != nil {
			r.failures[names[i]] = err
		} else {
			r.trees = append(r.trees, tree)
		}
	}
}

// match picks the entry's refs and names their repos. A tag that has a branch's name becomes name@tags/tag.
func (e *entry) match(refs []source.Ref) (names []string, matched []source.Ref) {
	if !e.hasPatterns() {
		return []string{e.name}, []source.Ref{source.Head}
	}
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
	return names, matched
}

// fetch fetches the matched refs. A first fetch waits for that of a related repository, if one is under way, since
// that brings most of its objects. Related repositories have the same base name, or a ref at the same object.
// The wait takes at most a quarter of the timeout.
func (f *fetcher) fetch(ctx context.Context, repository *source.Repository, refs, matched []source.Ref) error {
	first, err := repository.Unfetched(ctx)
	if err != nil {
		return err
	}
	if !first {
		return repository.Fetch(ctx, matched)
	}
	keys := []string{source.DefaultName(repository.String())}
	for _, ref := range refs {
		keys = append(keys, ref.Object)
	}
	turn, done := f.joinClones(keys)
	defer done()
	select {
	case <-turn:
	case <-time.After(f.options.Timeout / 4):
	case <-ctx.Done():
	}
	return repository.Fetch(ctx, matched)
}

// joinClones returns a channel that closes when the caller should fetch, and what to call when it is done.
func (f *fetcher) joinClones(keys []string) (turn <-chan struct{}, done func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, key := range keys {
		if running := f.clones[key]; running != nil {
			return running, func() {}
		}
	}
	now := make(chan struct{})
	finished := make(chan struct{})
	close(now)
	for _, key := range keys {
		f.clones[key] = finished
	}
	return now, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		for _, key := range keys {
			delete(f.clones, key)
		}
		close(finished)
	}
}
