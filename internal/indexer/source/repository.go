package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// A Repository is a git repository: on this machine, or at a URL and read through the mirror.
type Repository struct {
	location string
	// gitDir has the objects. For a URL it is the mirror.
	gitDir string
	// folder is the location's place in its work tree. It is empty or ends in a slash.
	folder string
	remote bool
	login  *Login
	// namespace is the folder of a URL's refs in the mirror.
	namespace string
	// shallowMirror is the gitDir of a URL that turns out to be shallow.
	shallowMirror GitDir
	// borrower is set once the history of a local repository has been asked for.
	borrower GitDir
	// resolved has what Resolve found, by local name.
	resolved map[string]resolvedCommit
}

// A Ref is HEAD, a branch or a tag, by its full name.
type Ref struct {
	Name string
	// Object is in hexadecimal. For an annotated tag it is the tag's own name, not its commit's.
	Object string
}

// Head is the HEAD of a URL. Its object is not known without a fetch, since git can list it only with all other refs.
var Head = Ref{Name: "HEAD"}

// Locate finds a repository by path or URL, without using the network.
// The user's name for it keeps its refs in the mirror apart from those of others who follow the same URL.
func Locate(ctx context.Context, location, name, cacheDir string) (*Repository, error) {
	if err := checkGitVersion(); err != nil {
		return nil, err
	}
	if IsURL(location) {
		r, err := locateURL(location, name, cacheDir)
		if err != nil {
			return nil, err
		}
		return r, r.createMirror(ctx)
	}
	if err := checkDirectory(location); err != nil {
		return nil, err
	}
	found, err := runGit(ctx, gitCommand(ctx, "-C", location, "rev-parse", "--absolute-git-dir", "--show-prefix"))
	if err != nil {
		return nil, fmt.Errorf("%q: %w", location, err)
	}
	gitDir, folder, _ := strings.Cut(strings.TrimSuffix(found, "\n"), "\n")
	return &Repository{location: location, gitDir: gitDir, folder: folder}, nil
}

// isGitDir reports whether a directory is a bare repository or the .git of a work tree.
func isGitDir(dir string) bool {
	for name, isDir := range map[string]bool{"HEAD": false, "objects": true, "refs": true} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.IsDir() != isDir {
			return false
		}
	}
	return true
}

func (r *Repository) String() string { return Redact(r.location) }

func (r *Repository) git(ctx context.Context, input string, arguments ...string) (string, error) {
	out, err := runGit(ctx, r.addLogin(GitDir(r.gitDir).command(ctx, input, arguments)))
	if err != nil {
		return "", fmt.Errorf("%q: %w", r, err)
	}
	return out, nil
}

// Refs lists the branches and tags that the repository has now. A code host's other refs can take megabytes.
func (r *Repository) Refs(ctx context.Context) ([]Ref, error) {
	from := r.gitDir
	if r.remote {
		from = r.location
	}
	listing, err := r.git(ctx, "", "ls-remote", "--heads", "--tags", "--", from)
	if err != nil {
		return nil, err
	}
	var refs []Ref
	for line := range strings.Lines(listing) {
		object, name, found := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if found && !strings.HasSuffix(name, "^{}") {
			refs = append(refs, Ref{Name: name, Object: object})
		}
	}
	return refs, nil
}

// Open makes a tree of a ref, which for a URL must have been fetched.
func (r *Repository) Open(ctx context.Context, ref Ref, options Options) (*Tree, error) {
	layout, err := newLayout(options)
	if err != nil {
		return nil, err
	}
	options.Revision = ref.Name
	return r.open(ctx, r.localName(ref), options, layout)
}

// resolveRevision returns a name that gitDir has for a user's revision, after fetching it if need be.
func (r *Repository) resolveRevision(ctx context.Context, revision string) (string, error) {
	revision = cmp.Or(revision, "HEAD")
	if strings.HasPrefix(revision, "-") {
		return "", fmt.Errorf("revision %q looks like an option", revision)
	}
	if strings.ContainsFunc(revision, unicode.IsControl) {
		return "", fmt.Errorf("revision %q has a control character", revision)
	}
	if !r.remote {
		return revision, nil
	}
	name, err := r.fetchRevision(ctx, revision)
	if errors.Is(err, errShallowSource) {
		return r.fetchRevision(ctx, revision)
	}
	return name, err
}

func (r *Repository) noRevision(revision string) error {
	if revision == "" || revision == "HEAD" {
		return fmt.Errorf("%q has no commit at HEAD; name a revision", r)
	}
	return fmt.Errorf("%q has no revision %q that names one commit", r, revision)
}
