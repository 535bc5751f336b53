package lsp

import (
	"context"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lsp/retry"
	"github.com/tine-search/tine/internal/query"
)

// includePattern matches the directive of C and that of TableGen.
var includePattern = regexp.MustCompile(`^\s*(?:#\s*(?:include|include_next|import)|include)\s*(["<])([^">]+)[">]`)

// includedAt returns the file that the line at an offset includes. It reports false if the line is no include.
func (r *request) includedAt(ctx context.Context, f *file, offset int) (included *file, isInclude bool, _ error) {
	groups := includePattern.FindStringSubmatch(f.text.Line(f.text.LineOf(offset)))
	if groups == nil {
		return nil, false, nil
	}
	request := requestOf(f.path, preprocess.Include{Name: groups[2], Angled: groups[1] == "<"})
	paths, err := r.findHeaders(ctx, []include.Request{request})
	if err == nil && paths[0] != "" {
		included, err = r.open(ctx, paths[0])
	}
	return included, true, err
}

// findHeaders returns the path that each of some includes means, or "".
func (r *request) findHeaders(ctx context.Context, requests []include.Request) ([]string, error) {
	names := make([]string, len(requests))
	for i, request := range requests {
		names[i] = include.BaseName(request.Name)
	}
	named, err := r.filesNamed(ctx, names)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(requests))
	for i, request := range requests {
		candidates := named[names[i]]
		if beside := path.Join(path.Dir(request.From), request.Name); !request.Angled && r.hasLocally(beside) {
			paths[i] = beside
			continue
		}
		matches := include.Rank(request, candidates)
		if len(matches) == 0 && !request.IsSystem {
			candidates = r.unindexedHeaders(request)
			matches = include.Rank(request, candidates)
		}
		if len(matches) > 0 {
			paths[i] = candidates[matches[0].Index]
		}
	}
	return paths, nil
}

// unindexedHeaders looks for a new header in the includer's parents, and in their folders named include.
func (r *request) unindexedHeaders(request include.Request) (paths []string) {
	for dir := request.From; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		paths = append(paths, path.Join(dir, request.Name), path.Join(dir, "include", request.Name))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !r.hasLocally(path) })
}

func (r *request) hasLocally(path string) bool {
	local, hasPlace := r.localPath(path)
	if !hasPlace {
		return false
	}
	if text, _ := r.buffers.find(local); text != nil {
		return true
	}
	_, err := os.Stat(local)
	return err == nil
}

// filesNamed returns the repo's paths for each of some base names.
func (r *request) filesNamed(ctx context.Context, names []string) (map[string][]string, error) {
	// A query has at most 8 KiB, and a file's name at most 255 bytes.
	const maxPatternBytes, maxNameBytes = 7 << 10, 255
	// A request often comes while the same headers are being preloaded. It waits for those answers.
	if err := r.caches.listing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer r.caches.listing.Release(1)
	named := map[string][]string{}
	var batches [][]string
	size := maxPatternBytes
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		paths, isKnown := r.caches.named.Get(snapshotKey{r.snapshot, name})
		if named[name] = paths; isKnown || len(name) > maxNameBytes || !isPlainName(name) {
			continue
		}
		cost := len(" OR path:**/") + len(query.Quote(name))
		if size += cost; size > maxPatternBytes {
			batches = append(batches, nil)
			size = cost
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], name)
	}
	for _, batch := range batches {
		if err := r.listNamed(ctx, batch, named); err != nil {
			return nil, err
		}
		for _, name := range batch {
			r.caches.named.Add(snapshotKey{r.snapshot, strings.Clone(name)}, named[name], 1)
		}
	}
	return named, nil
}

// isPlainName reports whether a glob can stand for just this name.
func isPlainName(name string) bool {
	return name != "" && utf8.ValidString(name) && !strings.ContainsAny(name, "*?") &&
		!strings.ContainsFunc(name, unicode.IsControl)
}

func (r *request) listNamed(ctx context.Context, names []string, named map[string][]string) error {
	// A shard tests a glob by its suffix, many times faster than one regular expression for all the names.
	globs := make([]string, len(names))
	for i, name := range names {
		globs[i] = "path:" + query.Quote("**/"+name)
	}
	request := &api.SearchRequest{
		At: r.at, Query: r.repoFilter() + " (" + strings.Join(globs, " OR ") + ")",
		Paging: api.Paging{Limit: api.MaxLimit, Sort: api.SortPath},
	}
	for {
		page, err := retry.Call(ctx, r.client.Search, request)
		if err != nil {
			return err
		}
		for _, f := range page.Files {
			if name := path.Base(f.Raw()); slices.Contains(names, name) {
				named[name] = append(named[name], f.Raw())
			}
		}
		if request.Cursor = page.Next; page.Next == "" {
			return nil
		}
	}
}
