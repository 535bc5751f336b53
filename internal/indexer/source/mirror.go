package source

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The mirror is one bare repository for all URLs, so that forks share their objects, on disk and in transfer.
// It has no remotes, and names its refs by hashes: no URL is written down, and no two names can clash.
//
// A shallow source that the mirror cannot complete gets a repository of its own. Git keeps one list of the commits
// at which history ends, so in the mirror it would cut everyone's history there, and fetches would race to write it.

// CacheDir returns the absolute path of the directory that holds the mirror. It defaults to one in the user's cache.
func CacheDir(dir string) (string, error) {
	if dir == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no place for mirrors of URLs: %w", err)
		}
		dir = filepath.Join(userCache, "tine")
	}
	return filepath.Abs(dir)
}

// locateURL finds the repository that would hold a URL's objects.
func locateURL(location, name, cacheDir string) (*Repository, error) {
	if err := CheckURL(location); err != nil {
		return nil, err
	}
	cache, err := CacheDir(cacheDir)
	if err != nil {
		return nil, err
	}
	r := &Repository{location: location, remote: true, namespace: namespace(location, name)}
	r.shallowMirror = GitDir(filepath.Join(cache, "shallow", shortHash(r.namespace)+".git"))
	r.gitDir = filepath.Join(cache, "mirror.git")
	if r.shallowMirror.Exists() {
		r.gitDir = string(r.shallowMirror)
	}
	return r, nil
}

// createMirror makes sure that the repository of locateURL exists.
func (r *Repository) createMirror(ctx context.Context) error {
	mirror := GitDir(r.gitDir)
	if mirror == r.shallowMirror {
		return nil
	}
	if err := discardIfShallow(mirror); err != nil {
		return err
	}
	return mirror.create(ctx, "sha1")
}

var discarding sync.Mutex

