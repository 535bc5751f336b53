package history

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// retention is how long a commit stays readable after its repo has moved on. Generations are served for less.
const retention = 6 * time.Hour

// A Registry says which repos of one store have history, and where it is. It lives in the cache, beside the mirror,
// and is as disposable: the next run of the indexer writes it again.
type Registry struct {
	// dir has a record for each repo. refs is the folder of the refs that keep their commits from git's gc.
	dir, refs string
	blameDir  string
	// ungraphed has the commits that Update added, until WriteCommitGraphs has seen them.
	ungraphed map[source.GitDir][]string
}

// A record lists the commits of one repo that a generation may name, newest first.
type record struct {
	Repo     string    `json:"repo"`
	Versions []version `json:"versions"`
}

type version struct {
	Commit string `json:"commit"`
	source.Origin
	// Replaced is when a later commit was last about to be indexed in its place.
	Replaced time.Time `json:"replaced,omitzero"`
}

// NewRegistry returns the registry for the store at a location. cacheDir is as in source.Options.
func NewRegistry(cacheDir, store string) (*Registry, error) {
	cache, err := source.CacheDir(cacheDir)
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(store); err == nil {
		store = resolved
	}
	return &Registry{
		dir: filepath.Join(cache, "history", digest(store)), refs: "refs/history/" + digest(store) + "/",
		blameDir: filepath.Join(cache, "blame"), ungraphed: map[source.GitDir][]string{},
	}, nil
}

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:16])
}

func (r *Registry) path(repo string) string { return filepath.Join(r.dir, digest(repo)+".json") }

// readRecord returns an empty record for one that is missing or damaged.
func readRecord(path string) (found record) {
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &found) != nil {
		return record{}
	}
	return found
}

func (r *Registry) records() (all []record) {
	names, _ := fs.Glob(os.DirFS(r.dir), "*.json") // The pattern is valid.
	for _, name := range names {
		all = append(all, readRecord(filepath.Join(r.dir, name)))
	}
	return all
}

// Update records the history of the trees that have an Origin, and forgets that of the others and of the removed
// repos. Call it before the trees are committed on top of the stored generation.
func (r *Registry) Update(
	ctx context.Context, stored *catalog.Generation, trees []*source.Tree, removed []string,
) error {
	touched := map[source.GitDir]bool{}
	replace := func(repo string, next func(old []version) []version) error {
		old := readRecord(r.path(repo)).Versions
		versions := next(slices.Clone(old))
		for _, v := range slices.Concat(old, versions) {
			touched[v.GitDir] = true
		}
		switch {
		case len(versions) > 0:
			data, err := json.Marshal(record{Repo: repo, Versions: versions})
			return errors.Join(err, source.ReplaceFile(r.path(repo), data))
		case len(old) > 0:
			return os.RemoveAll(r.path(repo))
		}
		return nil
	}
	var err error
	for _, name := range removed {
		err = errors.Join(err, replace(name, func([]version) []version { return nil }))
	}
	for _, tree := range trees {
		err = errors.Join(err, replace(tree.Name, func(old []version) []version {
			return nextVersions(old, tree, stored.Repo(tree.Name))
		}))
	}
	if len(touched) > 0 {
		err = errors.Join(err, r.pin(ctx, touched))
	}
	if err != nil {
		return fmt.Errorf("keeping history: %w", err)
	}
	return nil
}

func nextVersions(old []version, tree *source.Tree, indexed *catalog.Repo) []version {
	if tree.Origin == nil {
		return nil
	}
	next := []version{{Commit: tree.Revision, Origin: *tree.Origin}}
	for _, v := range old {
		// The indexed commit stays for as long as indexing its successors fails.
		if v.Replaced.IsZero() || indexed != nil && indexed.Revision == v.Commit {
			v.Replaced = time.Now()
		}
		if v.Commit != tree.Revision && time.Since(v.Replaced) < retention {
			next = append(next, v)
		}
	}
	return next
}

// pin gives each recorded commit of some repositories a ref, so that it outlives a force-push, and deletes the rest.
func (r *Registry) pin(ctx context.Context, dirs map[source.GitDir]bool) (err error) {
	wanted := map[source.GitDir][]string{}
	for _, record := range r.records() {
		for _, v := range record.Versions {
			wanted[v.GitDir] = append(wanted[v.GitDir], v.Commit)
		}
	}
	for dir := range dirs {
		if dir.Exists() {
			err = errors.Join(err, r.pinIn(ctx, dir, wanted[dir]))
		}
	}
	return err
}

func (r *Registry) pinIn(ctx context.Context, dir source.GitDir, wanted []string) error {
	var listing string
	if err := dir.Read(ctx, "", readAll(&listing), "for-each-ref", "--format=%(refname)", r.refs); err != nil {
		return err
	}
	isPinned := map[string]bool{}
	for ref := range strings.FieldsSeq(listing) {
		isPinned[strings.TrimPrefix(ref, r.refs)] = true
	}
	surplus := maps.Clone(isPinned)
	var unpinned, changes strings.Builder
	for _, commit := range wanted {
		if !isPinned[commit] {
			isPinned[commit] = true
			unpinned.WriteString(commit + "\n")
		}
		delete(surplus, commit)
	}
	// A mirror that was deleted and made again lacks the older commits.
	var present string
	if unpinned.Len() > 0 {
		err := dir.Read(ctx, unpinned.String(), readAll(&present), "cat-file", "--batch-check=%(objectname)")
		if err != nil {
			return err
		}
	}
	for line := range strings.Lines(present) {
		if commit := strings.TrimSpace(line); !strings.HasSuffix(commit, " missing") {
			fmt.Fprintf(&changes, "update %s%s %s\n", r.refs, commit, commit)
			r.ungraphed[dir] = append(r.ungraphed[dir], commit)
		}
	}
	for commit := range surplus {
		fmt.Fprintf(&changes, "delete %s%s\n", r.refs, commit)
	}
	if changes.Len() == 0 {
		return nil
	}
	return dir.Write(ctx, changes.String(), "-c", "core.packedRefsTimeout=30000", "update-ref", "--stdin")
}

// WriteCommitGraphs adds the commits that Update recorded to git's commit graph, whose Bloom filters make a file's
// log several times as fast. Answers are the same without it.
func (r *Registry) WriteCommitGraphs(ctx context.Context) (err error) {
	for dir, commits := range r.ungraphed {
		split := "--split"
		// The first layer must not build on a local source's own graph, which may lack the filters.
		if _, err := os.Stat(filepath.Join(string(dir), "objects", "info", "commit-graphs")); err != nil {
			split = "--split=replace"
		}
		err = errors.Join(err, dir.Write(ctx, strings.Join(commits, "\n")+"\n",
			"commit-graph", "write", "--stdin-commits", "--changed-paths", "--no-progress", split))
	}
	clear(r.ungraphed)
	return err
}
