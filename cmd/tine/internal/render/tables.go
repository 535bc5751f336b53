package render

import (
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

const barWidth = 30

// Counts prints a row for each repo: with a bar on a terminal, and tab-separated in a pipe.
func (p *Printer) Counts(counts []api.RepoCount) {
	maxValue := 0
	for _, count := range counts {
		maxValue = max(maxValue, count.Lines, count.Files)
	}
	rows := [][]string{{"repo", "searched", "files", "lines", ""}}
	for _, count := range counts {
		// A query of filters alone has files and no lines.
		rows = append(rows, []string{
			count.Repo, p.number(count.Searched), p.number(count.Files), p.number(count.Lines),
			bar(max(count.Lines, count.Files), maxValue),
		})
	}
	if !p.style.Pretty {
		for i := range rows {
			rows[i] = rows[i][:4]
		}
	}
	p.table(rows, 3, cyan)
}

// bar is drawn in eighths of a cell. Only zero has none.
func bar(value, maxValue int) string {
	if value == 0 {
		return ""
	}
	eighths := max(value*barWidth*8/maxValue, 1)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Repos prints a row for each repo.
func (p *Printer) Repos(repos []api.Repo) {
	rows := [][]string{{"repo", "files", "skipped", "size", "indexed", "revision", ""}}
	for _, repo := range repos {
		size := strconv.FormatInt(repo.Bytes, 10)
		indexed := repo.IndexedAt.UTC().Format(time.RFC3339)
		revision := repo.Revision
		if p.style.Pretty {
			size = humanize.Bytes(uint64(repo.Bytes))
			indexed = humanize.Time(repo.IndexedAt)
			revision = revision[:min(len(revision), 12)]
		}
		rows = append(rows, []string{
			repo.Name, p.number(repo.Files), p.number(repo.Skipped), size, indexed, revision, repo.Error,
		})
	}
	p.table(rows, 3, red)
}

// maxReasons is how many of a repo's reasons a terminal gets.
const maxReasons = 5

// Resolution prints a row for each repo. A terminal also gets each repo's commonest reasons and missing headers.
func (p *Printer) Resolution(resolution *api.Resolution) {
	rows := [][]string{{"repo", "files", "names", "resolved", "external", "guessed", "unresolved", "share"}}
	for _, repo := range resolution.Repos {
		share := strconv.FormatFloat(repo.UnresolvedShare, 'f', 4, 64)
		if p.style.Pretty {
			share = runewidth.FillLeft(repo.Percent(), len("share"))
		}
		rows = append(rows, []string{
			repo.Repo, p.number(repo.Files), p.number(repo.Names), p.number(repo.Resolved), p.number(repo.External),
			p.number(repo.Guessed), p.number(repo.Unresolved), share,
		})
	}
	p.table(rows, 6, cyan)
	if !p.style.Pretty {
		return
	}
	for _, repo := range resolution.Repos {
		if len(repo.Reasons)+len(repo.MissingHeaders) > 0 {
			p.printf("\n%s\n", p.colorize(yellow, repo.Repo))
		}
		for _, reason := range repo.Reasons[:min(len(repo.Reasons), maxReasons)] {
			p.printf("%7s  %s\n", p.number(reason.Count), p.colorize(plain, reason.Reason))
		}
		for _, header := range repo.MissingHeaders {
			p.printf("%7s  includes of the missing %s\n", p.number(header.Count), p.colorize(magenta, header.Name))
		}
	}
}

// Skipped prints a row for each file.
func (p *Printer) Skipped(skipped *api.Skipped) {
	rows := [][]string{{"reason", "path"}}
	for _, file := range skipped.Files {
		rows = append(rows, []string{file.Reason, file.Raw()})
	}
	for _, file := range skipped.Warnings {
		rows = append(rows, []string{"warning: " + file.Reason, file.Raw()})
	}
	p.table(rows, 0, magenta)
}

func (p *Printer) number(n int) string {
	if p.style.Pretty {
		return humanize.Comma(int64(n))
	}
	return strconv.Itoa(n)
}

// table prints aligned rows. The first is the heading, which a pipe does not get.
// Columns 1 to numbers, counted from 0, are aligned to the right.
func (p *Printer) table(rows [][]string, numbers int, lastColor string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = strings.ReplaceAll(terminal.Safe(row[i]), "\t", `\t`)
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	if !p.style.Pretty || len(rows) == 1 {
		for _, row := range rows[1:] {
			p.printf("%s\n", strings.Join(row, "\t"))
		}
		return
	}
	for n, row := range rows {
		last := len(row) - 1
		for i := range row[:last] {
			if i >= 1 && i <= numbers {
				row[i] = runewidth.FillLeft(row[i], widths[i])
			} else {
				row[i] = runewidth.FillRight(row[i], widths[i])
			}
		}
		if n == 0 {
			p.printf("%s\n", p.colorize(bold, strings.TrimRight(strings.Join(row, "  "), " ")))
			continue
		}
		row[last] = p.colorize(lastColor, row[last])
		p.printf("%s\n", strings.TrimRight(strings.Join(row, "  "), " "))
	}
}
