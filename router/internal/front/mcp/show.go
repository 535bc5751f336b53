package mcp

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

func pageText(page *api.Page) (*text, api.Coverage, string) {
	t := &text{}
	if len(page.Unresolved) > 0 {
		t.add("No definition in %s, so uses there are matched by name.", repoList(page.Unresolved))
	}
	for _, file := range page.Files {
		heading := oneLine(file.FilePath) + " " + repoList(file.Repos)
		if file.Generated {
			heading += " generated"
		}
		if len(file.Lines) == 0 {
			t.head("")
			t.add("%s", heading)
			continue
		}
		t.head("%s", heading)
		lastMatch := 0
		enclosing := ""
		for _, line := range file.Lines {
			if line.Context {
				t.add("%d- %s", line.Line, excerpt(&line))
				continue
			}
			t.add("%d: %s%s", line.Line, excerpt(&line), lineNotes(&line, line.In != enclosing))
			lastMatch = line.Line
			enclosing = line.In
		}
		if file.MoreLines {
			t.add("[More lines match here: add a path: filter and after_line=%d.]", lastMatch)
		}
	}
	return t, page.Coverage, page.Next
}

// excerpt is a line without its indent, cut to hold its first match.
func excerpt(line *api.Line) string {
	start := 0
	if len(line.Text) > maxRow && len(line.Ranges) > 0 && line.Ranges[0][1] > maxRow {
		start = runeStart(line.Text, max(line.Ranges[0][0]-maxRow/4, 0))
	}
	if start > 0 || line.Offset > 0 {
		return "…" + clip(line.Text[start:], maxRow)
	}
	return clip(strings.TrimLeft(line.Text, " \t"), maxRow)
}

func lineNotes(line *api.Line, withEnclosing bool) string {
	if notes := line.Notes(withEnclosing); notes != "" {
		return "  «" + notes + "»"
	}
	return ""
}

func countText(counts *api.Counts) (*text, api.Coverage, string) {
	t := &text{}
	t.head("repo: lines in files, of files searched")
	for _, count := range counts.Repos {
		t.add("%s: %d in %d, of %d", count.Repo, count.Lines, count.Files, count.Searched)
	}
	return t, counts.Coverage, ""
}

func definitionText(found *api.Symbols) (*text, api.Coverage, string) {
	t := &text{}
	for _, symbol := range found.Symbols {
		t.head("%s of %s", symbol.Role, symbolText(&symbol, symbol.Repos))
		span := ""
		if symbol.LastLine > symbol.Line {
			span = fmt.Sprintf("  «lines %d-%d»", symbol.FirstLine, symbol.LastLine)
		}
		t.add("%d: %s%s", symbol.Line, clip(strings.TrimSpace(symbol.Text), maxRow), span)
	}
	return t, found.Coverage, ""
}

func symbolText(symbol *api.Symbol, repos []string) string {
	described := fmt.Sprintf("%s %s at %s:%d %s", symbol.Kind, symbol.Name, oneLine(symbol.FilePath), symbol.Line, repoList(repos))
	if symbol.Confidence == api.ByName {
		described += " by name"
	}
	return described
}

func hierarchyText(hierarchy *api.Hierarchy) (*text, api.Coverage, string) {
	t := &text{}
	t.head("subject:")
	for _, symbol := range symbolview.Subjects(hierarchy) {
		t.add("%s", relativeText(symbol))
	}
	for _, relation := range hierarchy.Relations() {
		t.head("%s:", relation.Name)
		for _, symbol := range symbolview.Merge(relation.Symbols) {
			t.add("%s", relativeText(symbol))
		}
	}
	return t, hierarchy.Coverage, ""
}

// relativeText gives a symbol one row, with its latest place.
func relativeText(symbol symbolview.Symbol) string {
	_, found := symbol.Latest()
	there, elsewhere := symbol.Split()
	described := symbolText(found, there)
	if len(elsewhere) > 0 {
		described += " also in " + repoList(elsewhere)
	}
	if found.Depth > 1 {
		described += fmt.Sprintf(" (depth %d, through %s)", found.Depth, found.Parent)
	}
	return described
}

// compareText has the commonest text last, since what differs is what was asked for.
func compareText(comparison *api.Comparison, withText bool) *text {
	t := &text{}
	if len(comparison.Others) > 0 {
		t.add("This is %s. The symbol could also mean %s.", comparison.Name, strings.Join(comparison.Others, ", "))
	}
	for i, variant := range comparison.Variants {
		t.add("variant %d at %s:%d %s", i+1, oneLine(variant.FilePath), variant.Line, repoList(variant.Repos))
		if variant.Skipped != "" {
			t.add("(no text: %s)", variant.Skipped)
		}
	}
	if len(comparison.Absent) > 0 {
		t.add("absent from %s", repoList(comparison.Absent))
	}
	for i, variant := range comparison.Variants {
		t.head("variant %d against variant 1:", i+1)
		t.addLines(variant.Diff)
	}
	if withText && len(comparison.Variants) > 0 {
		t.head("variant 1:")
		t.addLines(comparison.Variants[0].Text)
	}
	return t
}

func diffText(diff *api.Diff) (*text, api.Coverage, string) {
	t := &text{}
	for _, file := range diff.Files {
		t.head("%s %s", file.Status, oneLine(file.FilePath))
		if _, hunks, found := strings.Cut(file.Diff, "\n@@"); found {
			t.addLines("@@" + hunks)
		} else {
			t.add("(no diff: %s)", cmp.Or(file.Skipped, "an empty file"))
		}
	}
	return t, diff.Coverage, diff.Next
}

func reposText(repos *api.Repos) (*text, api.Coverage, string) {
	t := &text{}
	for _, repo := range repos.Repos {
		row := fmt.Sprintf("%s: %d files, indexed %s", repo.Name, repo.Files, repo.IndexedAt.UTC().Format(time.DateOnly))
		if repo.Revision != "" {
			row += fmt.Sprintf(" at %.12s", repo.Revision)
		}
		if repo.Error != "" {
			row += "; its last sync failed"
		}
		t.add("%s", row)
	}
	return t, api.Coverage{Complete: true, Generation: repos.Generation}, ""
}
