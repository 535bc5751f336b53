package mcp

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/terminal"
)

func formatPage(page *api.Page) *output {
	out := &output{coverage: page.Coverage, next: page.Next}
	addSuggestion(out, page.Suggestion)
	if len(page.Unresolved) > 0 {
		out.add("No definition in %s, so uses there are guesses, matched by name.", repoList(page.Unresolved))
	}
	for _, file := range page.Files {
		heading := escapePath(file.FilePath) + " " + repoList(file.Repos)
		if file.Generated {
			heading += " generated"
		}
		if len(file.Lines) == 0 {
			out.startSection("")
			out.add("%s", heading)
			continue
		}
		out.startSection("%s", heading)
		lastMatch := 0
		enclosing := ""
		for _, line := range file.Lines {
			if line.Context {
				out.add("%d- %s", line.Line, excerpt(&line))
				continue
			}
			out.add("%d: %s%s", line.Line, excerpt(&line), annotation(line.Notes(line.In != enclosing)))
			lastMatch = line.Line
			enclosing = line.In
		}
		if file.MoreLines {
			out.add("[More lines match here: add a path: filter and after_line=%d.]", lastMatch)
		}
	}
	return out
}

func addSuggestion(out *output, suggestion string) {
	if suggestion != "" {
		out.addWhole("Nothing found. " + api.DidYouMean(terminal.Safe(suggestion)))
	}
}

// excerpt is a line without its indent, cut to hold its first match.
func excerpt(line *api.Line) string {
	start := 0
	if len(line.Text) > maxRowBytes && len(line.Ranges) > 0 && line.Ranges[0][1] > maxRowBytes {
		start = runeStart(line.Text, max(line.Ranges[0][0]-maxRowBytes/4, 0))
	}
	if start > 0 || line.Offset > 0 {
		return "…" + truncate(line.Text[start:], maxRowBytes)
	}
	return truncate(strings.TrimLeft(line.Text, " \t"), maxRowBytes)
}

func annotation(notes string) string {
	if notes == "" {
		return ""
	}
	return "  «" + notes + "»"
}

func formatCounts(counts *api.Counts) *output {
	out := &output{coverage: counts.Coverage}
	addSuggestion(out, counts.Suggestion)
	out.startSection("repo: lines in files, of files searched")
	for _, count := range counts.Repos {
		out.add("%s: %d in %d, of %d", count.Repo, count.Lines, count.Files, count.Searched)
	}
	return out
}

func formatDefinitions(found *api.Symbols) *output {
	out := &output{coverage: found.Coverage, next: found.Next}
	for _, symbol := range found.Symbols {
		out.startSection("%s of %s%s", symbol.Role, describeSymbol(&symbol, symbol.Repos), annotation(symbol.Guess()))
		span := ""
		if symbol.LastLine > symbol.Line {
			span = fmt.Sprintf("  «lines %d-%d»", symbol.FirstLine, symbol.LastLine)
		}
		text := strings.TrimSpace(symbol.WholeText())
		if len(text) > maxRowBytes {
			text = cmp.Or(symbol.Signature, truncate(text, maxRowBytes))
		}
		out.addWhole(fmt.Sprintf("%d: %s%s", symbol.Line, text, span))
		for line := range strings.Lines(symbol.Doc) {
			out.addWhole(strings.TrimSpace("// " + line))
		}
	}
	return out
}

func formatOutline(outline *api.Symbols) *output {
	out := &output{coverage: outline.Coverage, next: outline.Next}
	for _, symbol := range outline.Symbols {
		notes := symbol.Kind + " " + symbol.Role
		if symbol.LastLine > symbol.Line {
			notes += fmt.Sprintf(", lines %d-%d", symbol.FirstLine, symbol.LastLine)
		}
		if symbol.Unreferenced != nil && *symbol.Unreferenced {
			notes += ", unreferenced"
		}
		out.add("%d: %s%s", symbol.Line, strings.TrimSuffix(symbol.Name+"  "+symbol.Signature, "  "), annotation(notes))
	}
	return out
}

func describeSymbol(symbol *api.Symbol, repos []string) string {
	return fmt.Sprintf("%s %s at %s:%d %s",
		symbol.Kind, symbol.Name, escapePath(symbol.FilePath), symbol.Line, repoList(repos))
}

// describeLatest describes a symbol at its location in the latest repo.
func describeLatest(symbol symbolview.Symbol) string {
	_, found := symbol.Latest()
	there, elsewhere := symbol.Split()
	described := describeSymbol(found, there)
	if len(elsewhere) > 0 {
		described += " also in " + repoList(elsewhere)
	}
	return described
}

