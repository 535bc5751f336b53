package source

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// open makes a tree of the commit that gitDir knows by a name.
func (r *Repository) open(ctx context.Context, name string, options Options, layout *layout) (*Tree, error) {
	origin, err := r.origin(ctx, options, layout)
	if err != nil {
		return nil, err
	}
	d := acquireDatabase(r.gitDir)
	commit, root, err := r.resolve(ctx, d, name, options.Revision)
	if err != nil {
		d.release()
		return nil, err
	}
	// The tree outlives the call that opened it.
	c := &commitPart{
		ctx: context.WithoutCancel(ctx), repository: r, database: d, layout: layout, commit: commit, root: root,
	}
	c.findMissing = sync.OnceValue(c.describeMissing)
	state := root
	if options.SkipMissing {
		if c.missing, err = r.missingObjects(ctx, root); err != nil {
			d.release()
			return nil, err
		}
	}
	if len(c.missing) > 0 {
		// The tree is indexed again once some of them arrive.
		state += " " + shortHash(strings.Join(slices.Sorted(maps.Keys(c.missing)), " "))
	}
	base := &part{prefix: layout.prefix, state: state, list: c.list, read: c.read, close: sync.OnceFunc(d.release)}
	tree := &Tree{Name: options.Name, Revision: commit, Origin: origin}
	if r.remote {
		tree.RemoteRoot = layout.prefix
	}
	return assemble(ctx, tree, base, layout)
}

// A commitPart lists and reads the files of one commit.
type commitPart struct {
	ctx          context.Context
	repository   *Repository
	database     *database
	layout       *layout
	commit, root string
	// missing has the objects that are skipped because git lacks them.
	missing map[string]bool
	// findMissing is describeMissing, run once.
	findMissing func() error
}

func (c *commitPart) list() ([]File, error) {
	files, err := c.listWithout(c.missing)
	if err != nil {
		return nil, cmp.Or(c.findMissing(), fmt.Errorf("%q at %.12s: %w", c.repository, c.commit, err))
	}
	return files, nil
}

// listWithout lists the commit, with one skipped entry for each folder that is missing.
func (c *commitPart) listWithout(missing map[string]bool) ([]File, error) {
	d := c.database
	d.listing.Lock()
	defer d.listing.Unlock()
	l := &lister{database: d, folders: d.folders, missing: missing}
	if len(missing) > 0 {
		// Other trees must not share a listing with holes.
		l.folders = map[string]*folder{}
	}
	top, err := l.folder(c.ctx, c.layout.prefix, c.root, 0)
	if err != nil {
		return nil, err
	}
	return top.appendFiles(make([]File, 0, top.entries), c.layout), nil
}

// read is not called for content that the store has already, so git may lack that.
func (c *commitPart) read(file *File, buf []byte) ([]byte, error) {
	id := hex.EncodeToString([]byte(file.ObjectID))
	if c.missing[id] {
		return buf, &SkipError{Reason: Missing}
	}
	_, buf, err := c.database.read(c.ctx, id, "blob", buf)
	if _, skipped := errors.AsType[*SkipError](err); err == nil || skipped {
		return buf, err
	}
	return buf, cmp.Or(c.findMissing(), fmt.Errorf("%q in %q: %w", file.Path, c.repository, err))
}

// describeMissing looks for the cause of a failure. It returns nil unless git lacks objects that are not to be skipped.
func (c *commitPart) describeMissing() error {
	missing, err := c.repository.missingObjects(c.ctx, c.root)
	if err != nil || len(missing) <= len(c.missing) {
		return nil //nolint:nilerr // The caller has the first failure to report.
	}
	files, _ := c.listWithout(missing) // As above.
	var paths []string
	for _, file := range files {
		if file.Skip == Missing {
			paths = append(paths, file.Path+"/")
		} else if missing[hex.EncodeToString([]byte(file.ObjectID))] {
			paths = append(paths, file.Path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return c.repository.missingError(paths)
}

// resolve returns the hashes of a commit and of its tree at the repository's folder.
func (r *Repository) resolve(ctx context.Context, d *database, name, revision string) (commit, root string, err error) {
	if known, found := r.resolved[name]; found {
		return known.commit, known.root, nil
	}
	commit, _, err = d.read(ctx, name+"^{commit}", "commit", nil)
	if errors.Is(err, errMissing) {
		return "", "", r.noRevision(revision)
	}
	if err == nil {
		root, _, err = d.read(ctx, commit+":"+r.folder, "tree", nil)
	}
	if errors.Is(err, errMissing) && r.folder == "" {
		return "", "", fmt.Errorf("git lacks the whole tree of commit %.12s in %q, which is a partial clone or is damaged; "+
			"fetch it again in full", commit, r)
	}
	if errors.Is(err, errMissing) {
		return "", "", fmt.Errorf("%q is not in commit %.12s of %q", r, commit, r.gitDir)
	}
	if err != nil {
		return "", "", fmt.Errorf("%q: %w", r, err)
	}
	return commit, root, nil
}
