package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// statusColors has the colour of each status of a patch, a hunk or a merged file, and of each change to a symbol.
var statusColors = map[string]string{
	api.Present: green, api.Partial: yellow, api.Missing: red, api.Reverted: red, api.Inapplicable: dim,
	api.Clean: green, api.Conflict: red, api.Upstream: cyan, api.Gone: yellow,
	api.Added: green, api.Deleted: red, api.Modified: yellow,
}

// status colours a status, and pads it to a width.
func (p *Printer) status(status string, width int) string {
	return p.colorize(statusColors[status], status) + strings.Repeat(" ", max(width-len(status), 0))
}

// Patch prints which repos have a patch. A terminal gets the hunks of a single patch without being asked.
func (p *Printer) Patch(answer *api.PatchPresence, withHunks bool) {
	switch {
	case p.style.Pretty:
		for patch := range answer.Patches {
			p.patchGroups(answer, patch, withHunks || len(answer.Patches) == 1)
		}
		p.patchTable(answer)
	case withHunks:
		p.pipeHunks(answer)
	default:
		p.pipePatches(answer)
	}
	p.NoteNext(answer.Next)
}

func (p *Printer) patchGroups(answer *api.PatchPresence, patch int, withHunks bool) {
	p.printf("%s\n", p.colorize(bold, answer.Patches[patch].Title(patch)))
	for _, group := range symbolview.PatchGroups(answer, patch, withHunks) {
		p.printf("  %s %s%s\n", p.status(group.Status, 0), p.repos(group.Repos), p.annotation(group.Note()))
		for i := 0; withHunks && i < len(group.Hunks); i++ {
			hunk := &group.Hunks[i]
			p.printf("    %s  %s%s\n", p.status(hunk.Status, 0), p.place("", hunk.FilePath, hunk.Line),
				p.annotation(hunk.Notes()))
		}
	}
	p.printf("\n")
}

func (p *Printer) patchTable(answer *api.PatchPresence) {
	rows := [][]string{{"repo", "hunks", "status"}}
	for _, row := range answer.Repos {
		count := fmt.Sprint(symbolview.PresentHunks(row.Hunks), " of ", len(row.Hunks))
		rows = append(rows, []string{row.Repo, count, strings.TrimSuffix(row.Status+", "+row.Note(), ", ")})
	}
	p.table(rows, 1, plain)
}

func (p *Printer) pipePatches(answer *api.PatchPresence) {
	rows := [][]string{make([]string, 6)}
	for i := range answer.Repos {
		for index, patch := range answer.Patches {
			status, hunks := symbolview.PatchIn(answer, &answer.Repos[i], index)
			note := status.Note()
			if len(answer.Patches) == 1 {
				note = answer.Repos[i].Note()
			}
			rows = append(rows, []string{
				answer.Repos[i].Repo, status.Status, strconv.Itoa(symbolview.PresentHunks(hunks)), strconv.Itoa(len(hunks)),
				note, patch.Title(index),
			})
		}
	}
	p.table(rows, 0, plain)
}

func (p *Printer) pipeHunks(answer *api.PatchPresence) {
	for _, row := range answer.Repos {
		for _, hunk := range row.Hunks {
			p.printf("%s:%s:%d:%s%s\n", row.Repo, p.colorize(plain, hunk.Raw()), hunk.Line, hunk.Status,
				p.annotation(hunk.Notes()))
		}
	}
}
