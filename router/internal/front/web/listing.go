package web

import (
	"cmp"
	"fmt"
	"hash/crc32"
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
	// Next, Previous and First are the URLs of other pages, and Back leads from the lines of one file to all files.
	Next, Previous, First, Back string
}

// A hit is one path, with its versions.
type hit struct {
	ID   string
	Path pathLabel
	// Heading is set on the first hit of a directory, if hits are grouped by directory.
	Heading string
	Grouped bool
	// Shown is the version of the latest fork. Others are collapsed.
	Shown  version
	Others []version
	// OtherForks are the forks of all other versions. Unlisted counts the versions that Others has no room for.
	OtherForks         forkList
	Versions, Unlisted int
	// Likeness says how their matching lines compare with Shown's.
	Likeness string
	// Defines is the qualified name, if the file defines the one that was searched for.
	Defines string
	Compare []link
}

// maxOtherVersions bounds the versions whose lines a hit has.
const maxOtherVersions = 100

// hitID names a path's hit in a URL's fragment.
func hitID(path string) string { return fmt.Sprintf("hit-%08x", crc32.ChecksumIEEE([]byte(path))) }

type version struct {
	Forks          forkList
	Generated      bool
	View, Download string
	History        []link
	Lines          []hitLine
	// All leads to the lines that are left out. Count is the number of all, or zero if that is not known.
	All   string
	Count int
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

// groupByPath merges the versions of each path into one hit, in order of first appearance.
func (s *server) groupByPath(p *pager, entries []api.File, grouped bool) []hit {
	paths, versions := byPath(entries)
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

func latestFirst(entries []*api.File) []*api.File {
	slices.SortStableFunc(entries, func(a, b *api.File) int {
		return symbolview.CompareRepos(symbolview.Latest(b.Repos), symbolview.Latest(a.Repos))
	})
	return entries
}

func (s *server) hitOf(p *pager, entries []*api.File) hit {
	path := latestFirst(entries)[0].Raw()
	h := hit{ID: hitID(path), Path: labelOf(path), Shown: s.versionOf(p, entries[0]), Defines: defined(entries, p.name)}
	h.Versions = len(entries) - 1
	h.Unlisted = max(0, h.Versions-maxOtherVersions)
	var others []string
	firstLines := map[string]int{}
	for i, entry := range entries[1:] {
		if i < maxOtherVersions {
			h.Others = append(h.Others, s.versionOf(p, entry))
		}
		for _, repo := range entry.Repos {
			others = append(others, repo)
			firstLines[repo] = firstLine(entry)
		}
	}
	if len(others) == 0 {
		return h
	}
	h.OtherForks = listForks(others, func(repo string) string { return lineURL(repo, path, firstLines[repo], 0) })
	h.Likeness = p.describeLikeness(entries)
	if h.Defines != "" {
		h.Compare = []link{{Label: "Compare " + bareName(h.Defines), URL: urlWith("/compare", nil, "symbol", h.Defines)}}
	}
	h.Compare = append(h.Compare, link{Label: "Compare file", URL: urlWith("/compare", nil, "path", path)})
	return h
}

// defined returns the qualified name of the first definition of a name among some entries' lines, or nothing.
func defined(entries []*api.File, name string) string {
	for _, entry := range entries {
		for i := range entry.Lines {
			line := &entry.Lines[i]
			if name != "" && line.Role == symbol.Definition.String() && symbol.EndsWith(line.In, name) {
				return line.In
			}
		}
	}
	return ""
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
		result.All = p.linesURL(repo, path, nil)
		if longer := p.longest(entry); !longer.MoreLines {
			result.Count = len(longer.Lines)
		}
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
