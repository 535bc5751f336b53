package render

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

const maxAuthorWidth = 20

// authorColumn returns a function that pads or cuts an author's name to the width of the longest.
func authorColumn(commits iter.Seq[api.Commit]) func(api.Commit) string {
	width := 0
	for commit := range commits {
		width = min(max(width, runewidth.StringWidth(terminal.Safe(commit.Author))), maxAuthorWidth)
	}
	return func(commit api.Commit) string {
		return runewidth.FillRight(runewidth.Truncate(terminal.Safe(commit.Author), width, "…"), width)
	}
}

// field makes text one field of a tab-separated row.
func field(text string) string { return terminal.Safe(strings.ReplaceAll(text, "\t", " ")) }

// Log prints a row for each commit.
func (p *Printer) Log(log *api.Log) {
	if d := log.Definition; d != nil && p.style.Pretty {
		p.printf("%s  %s\n", p.colorize(bold, d.Name), p.place("", d.FilePath, d.Line))
	}
	author := authorColumn(slices.Values(log.Commits))
	for _, c := range log.Commits {
		if p.style.Pretty {
			p.printf("%s  %s  %s  %s\n", p.colorize(yellow, api.ShortHash(c.Commit)), c.Time.Format(time.DateOnly),
				p.colorize(cyan, author(c)), terminal.Safe(c.Subject))
		} else {
			p.printf("%s\t%s\t%s\t%s\t%s\n",
				c.Commit, c.Time.Format(time.RFC3339), field(c.Author), field(c.Email), field(c.Subject))
		}
	}
	if log.Next != "" {
		p.Note("There are more: raise --limit, or add --cursor %s", log.Next)
	} else if log.Shallow {
		p.Note(api.ShallowNote)
	}
}

// Blame prints each line of a text, which starts at the blame's first line, with its commit.
func (p *Printer) Blame(blame *api.Blame, text string) {
	author := authorColumn(maps.Values(blame.Commits))
	for _, r := range blame.Ranges {
		c := blame.Commits[r.Commit]
		mark := " "
		side := ""
		if c.IsDownstream() {
			mark = p.colorize(green, "+")
			side = "downstream"
		} else if c.Downstream != nil {
			side = "upstream"
		}
		digits := len(strconv.Itoa(blame.Ranges[len(blame.Ranges)-1].To))
		for number := r.From; number <= r.To; number++ {
			var line string
			line, text, _ = strings.Cut(text, "\n")
			if !p.style.Pretty {
				p.printf("%s\t%s\t%s\t%s\t%d\t%s\n", c.Commit, c.Time.Format(time.RFC3339), field(c.Author), side, number, line)
				continue
			}
			p.printf("%s%s %s %s %s %s\n", p.colorize(yellow, api.ShortHash(c.Commit)), mark, c.Time.Format(time.DateOnly),
				p.colorize(cyan, author(c)), p.colorize(green, fmt.Sprintf("%*d", digits, number)),
				terminal.Safe(strings.TrimSuffix(line, "\r")))
		}
	}
	if blame.Shallow {
		p.Note(api.ShallowNote)
	}
}

// Commit prints a commit as git show does, with the repos between the message and the diff, where patch skips them.
func (p *Printer) Commit(c *api.CommitDetails) {
	p.printf("%s\nAuthor: %s\nDate:   %s\n\n", p.colorize(yellow, "commit "+c.Commit.Commit),
		terminal.Safe(c.Author+" <"+c.Email+">"), c.Time.Format(time.RFC3339))
	for line := range strings.Lines(strings.TrimSpace(c.Message)) {
		p.printf("%s\n", strings.TrimRight("    "+terminal.Safe(strings.TrimRight(line, "\r\n")), " "))
	}
	p.printf("\n")
	// Many branches have a commit in the same way.
	var groups []api.CommitStatus
	repos := map[api.CommitStatus][]string{}
	for _, row := range c.Statuses {
		repo := row.Repo
		row.Repo = ""
		if repos[row] == nil {
			groups = append(groups, row)
		}
		repos[row] = append(repos[row], repo)
	}
	for _, row := range groups {
		p.printf("%s %s%s\n", p.status(row.Status, len(api.Reverted)),
			p.colorize(cyan, strings.Join(repos[row], " ")), p.annotation(row.Note()))
	}
	if len(c.Unknown) > 0 {
		p.printf("unknown  %s%s\n", p.repos(c.Unknown), p.annotation("no history, or a shallow one"))
	}
	if c.Warning != "" {
		p.printf("%s  %s\n", p.colorize(red, "warning"), terminal.Safe(c.Warning))
	}
	p.printf("\n")
	for i, file := range strings.Split(c.RawDiff(), "\ndiff --git ") {
		if i > 0 {
			file = "diff --git " + file
		}
		if file != "" {
			p.patch(strings.TrimSuffix(file, "\n")+"\n", false)
		}
	}
	if c.DiffNote != "" {
		p.Note("%s", c.DiffNote)
	}
}

// Link prints an address, if there is one.
func (p *Printer) Link(link *api.Link) {
	if link.URL != "" {
		p.printf("%s\n", terminal.Safe(link.URL))
	}
}
