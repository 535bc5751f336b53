package source

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const maxOverlays = 1000

// A layout is the checked form of Options.
type layout struct {
	// prefix, like each overlay's, is empty or ends in a slash.
	prefix   string
	overlays []Overlay
	// excludes are split at their slashes.
	excludes [][]string
	omit     []unix.Stat_t
}

func newLayout(options Options) (*layout, error) {
	prefix, err := CleanPrefix(options.Prefix)
	if err != nil {
		return nil, err
	}
	if len(options.Overlays) > maxOverlays {
		return nil, fmt.Errorf("a repo can have at most %d overlays", maxOverlays)
	}
	l := &layout{prefix: prefix}
	for _, overlay := range options.Overlays {
		if overlay.Prefix, err = CleanPrefix(overlay.Prefix); err != nil {
			return nil, err
		}
		l.overlays = append(l.overlays, overlay)
	}
	for _, pattern := range options.Excludes {
		if err := CheckExclude(pattern); err != nil {
			return nil, err
		}
		pattern = strings.TrimRight(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		l.excludes = append(l.excludes, strings.Split(path.Clean("/" + pattern)[1:], "/"))
	}
	for _, dir := range append([]string{options.CacheDir}, options.Omit...) {
		var stat unix.Stat_t
		if unix.Stat(dir, &stat) == nil {
			l.omit = append(l.omit, stat)
		}
	}
	return l, nil
}

// CleanPrefix turns a folder as a user types it into one that is empty or ends in a slash.
func CleanPrefix(prefix string) (string, error) {
	if slices.Contains(strings.Split(prefix, "/"), "..") || strings.ContainsRune(prefix, 0) {
		return "", fmt.Errorf("prefix %q must be a folder inside the repo, such as llvm/", prefix)
	}
	if clean := path.Clean("/" + prefix)[1:]; clean != "" {
		return clean + "/", nil
	}
	return "", nil
}

// CheckExclude says what is wrong with a pattern for paths. As in .gitignore, one without a slash matches a file
// or folder of that name anywhere, one with a slash starts at the root, and ** stands for any number of folders.
func CheckExclude(pattern string) error {
	if path.Clean("/"+pattern) == "/" {
		return fmt.Errorf("exclude %q names no file or folder", pattern)
	}
	if strings.HasPrefix(pattern, "!") {
		return fmt.Errorf(`exclude %q cannot be negated; write \! for a name that starts so`, pattern)
	}
	for name := range strings.SplitSeq(pattern, "/") {
		if _, err := path.Match(name, ""); err != nil {
			return fmt.Errorf("exclude %q: %w", pattern, err)
		}
	}
	return nil
}

// excluded reports whether a pattern matches a path or one of its folders.
func (l *layout) excluded(path string) bool {
	for _, pattern := range l.excludes {
		if matchesStart(pattern, path) {
			return true
		}
	}
	return false
}

func matchesStart(pattern []string, rest string) bool {
	if len(pattern) == 0 {
		return true
	}
	if rest == "" {
		return false
	}
	name, below, _ := strings.Cut(rest, "/")
	if pattern[0] == "**" {
		return matchesStart(pattern[1:], rest) || matchesStart(pattern, below)
	}
	matched, _ := path.Match(pattern[0], name) // CheckExclude has seen it.
	return matched && matchesStart(pattern[1:], below)
}

func (l *layout) omitted(dir *unix.Stat_t) bool {
	for i := range l.omit {
		if l.omit[i].Ino == dir.Ino && l.omit[i].Dev == dir.Dev {
			return true
		}
	}
	return false
}
