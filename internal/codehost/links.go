package codehost

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// A layout has the parts of a host's addresses that stand between a repository's and a revision.
type layout struct {
	file, directory, log, blame, commit string
	// lines is the fragment for a range, and plain the query that shows a document's source, which has line numbers.
	lines, plain string
}

var layouts = map[Kind]layout{
	GitHub: {"blob", "tree", "commits", "blame", "commit", "#L{line}-L{last}", "?plain=1"},
	GitLab: {"-/blob", "-/tree", "-/commits", "-/blame", "-/commit", "#L{line}-{last}", "?plain=1"},
	Gitea: {
		"src/commit", "src/commit", "commits/commit", "blame/commit", "commit", "#L{line}-L{last}", "?display=source",
	},
}

const (
	lineFragment = "#L{line}"
	fileSuffix   = "/{revision}/{path}" + lineFragment
)

// rendered has the extensions of the files that a host may show as a document or a picture.
var rendered = []string{
	".adoc", ".asciidoc", ".csv", ".ipynb", ".markdown", ".md", ".org", ".pod",
	".rdoc", ".rst", ".svg", ".textile", ".tsv",
}

// Links makes the addresses of one repo's places on its code host. A method returns "" for a place that has none.
// The zero value has none at all.
type Links struct {
	repo api.Repo
	// home is the repository's main page. It is empty unless the repo's template is that of a known kind of host.
	home   string
	layout layout
}

// LinksOf reads a repo's template. Only the file's address is stored, and its shape tells the others.
func LinksOf(repo api.Repo) Links {
	if repo.Revision == "" && strings.Contains(repo.Link, "{revision}") {
		return Links{}
	}
	// GitLab's shape ends as GitHub's does, so it comes first.
	for _, kind := range []Kind{GitLab, GitHub, Gitea} {
		home, found := strings.CutSuffix(repo.Link, kind.Template(""))
		if found && !strings.Contains(home, "{") {
			return Links{repo: repo, home: home, layout: layouts[kind]}
		}
	}
	return Links{repo: repo}
}

// EscapePath escapes a path so that it can also stand in a query.
func EscapePath(raw string) string { return pathEscapes.Replace(url.PathEscape(raw)) }

var pathEscapes = strings.NewReplacer("%2F", "/", "+", "%2B", "&", "%26")

// hostPath returns the escaped path that the host has for a file or a directory of the repo.
func (l Links) hostPath(raw string) (escaped string, ok bool) {
	isBelow := func(folder string) bool { return strings.HasPrefix(raw+"/", folder) }
	switch {
	case l.repo.Link == "" || slices.ContainsFunc(l.repo.Unlinked, isBelow):
		return "", false
	case raw == "" || strings.HasPrefix(l.repo.LinkRoot, raw+"/"):
		return "", true
	}
	below, ok := strings.CutPrefix(raw, l.repo.LinkRoot)
	return EscapePath(below), ok
}

func (l Links) fill(template, raw string) string {
	escaped, ok := l.hostPath(raw)
	if !ok {
		return ""
	}
	return strings.NewReplacer("{path}", escaped, "{revision}", url.PathEscape(l.repo.Revision)).Replace(template)
}

// page returns the address of a page that only a known kind of host has.
func (l Links) page(kind, raw string) string {
	if l.home == "" {
		return ""
	}
	return strings.TrimSuffix(l.fill(l.home+"/"+kind+"/{revision}/{path}", raw), "/")
}

// LineTemplates returns the addresses of a line and of a range of a file, with {line} and {last} left to fill in.
// Only a known kind of host has the second.
func (l Links) LineTemplates(raw string) (line, lines string) {
	file := l.page(l.layout.file, raw)
	if file == "" {
		return l.fill(l.repo.Link, raw), ""
	}
	if slices.Contains(rendered, strings.ToLower(path.Ext(raw))) {
		file += l.layout.plain
	}
	return file + lineFragment, file + l.layout.lines
}

// File returns the address of a file or, unless first is zero, of its lines from first to last.
func (l Links) File(raw string, first, last int) string {
	template, ofRange := l.LineTemplates(raw)
	switch {
	case first == 0:
		template = l.fill(l.repo.Link, raw)
		if before, fragment, _ := strings.Cut(template, "#"); strings.Contains(fragment, "{line}") {
			return before
		}
		first = 1
	case last > first && ofRange != "":
		template = ofRange
	}
	return strings.NewReplacer("{line}", strconv.Itoa(first), "{last}", strconv.Itoa(last)).Replace(template)
}

// Directory returns the address of a directory. An empty path is the root.
func (l Links) Directory(raw string) string { return l.page(l.layout.directory, raw) }

// Log returns the address of the commits that changed a file or a directory.
func (l Links) Log(raw string) string { return l.page(l.layout.log, raw) }

// Blame returns the address of a file's blame.
func (l Links) Blame(raw string) string { return l.page(l.layout.blame, raw) }

// Commit returns the address of a commit.
func (l Links) Commit(hash string) string {
	if l.home == "" {
		return ""
	}
	return l.home + "/" + l.layout.commit + "/" + url.PathEscape(hash)
}
