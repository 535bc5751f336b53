package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/terminal"
)

type (
	baseArguments struct {
		api.BaseRequest
		offsetArgument
		budgetArgument
	}
	patchArguments struct {
		api.PatchRequest
		offsetArgument
		budgetArgument
	}
	portArguments struct {
		api.PortRequest
		offsetArgument
		budgetArgument
	}
	rebaseArguments struct {
		api.RebaseRequest
		offsetArgument
		budgetArgument
	}
)

const (
	baseDescription = `List the other repos by how many files differ from a repo's, nearest first. ` +
		`The first is the default base of diff, port and rebase.`
	patchDescription = `Say for every repo whether it has a patch (a unified diff, a mail or an mbox) or a commit: ` +
		`present, partial, missing, inapplicable or reverted, hunk by hunk with the place. ` +
		`It sees through changed context, moved files and adapted backports.`
	portDescription = `List what a repo's own C and C++ code uses that is removed, renamed, moved or changed ` +
		`between its base and another release (onto), with what breaks first, ` +
		`the declaration before and after, and the lines that use it.`
	rebaseDescription = `Say how each file that a repo changes against its base would merge onto another release: ` +
		`conflict (with the lines), gone, upstream or clean. It writes nothing.`
)

func (s *server) base(ctx context.Context, args *baseArguments) (string, error) {
	return callAndFormat(ctx, s.service.Base, &args.BaseRequest, formatBases, args.Offset, args.MaxBytes)
}

func (s *server) patch(ctx context.Context, args *patchArguments) (string, error) {
	return callAndFormat(ctx, s.service.Patch, &args.PatchRequest, formatPatch, args.Offset, args.MaxBytes)
}

func (s *server) port(ctx context.Context, args *portArguments) (string, error) {
	return callAndFormat(ctx, s.service.Port, &args.PortRequest, formatPort, args.Offset, args.MaxBytes)
}

func (s *server) rebase(ctx context.Context, args *rebaseArguments) (string, error) {
	return callAndFormat(ctx, s.service.Rebase, &args.RebaseRequest, formatRebase, args.Offset, args.MaxBytes)
}

func formatBases(bases *api.Bases) *output {
	out := &output{coverage: bases.Coverage, next: bases.Next}
	for _, repo := range bases.Repos {
		out.add("%s: %d files are the same, %d changed, %d added, %d removed",
			repo.Repo, repo.SameFiles, repo.ChangedFiles, repo.AddedFiles, repo.RemovedFiles)
	}
	return out
}

// formatPatch puts the hunks last, so that the statuses are not the part that is cut off.
func formatPatch(answer *api.PatchPresence) *output {
	out := &output{coverage: answer.Coverage, next: answer.Next}
	for index, patch := range answer.Patches {
		out.startSection("%s", terminal.Safe(patch.Title(index)))
		for _, group := range symbolview.PatchGroups(answer, index, false) {
			out.addWhole(group.Status + " in " + strings.Join(group.Repos, " ") + annotation(group.Note()))
		}
	}
	addPatchHistory(out, answer)
	for index, patch := range answer.Patches {
		for _, group := range symbolview.PatchGroups(answer, index, true) {
			out.startSection("hunks of %s in %s:", terminal.Safe(patch.Title(index)), repoList(group.Repos))
			for _, hunk := range group.Hunks {
				out.add("%s %s%s", hunk.Status, place(hunk.FilePath, hunk.Line), annotation(hunk.Notes()))
			}
		}
	}
	return out
}

// place leaves out a line of zero.
func place(path api.FilePath, line int) string {
	if line == 0 {
		return escapePath(path)
	}
	return fmt.Sprintf("%s:%d", escapePath(path), line)
}

func formatPort(port *api.Port) *output {
	out := &output{coverage: port.Coverage, next: port.Next}
	out.add("%s from %s to %s: %d of %d files break", port.Repo, port.Base, port.Onto, port.BrokenFiles, port.Files)
	for _, note := range port.Notes {
		out.add("%s", terminal.Safe(note))
	}
	for _, change := range port.Changes {
		out.startSection("%s: %s %s, %s%s",
			change.Verdict(), change.Kind, change.Symbol, change.Summary(), annotation(change.Detail))
		for i, symbol := range []*api.Symbol{change.Before, change.After} {
			if symbol != nil {
				text := cmp.Or(symbol.Signature, strings.TrimSpace(symbol.Text), symbol.Name)
				out.addWhole(fmt.Sprintf("%s at %s: %s", []string{"before", "after"}[i], place(symbol.FilePath, symbol.Line), text))
			}
		}
		for _, use := range change.Uses {
			out.add("%s: %s", place(use.FilePath, use.Line), truncate(strings.TrimSpace(use.Text), maxRowBytes))
		}
	}
	return out
}

func formatRebase(rebase *api.Rebase) *output {
	out := &output{coverage: rebase.Coverage, next: rebase.Next}
	out.add("%s from %s onto %s: %s", rebase.Repo, rebase.Base, rebase.Onto, cmp.Or(rebase.Totals(), "no file to merge"))
	for _, status := range api.RebaseStatuses() {
		out.startSection("%s:", status)
		for _, file := range rebase.FilesThatAre(status) {
			out.add("%s%s", escapePath(file.FilePath), annotation(terminal.Safe(file.Notes())))
			for _, conflict := range file.Conflicts {
				out.add("  line %d%s", conflict.Line, annotation(conflict.In))
			}
		}
	}
	return out
}

func formatDiffSummary(diff *api.Diff) *output {
	out := &output{coverage: diff.Coverage, next: diff.Next}
	out.startSection("against %s:", diff.Base)
	if diff.NothingCompared {
		out.add(api.NothingComparedNote)
	}
	for _, file := range diff.Files {
		if file.Continued {
			out.add("%s, continued", escapePath(file.FilePath))
		} else {
			out.add("%s %s +%d -%d%s",
				file.Status, escapePath(file.FilePath), file.Added, file.Removed, annotation(cmp.Or(file.Note, file.Skipped)))
		}
		for _, symbol := range file.Symbols {
			out.add("  %d: %s %s %s", symbol.Line, symbol.Change, symbol.Kind, symbol.Name)
		}
	}
	return out
}