// discardIfShallow deletes a mirror into which an earlier release fetched a shallow source.
func discardIfShallow(mirror GitDir) error {
	discarding.Lock()
	defer discarding.Unlock()
	if mirror.Shallow() == "" {
		return nil
	}
	aside := string(mirror) + ".old"
	if err := errors.Join(os.RemoveAll(aside), os.Rename(string(mirror), aside)); err != nil {
		return err
	}
	return os.RemoveAll(aside)
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

func namespace(location, name string) string {
	return "refs/tine/" + shortHash(Redact(location)+"\n"+name) + "/"
}

func (r *Repository) mirrorRef(ref string) string { return r.namespace + shortHash(ref) }

// mirroredRefs maps the mirror's refs for this URL to their objects.
func (r *Repository) mirroredRefs(ctx context.Context) (map[string]string, error) {
	listing, err := r.git(ctx, "", "for-each-ref", "--format=%(refname) %(objectname)", r.namespace)
	have := map[string]string{}
	for line := range strings.Lines(listing) {
		name, object, _ := strings.Cut(strings.TrimSpace(line), " ")
		have[name] = object
	}
	return have, err
}

// Unfetched reports whether the repository is a URL that has no ref in the mirror yet.
func (r *Repository) Unfetched(ctx context.Context) (bool, error) {
	if !r.remote {
		return false, nil
	}
	have, err := r.mirroredRefs(ctx)
	return len(have) == 0, err
}

// Fetch brings those refs of a URL into the mirror that it lacks, and deletes the URL's other refs.
func (r *Repository) Fetch(ctx context.Context, refs []Ref) error {
	if !r.remote {
		return nil
	}
	err := r.update(ctx, refs)
	if errors.Is(err, errShallowSource) {
		return r.update(ctx, refs)
	}
	return err
}

func (r *Repository) update(ctx context.Context, refs []Ref) error {
	have, err := r.mirroredRefs(ctx)
	if err != nil {
		return err
	}
	var stale []Ref
	for _, ref := range refs {
		if ref.Object == "" || have[r.mirrorRef(ref.Name)] != ref.Object {
			stale = append(stale, ref)
		}
		delete(have, r.mirrorRef(ref.Name))
	}
	if err := r.fetch(ctx, stale...); err != nil || len(have) == 0 {
		return err
	}
	var deletions strings.Builder
	for name := range have {
		deletions.WriteString("delete " + name + "\n")
	}
	return r.write(ctx, deletions.String(), "-c", "core.packedRefsTimeout=30000", "update-ref", "--stdin")
}

func (r *Repository) write(ctx context.Context, input string, arguments ...string) error {
	dir := GitDir(r.gitDir)
	if err := dir.write(ctx, r.addLogin(dir.command(ctx, input, arguments))); err != nil {
		return fmt.Errorf("%q: %w", r, err)
	}
	return nil
}

// fetch fails with errShallowSource after it has moved to the source's own repository. The caller then starts again.
func (r *Repository) fetch(ctx context.Context, refs ...Ref) error {
	if len(refs) == 0 {
		return nil
	}
	var refspecs strings.Builder
	for _, ref := range refs {
		refspecs.WriteString("+" + ref.Name + ":" + r.mirrorRef(ref.Name) + "\n")
	}
	// Skipping finds what an unrelated repository shares, which is nothing, without offering it every commit.
	arguments := []string{
		"-c", "fetch.negotiationAlgorithm=skipping", "fetch", "--quiet", "--stdin", "--no-tags", "--no-prune",
		"--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules",
	}
	if r.gitDir == string(r.shallowMirror) {
		// This is as deep as the source goes, also after it has been deepened.
		arguments = append(arguments, "--depth=2147483647")
	}
	err := r.write(ctx, refspecs.String(), append(arguments, "--", r.location)...)
	switch {
	case errors.Is(err, errShallowSource) && r.gitDir != string(r.shallowMirror):
		if err := r.shallowMirror.create(ctx, "sha1"); err != nil {
			return err
		}
		r.gitDir = string(r.shallowMirror)
		return errShallowSource
	case err != nil && len(refs) == 1 && strings.Contains(err.Error(), "couldn't find remote ref"):
		return r.noRevision(refs[0].Name)
	}
	return err
}

var commitHash = regexp.MustCompile(`^[0-9a-fA-F]{4,40}$`)

// fetchRevision fetches a ref or a commit, which steps such as ~2 may follow, and returns its name in the mirror.
func (r *Repository) fetchRevision(ctx context.Context, revision string) (string, error) {
	end := strings.IndexAny(revision+"~", "~^")
	start := revision[:end]
	steps := revision[end:]
	if start == Head.Name {
		return r.mirrorRef(start) + steps, r.fetch(ctx, Head)
	}
	refs, err := r.Refs(ctx)
	if err != nil {
		return "", err
	}
	for _, name := range []string{start, "refs/" + start, "refs/tags/" + start, "refs/heads/" + start} {
		if i := slices.IndexFunc(refs, func(ref Ref) bool { return ref.Name == name }); i >= 0 {
			return r.mirrorRef(name) + steps, r.fetch(ctx, refs[i])
		}
	}
	switch {
	case start == "" || strings.ContainsAny(start, ":*?[\\ "):
		return "", r.noRevision(revision)
	case !commitHash.MatchString(start):
		// It may be a ref that is not listed, such as pull/1/head.
		return r.mirrorRef(start) + steps, r.fetch(ctx, Ref{Name: start})
	case len(start) == 40:
		if err := r.fetch(ctx, Ref{Name: start}); err == nil || errors.Is(err, errShallowSource) {
			return revision, err
		}
	}
	// No server gives out a commit by part of its hash, and some not by all of it.
	return revision, r.fetch(ctx, refs...)
}

// RepackMirror lets git repack the mirror, and each shallow source's, if it has gathered many packs.
func RepackMirror(ctx context.Context, cacheDir string) error {
	cache, err := CacheDir(cacheDir)
	if err != nil {
		return err
	}
	mirrors := []string{"mirror.git"}
	shallow, _ := fs.Glob(os.DirFS(cache), "shallow/*.git") // The pattern is valid.
	for _, name := range append(mirrors, shallow...) {
		if mirror := GitDir(filepath.Join(cache, name)); mirror.Exists() {
			err = errors.Join(err, mirror.Write(ctx, "", "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet"))
		}
	}
	return err
}
