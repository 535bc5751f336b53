// Package locate finds the indexed files, and the repo, that a place in a tool's output means.
package locate

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/pinned"
)

// A Match is a place with the files that it may mean.
type Match struct {
	pasted.Place
	// Files are the versions of those files in all selected repos, by path.
	Files []wire.File
	// Repo is the one to open them in, if anything says which.
	Repo *catalog.Repo
	// IsNamed says that the text names Repo in full, as REPO: or as a directory.
	IsNamed bool
	// Note says why there is no file, or why these may not be the one that was meant.
	Note string

	// parts are the components of the path, and named are all files with its base name.
	parts []string
	named []wire.File
	// similar is a repo whose name the path resembles.
	similar *catalog.Repo
}

// Versions returns the files for a caller that cannot offer a choice. To it, a bare name that is also a whole path
// means only that path.
func (m *Match) Versions() []wire.File {
	whole := strings.Join(m.parts, "/")
	exact := keep(m.named, func(file *wire.File) bool {
		return file.Path == whole && (!m.IsNamed || file.Repos.Contains(m.Repo.ID))
	})
	if len(exact) > 0 {
		return exact
	}
	return m.Files
}

// A finder keeps the files of each base name, since the places of a stack trace share few.
type finder struct {
	*pinned.Request
	byName map[string][]wire.File
}

// Find looks places up in the request's selected repos. The preferred repo may be nil.
func Find(ctx context.Context, r *pinned.Request, places []pasted.Place, preferred *catalog.Repo) ([]Match, error) {
	f := &finder{Request: r, byName: map[string][]wire.File{}}
	matches := make([]Match, len(places))
	var named, similar *catalog.Repo
	for i, place := range places {
		m, err := f.find(ctx, place)
		if err != nil {
			return nil, err
		}
		matches[i] = m
		named = cmp.Or(named, m.Repo)
		similar = cmp.Or(similar, m.similar)
	}
	if preferred != nil && !r.Selected.Contains(preferred.ID) {
		preferred = nil
	}
	// The places of one text come from one build, so what any of them says about the repo holds for the others.
	for i := range matches {
		m := &matches[i]
		m.Repo = cmp.Or(m.Repo, named, preferred)
		m.IsNamed = named != nil
		m.choose(cmp.Or(m.similar, similar))
		if err := f.checkFunction(ctx, m); err != nil {
			return nil, err
		}
	}
	return matches, nil
}

// Likeliest returns the index of the match to look at first, or -1 if none leads anywhere.
func Likeliest(matches []Match) int {
	best := -1
	for i := range matches {
		m := &matches[i]
		if (len(m.Files) > 0 || m.Note == "") && (best < 0 || m.Rank() < matches[best].Rank()) {
			best = i
		}
	}
	return best
}

// find takes the most literal reading of a place's path that fits a file, or else the last.
func (f *finder) find(ctx context.Context, place pasted.Place) (m Match, err error) {
	if place.Path == "" {
		m.Place = place
		m.Repo, m.similar = f.reposIn(strings.Split(place.Module, "/"))
		return m, nil
	}
	var readings []string
	for _, written := range []string{place.SpacedPath, place.Path} {
		if written != "" {
			readings = append(readings, written, strings.ReplaceAll(written, `\`, "/"))
		}
	}
	for _, reading := range slices.Compact(readings) {
		if m, err = f.read(ctx, place, reading); err != nil || m.Note == "" && len(m.fitting()) > 0 {
			break
		}
	}
	return m, err
}

// read looks up one reading of a path, which may start with REPO:.
func (f *finder) read(ctx context.Context, place pasted.Place, written string) (Match, error) {
	m := Match{Place: place}
	// A path may have a colon too, so only the name of a known repo is certain to be a prefix.
	prefix, rest, hasPrefix := strings.Cut(written, ":")
	repo, unknown := f.Repo(prefix)
	if hasPrefix && unknown == nil {
		m.Repo = repo
		written = rest
	}
	if err := f.list(ctx, &m, written); err != nil {
		return m, err
	}
	switch {
	case m.Repo != nil && !f.Selected.Contains(m.Repo.ID):
		m.Note = fmt.Sprintf("the place is in repo %s, which the filter leaves out", m.Repo.Name)
	case m.Repo != nil:
	case hasPrefix && len(m.fitting()) == 0 && isRepoLike(prefix, rest):
		m.Note = unknown.Error()
		return m, f.list(ctx, &m, rest)
	case len(m.named) > 0:
		m.Repo, m.similar = f.reposIn(m.parts[:len(m.parts)-m.longestShared()])
	}
	return m, nil
}

// isRepoLike rules out a drive, a URL's scheme and a colon in the middle of a path.
func isRepoLike(prefix, rest string) bool {
	return len(prefix) > 1 && !strings.HasPrefix(rest, "/") && !strings.HasPrefix(prefix, "/")
}

// list sets a match's path, and the files with its base name.
func (f *finder) list(ctx context.Context, m *Match, written string) (err error) {
	m.parts = strings.Split(strings.TrimPrefix(path.Clean("/"+written), "/"), "/")
	name := m.parts[len(m.parts)-1]
	files, isKnown := f.byName[name]
	if !isKnown && name != "" {
		files, err = f.List(ctx, wire.ListEnding, name)
		f.byName[name] = files
	}
	m.named = files
	return err
}
