package source

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The mirror is one bare repository for all URLs, so that forks share their objects, on disk and in transfer.
// It has no remotes, and names its refs by hashes: no URL is written down, and no two names can clash.

func mirrorPath(cacheDir string) (string, error) {
	if cacheDir == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no place for mirrors of URLs: %w", err)
		}
		cacheDir = filepath.Join(userCache, "tine")
	}
	return filepath.Abs(filepath.Join(cacheDir, "mirror.git"))
}

func openMirror(ctx context.Context, cacheDir string) (string, error) {
	mirror, err := mirrorPath(cacheDir)
	if err != nil || isGitDir(mirror) {
		return mirror, err
	}
	if err := os.MkdirAll(filepath.Dir(mirror), 0o700); err != nil {
		return "", err
	}
	temp, err := os.MkdirTemp(filepath.Dir(mirror), "mirror-*")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	if _, err := runGit(ctx, gitCommand(ctx, "init", "--quiet", "--bare", "--template=", "--", temp)); err != nil {
		return "", err
	}
	// Another writer may have been first.
	if err := os.Rename(temp, mirror); err != nil && !isGitDir(mirror) {
		return "", err
	}
	return mirror, nil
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
	have, err := r.mirroredRefs(ctx)
	if err != nil {
		return err
	}
	var stale []Ref
	for _, ref := range refs {
		if have[r.mirrorRef(ref.Name)] != ref.Object {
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
	_, err = r.git(ctx, deletions.String(), "-c", "core.packedRefsTimeout=30000", "update-ref", "--stdin")
	return err
}

func (r *Repository) fetch(ctx context.Context, refs ...Ref) error {
	if len(refs) == 0 {
		return nil
	}
	var refspecs strings.Builder
	for _, ref := range refs {
		refspecs.WriteString("+" + ref.Name + ":" + r.mirrorRef(ref.Name) + "\n")
	}
	// Skipping finds what an unrelated repository shares, which is nothing, without offering it every commit.
	// Without --update-shallow, git leaves out a shallow clone's refs and still succeeds.
	_, err := r.git(ctx, refspecs.String(), "-c", "fetch.negotiationAlgorithm=skipping",
		"fetch", "--quiet", "--stdin", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc",
		"--no-recurse-submodules", "--update-shallow", "--", r.location)
	return err
}

var commitHash = regexp.MustCompile(`^[0-9a-fA-F]{4,40}$`)

// fetchRevision fetches a ref or a commit, which steps such as ~2 may follow, and returns its name in the mirror.
func (r *Repository) fetchRevision(ctx context.Context, revision string) (string, error) {
	refs, err := r.Refs(ctx)
	if err != nil {
		return "", err
	}
	end := strings.IndexAny(revision+"~", "~^")
	start := revision[:end]
	steps := revision[end:]
	for _, name := range []string{start, "refs/" + start, "refs/tags/" + start, "refs/heads/" + start} {
		if i := slices.IndexFunc(refs, func(ref Ref) bool { return ref.Name == name }); i >= 0 {
			return r.mirrorRef(name) + steps, r.fetch(ctx, refs[i])
		}
	}
	if !commitHash.MatchString(start) {
		return "", r.noRevision(revision)
	}
	if len(start) == 40 && r.fetch(ctx, Ref{Name: start}) == nil {
		return revision, nil
	}
	// No server gives out a commit by part of its hash, and some not by all of it.
	return revision, r.fetch(ctx, slices.DeleteFunc(refs, func(ref Ref) bool {
		return !strings.HasPrefix(ref.Name, "refs/heads/") && !strings.HasPrefix(ref.Name, "refs/tags/")
	})...)
}

// RepackMirror lets git repack the mirror, if there is one and it has gathered many packs.
func RepackMirror(ctx context.Context, cacheDir string) error {
	mirror, err := mirrorPath(cacheDir)
	if err != nil || !isGitDir(mirror) {
		return err
	}
	_, err = runGit(ctx, gitCommand(ctx, "--git-dir="+mirror, "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet"))
	return err
}
