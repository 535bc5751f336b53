package web

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/query"
)

const (
	// maxPathFilter bounds the bytes of paths in one filter, so that the search's own filters fit beside them.
	maxPathFilter = query.MaxBytes / 2
	// maxComparedBytes bounds the lines that a page reads to tell whether versions match alike.
	maxComparedBytes = 4 << 20
	// wholeLineBytes is a little less than a window of a long line, of which the rest is not known.
	wholeLineBytes = 1990
)

// A pathSearch repeats a page's search for some of its paths.
type pathSearch struct {
	service api.Service
	// request is the page's, pinned to its generation.
	request api.SearchRequest
}

// run returns the entries of some paths, in the page's order for each. With maxBytes it may return only the first.
func (s pathSearch) run(ctx context.Context, paths []string, lines, maxBytes int) (found []api.File, _ error) {
	for len(paths) > 0 {
		var filters []string
		for size := 0; len(paths) > 0 && size < maxPathFilter; paths = paths[1:] {
			filters = append(filters, query.ExactPath(paths[0]))
			size += len(filters[len(filters)-1]) + len(" OR ")
		}
		request := s.request
		request.Filter += " (" + strings.Join(filters, " OR ") + ")"
		request.Paging = api.Paging{Limit: api.MaxLimit, Lines: lines, MaxBytes: maxBytes, Sort: request.Sort, Partial: true}
		request.NoSuggestion = true
		for {
			page, err := s.service.Search(ctx, &request)
			if err != nil {
				return nil, err
			}
			found = append(found, page.Files...)
			if request.Cursor = page.Next; page.Next == "" || maxBytes > 0 {
				break
			}
		}
	}
	return found, nil
}

// gatherVersions puts all versions of a path on the page that has its best one. Versions can rank far apart, as when
// only some define the name. Forks is the number of repos that were searched.
func (s pathSearch) gatherVersions(ctx context.Context, entries []api.File, forks int) ([]api.File, error) {
	paths, shown := byPath(entries)
	all, err := s.run(ctx, slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		count := 0
		for _, version := range shown[path] {
			count += len(version.Repos)
		}
		return count >= forks
	}), 0, 0)
	if err != nil {
		return nil, err
	}
	_, whole := byPath(all)
	var gathered []api.File
	for _, path := range paths {
		versions := shown[path]
		if len(whole[path]) > len(versions) {
			if !slices.Equal(whole[path][0].Repos, versions[0].Repos) {
				continue // An earlier page has them.
			}
			versions = whole[path]
		}
		for _, version := range versions {
			gathered = append(gathered, *version)
		}
	}
	return gathered, nil
}

// completeVersions returns more lines for the versions that look alike only as far as their lines are shown.
func (s pathSearch) completeVersions(ctx context.Context, entries []api.File) ([]api.File, error) {
	paths, versions := byPath(entries)
	return s.run(ctx, slices.DeleteFunc(paths, func(path string) bool {
		first := latestFirst(versions[path])[0]
		return !slices.ContainsFunc(versions[path][1:], func(other *api.File) bool {
			return compareLines(first, other) == startAlike
		})
	}), api.MaxLines, maxComparedBytes)
}

// byPath groups entries by their paths, in order of first appearance.
func byPath(entries []api.File) (paths []string, versions map[string][]*api.File) {
	versions = map[string][]*api.File{}
	for i := range entries {
		path := entries[i].Raw()
		if versions[path] == nil {
			paths = append(paths, path)
		}
		versions[path] = append(versions[path], &entries[i])
	}
	return paths, versions
}

// A likeness says how the matching lines of two versions compare.
type likeness int

const (
	alike likeness = iota
	// startAlike is for versions of which not all lines are known.
	startAlike
	different
)

func compareLines(a, b *api.File) likeness {
	known := min(len(a.Lines), len(b.Lines))
	isEnded := func(file *api.File) bool { return len(file.Lines) == known && !file.MoreLines }
	isWindow := func(line api.Line) bool { return line.Offset > 0 || len(line.Text) > wholeLineBytes }
	switch {
	case !slices.EqualFunc(a.Lines[:known], b.Lines[:known], func(x, y api.Line) bool { return x.Text == y.Text }),
		isEnded(a) != isEnded(b):
		return different
	case isEnded(a) && !slices.ContainsFunc(a.Lines, isWindow):
		return alike
	}
	return startAlike
}

// longest returns an entry with as many of its lines as are known.
func (p *pager) longest(entry *api.File) *api.File {
	for _, longer := range p.longer[entry.Raw()] {
		if slices.Equal(longer.Repos, entry.Repos) && len(longer.Lines) >= len(entry.Lines) {
			return longer
		}
	}
	return entry
}

// describeLikeness compares the matching lines of a path's first version with those of the others.
func (p *pager) describeLikeness(versions []*api.File) string {
	if len(versions[0].Lines) == 0 {
		return ""
	}
	first := p.longest(versions[0])
	counts := map[likeness]int{}
	compared := len(first.Lines)
	for _, other := range versions[1:] {
		other = p.longest(other)
		counts[compareLines(first, other)]++
		compared = min(compared, len(other.Lines))
	}
	switch {
	case counts[different] > 0 && counts[startAlike] > 0:
		return fmt.Sprintf("lines differ in at least %d", counts[different])
	case counts[different] > 0:
		return fmt.Sprintf("lines differ in %d", counts[different])
	case counts[startAlike] > 0:
		return "alike as far as compared (" + plural(compared, "line") + ")"
	}
	return "same lines"
}
