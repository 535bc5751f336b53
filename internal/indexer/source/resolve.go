package source

import (
	"context"
	"strings"
)

// minBatch is the number of refs from which two more git processes are faster than two round trips for each ref.
const minBatch = 50

// A resolvedCommit is the hashes of a commit and of its tree at the repository's folder.
type resolvedCommit struct{ commit, root string }

// Resolve looks up many refs at once, which makes Open faster for them. For a URL they must have been fetched.
// Open reports those that cannot be found.
func (r *Repository) Resolve(ctx context.Context, refs []Ref) error {
	if len(refs) < minBatch || strings.Contains(r.folder, "\n") {
		return nil
	}
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = r.localName(ref)
	}
	commits, err := r.findObjects(ctx, names, "^{commit}", "commit")
	if err != nil {
		return err
	}
	roots, err := r.findObjects(ctx, commits, ":"+r.folder, "tree")
	if err != nil {
		return err
	}
	r.resolved = make(map[string]resolvedCommit, len(names))
	for i, name := range names {
		if commits[i] != "" && roots[i] != "" {
			r.resolved[name] = resolvedCommit{commits[i], roots[i]}
		}
	}
	return nil
}

// findObjects returns the hash of each name with the suffix, or "" if that is no object of the kind.
func (r *Repository) findObjects(ctx context.Context, names []string, suffix, kind string) ([]string, error) {
	input := strings.Join(names, suffix+"\n") + suffix + "\n"
	output, err := r.git(ctx, input, "cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)")
	hashes := make([]string, len(names))
	for i, line := range strings.SplitN(output, "\n", len(names)) {
		if hash, found := strings.CutSuffix(strings.TrimSuffix(line, "\n"), " "+kind); found {
			hashes[i] = hash
		}
	}
	return hashes, err
}

// localName returns the name that gitDir has for a ref.
func (r *Repository) localName(ref Ref) string {
	if r.remote {
		return r.mirrorRef(ref.Name)
	}
	return ref.Object
}
