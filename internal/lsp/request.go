package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/internal/lsp/checkout"
	"github.com/tine-search/tine/internal/lsp/document"
	"github.com/tine-search/tine/internal/lsp/retry"
	"github.com/tine-search/tine/internal/query"
)

// A request is one question of the editor's. It sees the buffers as they were when it came, and one generation.
type request struct {
	config    *Config
	workspace *workspace
	caches    *caches
	messages  *messages
	editor    editor
	buffers   buffers

	// The rest is set by begin.
	client   *client.Client
	checkout checkout.Checkout
	at       api.At
	snapshot snapshot
	aliases  []alias
	headers  *headers
}

// A snapshot is one state of one repo.
type snapshot struct {
	repo       string
	generation uint64
	// storeTime tells a store that was made anew from the old one, whose generations had the same numbers.
	storeTime time.Time
}

type snapshotKey struct {
	snapshot
	name string
}

// caches outlive requests.
type caches struct {
	// indexed has files by path, with nil for one that the repo lacks.
	indexed *lru.Cache[snapshotKey, *document.Text]
	// named has the paths of each base name.
	named *lru.Cache[snapshotKey, []string]
	// listing is held while named is filled.
	listing *semaphore.Weighted
	// sources keep their parses. They are by local path, and valid while the text is the same.
	sources *lru.Cache[string, *sema.Source]
}

func newCaches() *caches {
	const textBytes, names, sourceBytes = 64 << 20, 20_000, 48 << 20
	return &caches{
		indexed: lru.New[snapshotKey, *document.Text](textBytes),
		named:   lru.New[snapshotKey, []string](names),
		listing: semaphore.NewWeighted(1),
		sources: lru.New[string, *sema.Source](sourceBytes),
	}
}

// begin connects, and finds the generation and the checkout for a file, as the editor spells it. There may be no file.
func (r *request) begin(ctx context.Context, editorPath string) (err error) {
	if r.client, err = r.workspace.connect(); err != nil {
		return err
	}
	newest, err := r.newestGeneration(ctx)
	if err != nil {
		return err
	}
	resolved := ""
	if editorPath != "" {
		resolved = resolveDocument(editorPath)
		r.aliases = aliasesAbove(filepath.Dir(editorPath))
	}
	if _, _, isCopy := parseCopy(r.config.CacheDir, resolved); isCopy || editorPath == "" {
		r.aliases = nil
		for _, folder := range r.editor.folders {
			r.aliases = append(r.aliases, aliasesAbove(folder)...)
		}
	}
	if r.checkout, err = r.workspace.checkoutOf(ctx, resolved, r.editor.folders, newest.Generation); err != nil {
		return err
	}
	r.at = api.At{Generation: newest.Generation}
	r.snapshot = snapshot{repo: r.checkout.Repo, generation: newest.Generation}
	if len(newest.Repos) > 0 {
		r.snapshot.storeTime = newest.Repos[0].IndexedAt.UTC()
	}
	r.headers = newHeaders(r)
	return nil
}

func (r *request) newestGeneration(ctx context.Context) (*api.Repos, error) {
	ctx, cancel := context.WithTimeout(ctx, r.config.ConnectTimeout)
	defer cancel()
	newest, err := retry.Call(ctx, r.client.Repos, &api.ReposRequest{ListPaging: api.ListPaging{Limit: 1}})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("the server has not answered in %v", r.config.ConnectTimeout)
	}
	return newest, err
}

func (r *request) repoFilter() string { return query.ExactRepo(r.checkout.Repo) }
