package locate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// shared counts the last components that a file's path has in common with the match's.
// It also reports whether they are all of the file's.
func (m *Match) shared(file *wire.File) (count int, isWhole bool) {
	rest := file.Path
	for _, part := range slices.Backward(m.parts) {
		slash := strings.LastIndexByte(rest, '/')
		if rest[slash+1:] != part {
			break
		}
		count++
		if slash < 0 {
			return count, true
		}
		rest = rest[:slash]
	}
	return count, false
}

func (m *Match) longestShared() (longest int) {
	for i := range m.named {
		count, _ := m.shared(&m.named[i])
		longest = max(longest, count)
	}
	return longest
}

// fitting returns the files whose directories agree with the path: one of the two is the end of the other.
// What comes before a repo's root is someone's build directory, and does not count.
func (m *Match) fitting() []wire.File {
	hasOthers := slices.ContainsFunc(m.named, func(file wire.File) bool { return strings.Contains(file.Path, "/") })
	return keep(m.named, func(file *wire.File) bool {
		count, isWhole := m.shared(file)
		before := m.parts[:len(m.parts)-count]
		if len(before) == 0 || m.Repo != nil && endsIn(before, m.Repo.Name) {
			return true
		}
		// Every path that ends in CMakeLists.txt would fit the one at the root.
		return isWhole && (count > 1 || !hasOthers)
	})
}

// choose sets the files of a match and its note, once its repo is known. Without one it prefers the similar repo.
func (m *Match) choose(similar *catalog.Repo) {
	if m.Path == "" {
		m.Repo = cmp.Or(m.Repo, similar)
		return
	}
	name := m.parts[len(m.parts)-1]
	files := m.fitting()
	if m.Repo == nil && similar != nil && len(pathsIn(files, similar)) > 0 {
		m.Repo = similar
	}
	note := ""
	switch own := pathsIn(files, m.Repo); {
	case len(m.named) == 0:
		note = fmt.Sprintf("no file is named %q", name)
	case len(files) == 0:
		files = m.named
		note = fmt.Sprintf("no indexed path matches %q: the directories differ", strings.Join(m.parts, "/"))
	case len(own) > 0:
		files = own
	case m.Repo != nil:
		note = fmt.Sprintf("repo %s has no such file", m.Repo.Name)
	}
	m.Note = cmp.Or(m.Note, note)
	m.Files = m.longEnough(m.closest(files))
}

// closest keeps the files that share the most with the path. A whole path beats the end of a longer one, but a bare
// name asks for all.
func (m *Match) closest(files []wire.File) []wire.File {
	score := func(file *wire.File) int {
		count, isWhole := m.shared(file)
		if isWhole && (count > 1 || len(m.parts) > 1 && m.Note == "") {
			return 2*count + 1
		}
		return 2 * count
	}
	top := 0
	for i := range files {
		top = max(top, score(&files[i]))
	}
	return keep(files, func(file *wire.File) bool { return score(file) == top })
}

// longEnough keeps the paths that have the line, unless none has.
func (m *Match) longEnough(files []wire.File) []wire.File {
	long := keepPaths(files, func(file *wire.File) bool {
		return file.Lines >= m.Line && (m.Repo == nil || m.Note != "" || file.Repos.Contains(m.Repo.ID))
	})
	if len(long) == 0 {
		return files
	}
	return long
}

// pathsIn keeps all versions of the paths that a repo has. The repo may be nil.
func pathsIn(files []wire.File, repo *catalog.Repo) []wire.File {
	return keepPaths(files, func(file *wire.File) bool { return repo != nil && file.Repos.Contains(repo.ID) })
}

// keepPaths keeps all versions of the paths of which any version passes a test.
func keepPaths(files []wire.File, passes func(*wire.File) bool) []wire.File {
	paths := map[string]bool{}
	for _, file := range keep(files, passes) {
		paths[file.Path] = true
	}
	return keep(files, func(file *wire.File) bool { return paths[file.Path] })
}

func keep(files []wire.File, passes func(*wire.File) bool) (kept []wire.File) {
	for i := range files {
		if passes(&files[i]) {
			kept = append(kept, files[i])
		}
	}
	return kept
}
