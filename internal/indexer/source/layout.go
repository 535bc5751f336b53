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
	excludes []exclude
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
		parsed, err := parseExclude(pattern)
		if err != nil {
			return nil, err
		}
		l.excludes = append(l.excludes, parsed)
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

// excluded reports whether a pattern matches a path or one of its folders.
func (l *layout) excluded(path string, isFolder bool) bool {
	return slices.ContainsFunc(l.excludes, func(e exclude) bool { return e.matches(path, isFolder) })
}

func (l *layout) omitted(dir *unix.Stat_t) bool {
	for i := range l.omit {
		if l.omit[i].Ino == dir.Ino && l.omit[i].Dev == dir.Dev {
			return true
		}
	}
	return false
}
