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
	"slices"
	"strings"
)

// Options say which files of a source make a repo, and at which paths.
type Options struct {
	// Name defaults to the source's base name.
	Name string
	// Revision picks a commit. Without it a directory is taken as it is, and a bare repository or a URL at HEAD.
	Revision string
	// History prepares the commit's history for reading. The source must be in git, and a work tree is taken at HEAD.
	History bool
	// Prefix is the folder at which the source's files appear.
	Prefix   string
	Overlays []Overlay
	// Excludes are patterns for paths, as they are after Prefix, to leave out. See CheckExclude.
	Excludes []string
	// SkipMissing skips the files whose content git lacks, as in a partial clone. Otherwise they are an error.
	SkipMissing bool
	// CacheDir holds the mirror of URLs. It defaults to a folder in the user's cache directory.
	CacheDir string
	// Omit names directories that are never listed, such as a store that lies inside the source.
	Omit []string
}

// An Overlay adds the files of a directory, ignored by git or not, under a prefix. They win over the source's own.
type Overlay struct{ Prefix, Dir string }

// ParseOverlay reads PREFIX=DIR.
func ParseOverlay(text string) (Overlay, error) {
	prefix, dir, found := strings.Cut(text, "=")
	if !found || dir == "" {
		return Overlay{}, fmt.Errorf("overlay %q is not PREFIX=DIR, such as gen=build", text)
	}
	return Overlay{Prefix: prefix, Dir: dir}, nil
}

// A part is a directory or a commit that gives a tree some of its files.
type part struct {
	prefix string
	// state is equal for two parts only if their files are. It is empty when that cannot be told.
	state string
	list  func() ([]File, error)
	read  func(file *File, buf []byte) ([]byte, error)
	close func()
}

// Open makes a tree of a directory, or of a git repository by path or URL. The context bounds Open alone.
func Open(ctx context.Context, location string, options Options) (*Tree, error) {
	layout, err := newLayout(options)
	if err != nil {
		return nil, err
	}
	if options.Name == "" {
		options.Name = DefaultName(location)
	}
	if strings.Contains(options.Name, ":") {
		return nil, fmt.Errorf("%q cannot name a repo, since a colon ends the name in REPO:PATH; give another name",
			options.Name)
	}
	if IsURL(location) || options.Revision != "" || options.History || isGitDir(location) {
		repository, err := Locate(ctx, location, options.Name, options.CacheDir)
		if err != nil {
			return nil, err
		}
		commit, err := repository.resolveRevision(ctx, options.Revision)
		if err != nil {
			return nil, err
		}
		return repository.open(ctx, commit, options, layout)
	}
	if err := checkDirectory(location); err != nil {
		return nil, err
	}
	base, err := openDirectory(ctx, location, layout.prefix, layout, false)
	if err != nil {
		return nil, err
	}
	return assemble(ctx, &Tree{Name: options.Name}, base, layout)
}

// DefaultName is the base name of a path or URL, without a repository's ".git".
func DefaultName(location string) string {
	if IsURL(location) {
		location = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(Redact(location), "/"), ".git"), "/")
		return location[strings.LastIndexAny(location, "/:")+1:]
	}
	if absolute, err := filepath.Abs(location); err == nil {
		location = absolute
	}
	if isGitDir(location) {
		location = strings.TrimSuffix(location, ".git")
	}
	return filepath.Base(location)
}

func checkDirectory(location string) error {
	info, err := os.Stat(location)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%q does not exist", Redact(location))
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%q is not a directory", location)
	}
	return nil
}

// assemble lays the overlays over the base part, which it closes if it fails.
func assemble(ctx context.Context, tree *Tree, base *part, layout *layout) (*Tree, error) {
	parts := []*part{base}
	for _, overlay := range layout.overlays {
		err := checkDirectory(overlay.Dir)
		if err == nil {
			var added *part
			added, err = openDirectory(ctx, overlay.Dir, overlay.Prefix, layout, true)
			parts = append(parts, added)
		}
		if err != nil {
			base.close()
			return nil, fmt.Errorf("overlay: %w", err)
		}
		if overlay.Prefix != "" {
			tree.Overlays = append(tree.Overlays, overlay.Prefix)
		}
	}
	tree.Fingerprint = fingerprint(parts, layout)
	tree.Files = func() ([]File, error) { return listParts(parts) }
	tree.Read = func(file *File, buf []byte) ([]byte, error) {
		if file.Skip != NotSkipped {
			return buf, &SkipError{Reason: file.Skip}
		}
		return parts[file.origin].read(file, buf)
	}
	tree.Close = func() error {
		base.close()
		return nil
	}
	return tree, nil
}

func fingerprint(parts []*part, layout *layout) string {
	hash := sha256.New()
	for _, part := range parts {
		if part.state == "" {
			return ""
		}
		_, _ = fmt.Fprintf(hash, "%q %q\n", part.prefix, part.state)
	}
	for _, e := range layout.excludes {
		_, _ = fmt.Fprintf(hash, "%q %t\n", e.names, e.foldersOnly)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func listParts(parts []*part) ([]File, error) {
	files, err := parts[0].list()
	if err != nil {
		return nil, err
	}
	for i, overlay := range parts[1:] {
		added, err := overlay.list()
		if err != nil {
			return nil, err
		}
		for j := range added {
			added[j].origin = uint16(i + 1)
		}
		files = append(withoutShadowed(files, added, overlay.prefix), added...)
	}
	return files, nil
}

// withoutShadowed drops the files that cannot stand beside those added under a prefix: one at the same path,
// one where the added have a folder, and one inside what the added have as a file.
func withoutShadowed(files, added []File, prefix string) []File {
	isFile := make(map[string]bool, len(added))
	for _, file := range added {
		isFile[file.Path] = true
		for dir := parent(file.Path); dir != ""; dir = parent(dir) {
			if _, seen := isFile[dir]; seen {
				break
			}
			isFile[dir] = false
		}
	}
	// A directory gives the same list each time, so that must stay as it is.
	return slices.DeleteFunc(slices.Clone(files), func(file File) bool {
		if _, taken := isFile[file.Path]; taken {
			return true
		}
		for dir := parent(file.Path); dir != "" && strings.HasPrefix(dir, prefix); dir = parent(dir) {
			if isFile[dir] {
				return true
			}
		}
		return false
	})
}

func parent(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }
