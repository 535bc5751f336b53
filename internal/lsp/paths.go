package lsp

import (
	"path/filepath"

	"go.lsp.dev/uri"

	"github.com/tine-search/tine/internal/lsp/checkout"
)

// pathOf returns "" for a URI that is not a local file's.
func pathOf(address uri.URI) string {
	if host := address.Authority(); !address.IsFile() || host != "" && host != "localhost" {
		return ""
	}
	return filepath.Clean("/" + address.Path())
}

// realPath resolves the symbolic links of a path, whose end need not exist yet.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// An alias is a directory as the editor spells it, and as it really is.
type alias struct{ editorPath, resolved string }

// aliasesAbove lists a directory and its parents, nearest first.
func aliasesAbove(dir string) (aliases []alias) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		aliases = append(aliases, alias{dir, realPath(dir)})
	}
	return aliases
}

// throughAliases writes a real path through the links that the user came by. An editor would take the real path for a
// file of another project.
func throughAliases(path string, aliases []alias) string {
	for _, a := range aliases {
		if below, isBelow := checkout.Below(a.resolved, path); isBelow {
			return filepath.Join(a.editorPath, below)
		}
	}
	return path
}
