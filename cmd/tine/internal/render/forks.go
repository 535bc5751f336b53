package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/tine-search/tine/internal/api"
)

// maxUses is how many uses of each change a terminal gets, unless it asks for all.
const maxUses = 5

// Bases prints a row for each repo, nearest first.
func (p *Printer) Bases(bases *api.Bases) {
	rows := [][]string{{"repo", "same", "changed", "added", "removed", ""}}
	for _, repo := range bases.Repos {
		rows = append(rows, []string{
			repo.Repo, p.number(repo.SameFiles), p.number(repo.ChangedFiles), p.number(repo.AddedFiles),
			p.number(repo.RemovedFiles), "",
		})
	}
	if !p.style.Pretty {
		for i := range rows {
			rows[i] = rows[i][:5]
		}
	} else if len(rows) > 1 {
		furthest := bases.Repos[0].Distance()
		for _, repo := range bases.Repos {
			furthest = max(furthest, repo.Distance())
		}
		for i, repo := range bases.Repos {
			rows[i+1][5] = bar(repo.Distance(), furthest)
		}
	}
	p.table(rows, 4, cyan)
	p.NoteNext(bases.Next)
}

// Rebase prints how each file would merge: on a terminal those that need work first, and in a pipe by path.
func (p *Printer) Rebase(rebase *api.Rebase) {
	if !p.style.Pretty {
		p.pipeRebase(rebase)
	} else {
		for _, status := range api.RebaseStatuses() {
			for _, file := range rebase.FilesThatAre(status) {
				p.mergedFile(&file)
			}
		}
	}
	p.Note("%s from %s onto %s: %s.", rebase.Repo, rebase.Base, rebase.Onto, cmp.Or(rebase.Totals(), "no file to merge"))
	p.NoteNext(rebase.Next)
}

func (p *Printer) mergedFile(file *api.RebaseFile) {
	const width = len(api.Conflict)
	p.printf("%s  %s%s\n", p.status(file.Status, width), p.colorize(magenta, file.Raw()), p.annotation(file.Notes()))
	for _, conflict := range file.Conflicts {
		row := "line " + p.colorize(green, strconv.Itoa(conflict.Line))
		if conflict.In != "" {
			row += " in " + p.colorize(plain, conflict.In)
		}
		p.printf("%*s    %s\n", width, "", row)
	}
}

func (p *Printer) pipeRebase(rebase *api.Rebase) {
	rows := [][]string{make([]string, 4)}
	for _, file := range rebase.Files {
		var lines []string
		for _, conflict := range file.Conflicts {
			lines = append(lines, strconv.Itoa(conflict.Line))
		}
		rows = append(rows, []string{file.Status, file.Raw(), file.OntoPath, strings.Join(lines, ",")})
	}
	p.table(rows, 0, plain)
}

// Port prints each change with its declarations and its uses.
func (p *Printer) Port(port *api.Port, allUses bool) {
	breaking := 0
	for i := range port.Changes {
		change := &port.Changes[i]
		if change.Breaks {
			breaking++
		}
		if !p.style.Pretty {
			p.pipePortChange(port.Repo, change)
			continue
		}
		if i > 0 {
			p.printf("\n")
		}
		p.portChange(change, allUses)
	}
	p.Note("%s from %s to %s: %s, %d breaking, in %d of %s.", port.Repo, port.Base, port.Onto,
		english.Plural(len(port.Changes), "change", ""), breaking, port.BrokenFiles, english.Plural(port.Files, "file", ""))
	for _, note := range port.Notes {
		p.Note("%s", note)
	}
	p.NoteNext(port.Next)
}

func verdictColor(change *api.PortChange) string {
	switch {
	case change.Breaks:
		return red
	case change.Uncertain:
		return yellow
	}
	return green
}

func (p *Printer) pipePortChange(repo string, change *api.PortChange) {
	verdict := strings.ReplaceAll(change.Verdict(), " ", "_")
	row := p.colorize(plain, verdict+" "+change.Change+" "+change.Symbol) + p.annotation(change.Detail)
	for _, use := range change.Uses {
		p.printf("%s:%s:%d:%s\n", repo, pipePath(use.FilePath), use.Line, row)
	}
}

func (p *Printer) portChange(change *api.PortChange, allUses bool) {
	p.printf("%s  %s: %s%s\n", p.colorize(verdictColor(change), change.Verdict()), p.colorize(bold, change.Symbol),
		p.colorize(plain, change.Summary()), p.annotation(change.Detail))
	p.declaration("-", red, change.Before)
	p.declaration("+", green, change.After)
	uses := change.Uses
	if !allUses && len(uses) > maxUses+1 {
		uses = uses[:maxUses]
	}
	for _, use := range uses {
		row := p.location(use.Raw(), use.Line) + "  " + p.colorize(plain, strings.TrimSpace(use.Text))
		p.printf("    %s\n", strings.TrimSpace(row))
	}
	if more := len(change.Uses) - len(uses); more > 0 {
		p.printf("    %s\n", p.colorize(dim, fmt.Sprintf("and %d more uses: --all shows them", more)))
	}
}

func (p *Printer) declaration(sign, color string, symbol *api.Symbol) {
	if symbol == nil {
		return
	}
	row := sign + " " + cmp.Or(symbol.Signature, strings.TrimSpace(symbol.Text), symbol.Name)
	p.printf("  %s  %s\n", p.colorize(color, strings.TrimSpace(row)), p.place("", symbol.FilePath, symbol.Line))
}

// DiffStat prints a file's line counts. A pipe gets the format of git's --numstat.
func (p *Printer) DiffStat(file *api.FileDiff) error {
	switch {
	case p.style.Pretty:
		p.printf("%s %s  %s\n", p.colorize(green, fmt.Sprintf("%+7d", file.Added)),
			p.colorize(red, fmt.Sprintf("%7s", "-"+strconv.Itoa(file.Removed))), p.changedFile(file))
	case file.Skipped != "":
		p.printf("-\t-\t%s\n", pipePath(file.FilePath))
	default:
		p.printf("%d\t%d\t%s\n", file.Added, file.Removed, pipePath(file.FilePath))
	}
	return p.endEntry()
}

func (p *Printer) changedFile(file *api.FileDiff) string {
	notes := cmp.Or(file.Note, file.Skipped)
	if file.Status != api.Modified {
		notes = strings.TrimSuffix(file.Status+", "+notes, ", ")
	}
	return p.colorize(magenta, file.Raw()) + p.annotation(notes)
}

// DiffSymbols prints the definitions that change in a file. A pipe gets a row for each: path:line:change kind name.
func (p *Printer) DiffSymbols(file *api.FileDiff) error {
	if p.style.Pretty && !file.Continued {
		p.printf("%s  %s %s\n", p.changedFile(file),
			p.colorize(green, fmt.Sprint("+", file.Added)), p.colorize(red, fmt.Sprint("-", file.Removed)))
	}
	for _, symbol := range file.Symbols {
		name := p.colorize(dim, symbol.Kind) + " " + p.colorize(plain, symbol.Name)
		if p.style.Pretty {
			p.printf("  %s  %s\n", p.status(symbol.Change, len(api.Modified)), name)
		} else {
			p.printf("%s:%d:%s %s\n", pipePath(file.FilePath), symbol.Line, symbol.Change, name)
		}
	}
	return p.endEntry()
}
