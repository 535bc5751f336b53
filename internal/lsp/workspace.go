package lsp

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"golang.org/x/sync/semaphore"

	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/lsp/checkout"
)

// findTimeout keeps a server that does not answer from holding up every later request.
const findTimeout = time.Minute

// A workspace has the connection to Tine, and remembers which repo each directory is a checkout of.
type workspace struct {
	config   Config
	messages *messages

	connecting sync.Mutex
	client     *client.Client

	// finding guards the rest. Unlike a mutex, a cancelled request can stop waiting for it.
	finding *semaphore.Weighted
	roots   map[string]*root
	// last is the checkout that was last used.
	last checkout.Checkout
}

// A root is a git work tree, a folder of the editor's, or the directory of a file outside both.
type root struct {
	fingerprint string
	// checkouts has several if its subdirectories were indexed apart.
	checkouts []checkout.Checkout
	// searched has the outcome for each directory that is in none of them.
	searched map[string]search
}

type search struct {
	generation uint64
	match      checkout.Match
	err        error
}

func newWorkspace(config Config, messages *messages) *workspace {
	return &workspace{config: config, messages: messages, finding: semaphore.NewWeighted(1), roots: map[string]*root{}}
}

func (w *workspace) connect() (*client.Client, error) {
	w.connecting.Lock()
	defer w.connecting.Unlock()
	if w.client == nil {
		connected, err := w.config.Connect()
		if err != nil {
			return nil, err
		}
		w.client = connected
	}
	return w.client, nil
}

func (w *workspace) forget(ctx context.Context) {
	if w.finding.Acquire(ctx, 1) == nil {
		defer w.finding.Release(1)
		clear(w.roots)
	}
}

// checkoutOf returns the checkout that answers for a file. Without a file, it is the one that the user was last in.
func (w *workspace) checkoutOf(
	ctx context.Context, file string, folders []string, generation uint64,
) (checkout.Checkout, error) {
	if c, _, isCopy := parseCopy(w.config.CacheDir, file); isCopy {
		return c, nil
	}
	if err := w.finding.Acquire(ctx, 1); err != nil {
		return checkout.Checkout{}, err
	}
	defer w.finding.Release(1)
	if file == "" && w.last.Repo != "" {
		return w.last, nil
	}
	query, isOutside := queryFor(file, folders)
	if query.Root == "" {
		return checkout.Checkout{}, errors.New("open a file or a folder first")
	}
	query.Repo = w.config.Repo
	if isOutside && w.last.Repo != "" && query.Repo != "" {
		return w.last, nil
	}
	c, err := w.find(ctx, query, generation)
	switch {
	case err == nil:
		w.last = c
	case isOutside && w.last.Repo != "" && errors.Is(err, checkout.ErrUnknown):
		// A build directory or a scratch file most likely goes with the code that the user came from.
		return w.last, nil
	}
	return c, err
}

// queryFor finds the root of a file. It reports whether the file is outside every work tree and folder.
func queryFor(file string, folders []string) (query checkout.Query, isOutside bool) {
	if file == "" {
		if len(folders) > 0 {
			query.Root = realPath(folders[0])
		}
		return query, false
	}
	query = checkout.Query{File: file, Root: checkout.WorkTree(filepath.Dir(file))}
	if query.Root != "" {
		return query, false
	}
	for _, folder := range folders {
		if _, isBelow := checkout.Below(realPath(folder), file); isBelow {
			query.Root = realPath(folder)
			return query, false
		}
	}
	query.Root = filepath.Dir(file)
	return query, true
}

func (w *workspace) find(ctx context.Context, query checkout.Query, generation uint64) (checkout.Checkout, error) {
	fingerprint := checkout.Fingerprint(ctx, checkout.WorkTree(query.Root))
	if err := ctx.Err(); err != nil {
		return checkout.Checkout{}, err
	}
	known := w.roots[query.Root]
	if known == nil || known.fingerprint != fingerprint {
		known = &root{fingerprint: fingerprint, searched: map[string]search{}}
		w.roots[query.Root] = known
	}
	for _, c := range known.checkouts {
		if _, isInside := c.RepoPath(query.File); isInside {
			return c, nil
		}
	}
	dir := filepath.Dir(query.File)
	outcome, isSearched := known.searched[dir]
	if !isSearched || outcome.generation != generation {
		ctx, cancel := context.WithTimeout(ctx, findTimeout)
		defer cancel()
		outcome = search{generation: generation}
		if outcome.match, outcome.err = checkout.Find(ctx, w.client, query); outcome.err == nil {
			w.remember(ctx, known, outcome.match)
		} else if !errors.Is(outcome.err, checkout.ErrUnknown) {
			return checkout.Checkout{}, outcome.err
		}
		known.searched[dir] = outcome
	}
	if outcome.err != nil && len(known.checkouts) > 0 {
		return known.checkouts[0], nil
	}
	return outcome.match.Checkout, outcome.err
}

// remember keeps a checkout, and tells the user of it unless it is known.
func (w *workspace) remember(ctx context.Context, known *root, match checkout.Match) {
	if slices.Contains(known.checkouts, match.Checkout) {
		return
	}
	known.checkouts = append(known.checkouts, match.Checkout)
	w.messages.log(ctx, "%s is %s:/%s (chosen by %s)", match.Dir, match.Repo, match.Prefix, match.Evidence)
	if len(match.Ties) > 0 && match.Repo != w.last.Repo {
		w.messages.show(ctx, protocol.MessageTypeInfo, "using the repo %s, but %s would fit as well; to choose, %v",
			match.Repo, checkout.List(match.Ties), checkout.ErrUnknown)
	}
}