func formatHierarchy(hierarchy *api.Hierarchy) *output {
	out := &output{coverage: hierarchy.Coverage}
	if hierarchy.Truncated {
		out.add("A limit left some symbols out. Qualify the name, or narrow the request with filter or depth.")
	}
	out.startSection("subject:")
	for _, symbol := range symbolview.Subjects(hierarchy) {
		out.add("%s", hierarchyRow(symbol))
	}
	for _, relation := range hierarchy.Relations() {
		out.startSection("%s:", relation.Name)
		for _, symbol := range symbolview.Merge(relation.Symbols) {
			out.add("%s", hierarchyRow(symbol))
		}
	}
	return out
}

func hierarchyRow(symbol symbolview.Symbol) string {
	_, found := symbol.Latest()
	described := describeLatest(symbol)
	if found.Depth > 1 {
		described += fmt.Sprintf(" (depth %d, through %s)", found.Depth, found.Parent)
	}
	return described + annotation(found.Guess())
}

// formatComparison puts the most common text last, so that the diffs are not the part that is cut off.
func formatComparison(comparison *api.Comparison, withText bool) *output {
	out := &output{coverage: comparison.Coverage, next: comparison.Next}
	if len(comparison.Others) > 0 {
		out.add("This is %s. The symbol could also mean %s.", comparison.Name, strings.Join(comparison.Others, ", "))
	}
	for i, variant := range comparison.Variants {
		for _, piece := range symbolview.Pieces(&variant) {
			for _, file := range piece.Files {
				out.add("variant %d at %s:%d %s", i+1, escapePath(file.FilePath), file.Line, repoList(file.Repos))
			}
		}
		if variant.Note != "" {
			out.add("(%s)", variant.Note)
		}
		if variant.Skipped != "" {
			out.add("(no text: %s)", variant.Skipped)
		}
	}
	if len(comparison.Variants) == 0 {
		out.add(api.NotFoundNote)
	} else if len(comparison.Absent) > 0 {
		out.add("absent from %s", repoList(comparison.Absent))
	}
	for i, variant := range comparison.Variants {
		out.startSection("variant %d against variant 1:", i+1)
		out.addLines(variant.Diff)
	}
	if withText && len(comparison.Variants) > 0 {
		out.startSection("variant 1:")
		out.addLines(comparison.Variants[0].Text)
	}
	return out
}

func formatDiff(diff *api.Diff, withBase bool) *output {
	out := &output{coverage: diff.Coverage, next: diff.Next}
	if withBase {
		out.add("The base is %s, the nearest repo.", diff.Base)
	}
	if diff.NothingCompared {
		out.add(api.NothingComparedNote)
	}
	for _, file := range diff.Files {
		out.startSection("%s %s%s", file.Status, escapePath(file.FilePath), annotation(file.Note))
		switch _, hunks, found := strings.Cut(file.Diff, "\n@@"); {
		case file.Continued:
			out.addLines(file.Diff)
		case found:
			out.addLines("@@" + hunks)
		default:
			out.add("(no diff: %s)", cmp.Or(file.Skipped, "an empty file"))
		}
		if file.More {
			out.add("(this diff goes on)")
		}
	}
	return out
}

func formatResolution(resolution *api.Resolution) *output {
	out := &output{coverage: resolution.Coverage}
	for _, repo := range resolution.Repos {
		if repo.Names == 0 {
			out.startSection("")
			out.add("%s: no C or C++ source files to sample", repo.Repo)
			continue
		}
		out.startSection("%s: %s of %d names in %d files do not resolve",
			repo.Repo, repo.Percent(), repo.Names, repo.Files)
		out.add("%d resolved, %d of the standard library, %d guessed, %d unresolved",
			repo.Resolved, repo.External, repo.Guessed, repo.Unresolved)
		for _, reason := range repo.Reasons {
			out.add("reason: %s (%d)", reason.Reason, reason.Count)
		}
		for _, header := range repo.MissingHeaders {
			out.add("missing header: %s (%d)", terminal.Safe(header.Name), header.Count)
		}
	}
	return out
}

func formatRepos(repos *api.Repos) *output {
	out := &output{coverage: api.Coverage{Complete: true, Generation: repos.Generation}, next: repos.Next}
	for _, repo := range repos.Repos {
		indexed := repo.IndexedAt.UTC().Format(time.DateOnly)
		row := fmt.Sprintf("%s: %d files, indexed %s", repo.Name, repo.Files, indexed)
		if repo.Revision != "" {
			row += fmt.Sprintf(" at %.12s", repo.Revision)
		}
		if repo.Error != "" {
			row += "; its last sync failed"
		}
		out.add("%s", row)
	}
	return out
}
