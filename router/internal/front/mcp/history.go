package mcp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/terminal"
)

type (
	logArguments struct {
		api.LogRequest
		offsetArgument
		budgetArgument
	}
	blameArguments struct {
		api.BlameRequest
		offsetArgument
		budgetArgument
	}
	commitArguments struct {
		api.CommitRequest
		offsetArgument
		budgetArgument
	}
)

const (
	logDescription = `List the commits of a repo, a directory, a file (through renames) or one definition (symbol), ` +
		`newest first, 50 at a time. With notin, only the fork's own commits: those that the other repo lacks under any hash.`
	blameDescription = `Say which commit last changed each line of a file. Give from and to for a few lines. ` +
		`With base, the commits that the base lacks are marked downstream.`
	commitDescription = `Show a commit's message and diff, and which repos have it: as an ancestor, or picked under ` +
		`another hash, and whether they reverted it. The patch tool also looks for it by content.`
)

func (s *server) log(ctx context.Context, args *logArguments) (string, error) {
	return callAndFormat(ctx, s.service.Log, &args.LogRequest, formatLog, args.Offset, args.MaxBytes)
}

func (s *server) blame(ctx context.Context, args *blameArguments) (string, error) {
	return callAndFormat(ctx, s.service.Blame, &args.BlameRequest, formatBlame, args.Offset, args.MaxBytes)
}

func (s *server) commit(ctx context.Context, args *commitArguments) (string, error) {
	return callAndFormat(ctx, s.service.Commit, &args.CommitRequest, formatCommit, args.Offset, args.MaxBytes)
}

func describeCommit(c api.Commit) string {
	text := fmt.Sprintf("%s %s %s: %s", api.ShortHash(c.Commit), c.Time.Format(time.DateOnly), c.Author, c.Subject)
	if c.IsDownstream() {
		text += annotation("downstream")
	}
	return terminal.Safe(text)
}

func formatLog(log *api.Log) *output {
	out := &output{coverage: log.Coverage, next: log.Next}
	if log.Shallow {
		out.add(api.ShallowNote)
	}
	if d := log.Definition; d != nil {
		out.startSection("%s %s at %s:", d.Kind, d.Name, place(d.FilePath, d.Line))
	}
	for _, commit := range log.Commits {
		out.add("%s", describeCommit(commit))
	}
	return out
}

func formatBlame(blame *api.Blame) *output {
	out := &output{coverage: blame.Coverage}
	if blame.Shallow {
		out.add(api.ShallowNote)
	}
	for _, r := range blame.Ranges {
		out.add("%d-%d %s", r.From, r.To, describeCommit(blame.Commits[r.Commit]))
	}
	return out
}

// formatCommit puts the diff last, so that the repos are not the part that is cut off.
func formatCommit(c *api.CommitDetails) *output {
	out := &output{coverage: c.Coverage}
	out.add("%s", describeCommit(c.Commit))
	if c.Warning != "" {
		out.add("WARNING: %s", c.Warning)
	}
	for _, row := range c.Statuses {
		out.add("%s in %s%s", row.Status, row.Repo, annotation(row.Note()))
	}
	if len(c.Unknown) > 0 {
		out.add("history cannot tell for %s", repoList(c.Unknown))
	}
	out.startSection("message:")
	for line := range strings.Lines(c.Message) {
		out.addWhole("    " + terminal.Safe(strings.TrimRight(line, "\r\n")))
	}
	out.startSection("diff, with the paths of %s:%s", c.DiffRepo, annotation(c.DiffNote))
	out.addLines(c.Diff)
	return out
}

// addPatchHistory lists the evidence of the repos whose history has a commit.
func addPatchHistory(out *output, answer *api.PatchPresence) {
	out.startSection("from history:")
	for _, row := range answer.Repos {
		if row.Taken != (api.Taken{}) {
			out.add("%s in %s%s", row.Status, row.Repo, annotation(row.Note()))
		}
	}
}
