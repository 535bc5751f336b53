package web

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/front/web/highlight"
)

// A listing is a page of hits, for a search or for references.
type listing struct {
	Hits []hit
	// Next and First are the URLs of other pages, and Back leads from the lines of one file to all files.
	Next, First, Back string
}

// A hit is one path, with its versions.
type hit struct {
	Path pathLabel
	// Heading is set on the first hit of a directory, if hits are grouped by directory.
	Heading string
	Grouped bool
	// Shown is the version of the latest fork. Others are collapsed.
	Shown  version
	Others []version
	// OtherForks are the forks of Others. Differing counts the Others whose matching lines differ from Shown's.
	OtherForks forkList
	Differing  int
	Compare    string
}

type version struct {
	Forks          forkList
	Generated      bool
	View, Download string
	History        []link
	Lines          []hitLine
	// All leads to the lines that are left out.
	All string
}

type hitLine struct {
	Number int
	URL    string
	HTML   template.HTML
	// IsCut says that the line starts before what is shown.
	IsCut   bool
	Tag, In string
	// Use is call, write or read. Reason says why the line is a guess.
	Use, Reason string
}

func (s *server) list(p *pager, page *api.Page, grouped bool) listing {
	l := p.links(page)
	l.Hits = s.groupByPath(p, page.Files, grouped)
	return l
}

// links returns a listing without its hits.
func (p *pager) links(page *api.Page) (l listing) {
	switch {
	case p.file != "":
		l.Back = p.url()
		if len(page.Files) > 0 && page.Files[0].MoreLines {
			lines := page.Files[0].Lines
			l.Next = p.linesURL(p.repo, p.file, lines[len(lines)-1].Line)
		}
	case page.Next != "":
		l.Next = p.url("cursor", page.Next)
	}
	if p.cursor != "" {
		l.First = p.url()
	}
	return l
}

// groupByPath merges the versions of each path into one hit, in order of first appearance.
func (s *server) groupByPath(p *pager, entries []api.File, grouped bool) []hit {
	var paths []string
	versions := map[string][]*api.File{}
	for i := range entries {
		path := entries[i].Raw()
		if versions[path] == nil {
			paths = append(paths, path)
		}
		versions[path] = append(versions[path], &entries[i])
	}
	if grouped {
		// Sorting by whole path would put a subdirectory's files between those of its parent.
		slices.SortStableFunc(paths, func(a, b string) int {
			return strings.Compare(labelOf(a).Directory, labelOf(b).Directory)
		})
	}
	hits := make([]hit, len(paths))
	for i, path := range paths {
		hits[i] = s.hitOf(p, versions[path])
		hits[i].Grouped = grouped
		if directory := hits[i].Path.Directory; grouped && (i == 0 || directory != hits[i-1].Path.Directory) {
			hits[i].Heading = cmp.Or(directory, "/")
		}
	}
	return hits
}

func (s *server) hitOf(p *pager, entries []*api.File) hit {
	slices.SortStableFunc(entries, func(a, b *api.File) int {
		return symbolview.CompareRepos(symbolview.Latest(b.Repos), symbolview.Latest(a.Repos))
	})
	path := entries[0].Raw()
	h := hit{Path: labelOf(path), Shown: s.versionOf(p, entries[0])}
	var others []string
	firstLines := map[string]int{}
	for _, entry := range entries[1:] {
		h.Others = append(h.Others, s.versionOf(p, entry))
		for _, repo := range entry.Repos {
			others = append(others, repo)
			firstLines[repo] = firstLine(entry)
		}
		if !slices.EqualFunc(entry.Lines, entries[0].Lines, func(a, b api.Line) bool { return a.Text == b.Text }) {
			h.Differing++
		}
	}
	if len(others) > 0 {
		h.OtherForks = listForks(others, func(repo string) string { return lineURL(repo, path, firstLines[repo], 0) })
		h.Compare = urlWith("/compare", nil, "path", path)
	}
	return h
}

func firstLine(entry *api.File) int {
	if len(entry.Lines) == 0 {
		return 0
	}
	return entry.Lines[0].Line
}

func (s *server) versionOf(p *pager, entry *api.File) version {
	repo := symbolview.Latest(entry.Repos)
	path := entry.Raw()
	open := func(repo string) string { return lineURL(repo, path, firstLine(entry), 0) }
	result := version{
		Forks: listForks(entry.Repos, open), Generated: entry.Generated,
		View: open(repo), Download: rawURL(repo, path) + "?download",
	}
	if inGit := p.r.latestInGit(entry.Repos); inGit != "" {
		result.History = []link{
			{Label: "History", URL: logURL(inGit, path)}, {Label: "Blame", URL: blameURL(inGit, path, firstLine(entry))},
		}
	}
	if entry.MoreLines && p.file == "" {
		result.All = p.linesURL(repo, path, 0)
	}
	above := ""
	for i := range entry.Lines {
		line := &entry.Lines[i]
		column := 0
		if len(line.Ranges) > 0 {
			column = line.Offset + line.Ranges[0][0] + 1
		}
		highlighted := s.highlighter.Excerpt(entry.Language, line.Text)
		row := hitLine{
			Number: line.Line,
			URL:    lineURL(repo, path, line.Line, column),
			HTML:   highlighted.HTML(highlight.Marks(line.Ranges)),
			IsCut:  line.Offset > 0,
			Tag:    tagOf(line),
			Use:    line.Use,
			Reason: line.Reason,
		}
		if in := enclosing(line); in != above {
			row.In = in
			above = in
		}
		result.Lines = append(result.Lines, row)
	}
	return result
}

// enclosing returns the definition that a line is in. For the line of a definition itself, that is the outer scope.
func enclosing(line *api.Line) string {
	scope, name := symbol.Split(line.In)
	if line.Kind == "" || len(line.Ranges) == 0 {
		return line.In
	}
	match := line.Text[line.Ranges[0][0]:line.Ranges[0][1]]
	if strings.Contains(line.Text, name) && strings.Contains(name, bareName(match)) {
		return scope
	}
	return line.In
}

// tagOf returns the badge of a line: the kind that it defines, or its role. A plain reference has none.
func tagOf(line *api.Line) string {
	switch {
	case line.Role == "" || line.Role == symbol.Reference.String():
		return ""
	case line.Role == symbol.Definition.String() && line.Kind != "":
		return line.Kind
	}
	return line.Role
}

// Enclosing is the last two parts of the name that the line is in.
func (l hitLine) Enclosing() string {
	parts := strings.Split(l.In, "::")
	return strings.Join(parts[max(0, len(parts)-2):], "::")
}
