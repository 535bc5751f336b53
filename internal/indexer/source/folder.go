package source

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// A few git objects can describe a tree of billions of files. These limits are far beyond any real one.
const (
	maxEntries = 10_000_000
	maxDepth   = 1000
)

// gitlinkMode marks a submodule in a tree.
const gitlinkMode = 0o160000

// A folder is a git tree at a path. A branch shares the folders that it has in common with the one listed before it,
// and so costs a read for each folder that differs, and no new strings for the rest.
type folder struct {
	tree    string
	files   []File
	folders []*folder
	// entries counts the files and folders at all depths.
	entries int
}

// A lister reads the folders of a commit.
type lister struct {
	database *database
	folders  map[string]*folder
	missing  map[string]bool
}

// folder lists a tree at a path, which is empty or ends in a slash.
func (l *lister) folder(ctx context.Context, path, tree string, depth int) (*folder, error) {
	if known := l.folders[path]; known != nil && known.tree == tree {
		return known, nil
	}
	if depth > maxDepth || len(l.folders) > maxEntries {
		return nil, fmt.Errorf("folders are nested over %d deep, or number over %d", maxDepth, maxEntries)
	}
	_, content, err := l.database.read(ctx, tree, "tree", nil)
	var entries []treeEntry
	if err == nil {
		entries, err = parseTree(string(content), len(tree)/2)
	}
	if err != nil {
		return nil, fmt.Errorf("folder %q: %w", "/"+path, err)
	}
	f := &folder{tree: tree, files: make([]File, 0, len(entries)), entries: len(entries)}
	// The paths are cut from one string.
	var paths strings.Builder
	paths.Grow(len(content) + len(entries)*(len(path)-len(tree)/2))
	for _, entry := range entries {
		start := paths.Len()
		paths.WriteString(path)
		paths.WriteString(entry.name)
		file := File{Path: paths.String()[start:], ObjectID: entry.object}
		switch entry.mode & unix.S_IFMT {
		case unix.S_IFDIR:
			subtree := hex.EncodeToString([]byte(entry.object))
			if l.missing[subtree] {
				file.Skip = Missing
				break
			}
			below, err := l.folder(ctx, file.Path+"/", subtree, depth+1)
			if err != nil {
				return nil, err
			}
			f.entries += below.entries
			if f.entries > maxEntries {
				return nil, fmt.Errorf("the tree has over %d files and folders", maxEntries)
			}
			f.folders = append(f.folders, below)
			continue
		case unix.S_IFLNK:
			file.Skip = Symlink
			file.ObjectID = linkID(entry.object)
		case gitlinkMode:
			file.Skip = Submodule
		}
		f.files = append(f.files, file)
	}
	l.folders[path] = f
	return f, nil
}

func (f *folder) appendFiles(files []File, layout *layout) []File {
	for _, file := range f.files {
		if !layout.excluded(file.Path, file.Skip == Submodule || file.Skip == Missing) {
			files = append(files, file)
		}
	}
	for _, below := range f.folders {
		files = below.appendFiles(files, layout)
	}
	return files
}

type treeEntry struct {
	mode         uint64
	name, object string
}

// parseTree reads a tree object: for each entry an octal mode, a space, a name, a NUL and a raw hash.
// It refuses the names that git would not check out, and leaves out .git.
func parseTree(content string, hashSize int) ([]treeEntry, error) {
	entries := make([]treeEntry, 0, len(content)/(2*hashSize))
	for content != "" {
		head, rest, _ := strings.Cut(content, "\x00")
		octal, name, _ := strings.Cut(head, " ")
		mode, err := strconv.ParseUint(octal, 8, 32)
		switch {
		case err != nil || len(rest) < hashSize:
			return nil, errors.New("its git object is malformed")
		case name == "" || name == "." || name == ".." || strings.Contains(name, "/"):
			return nil, fmt.Errorf("an entry is named %q, which no file can be", name)
		case name != ".git":
			entries = append(entries, treeEntry{mode: mode, name: name, object: rest[:hashSize]})
		}
		content = rest[hashSize:]
	}
	// Git's own order is nearly this one.
	slices.SortFunc(entries, func(a, b treeEntry) int { return strings.Compare(a.name, b.name) })
	for i := 1; i < len(entries); i++ {
		if entries[i].name == entries[i-1].name {
			return nil, fmt.Errorf("two entries are named %q", entries[i].name)
		}
	}
	return entries, nil
}
