// Package indexreport prints the progress and the summaries of the commands that write to a store.
package indexreport

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/terminal"
)

// Write prints a line for each repo, the totals, and last the generation.
func Write(w io.Writer, summary *ingest.Summary) error {
	var (
		text    strings.Builder
		changed int64
	)
	for _, repo := range summary.Repos {
		fmt.Fprintf(&text, "%s: %s %s, %s", terminal.Safe(repo.Name),
			humanize.Comma(int64(repo.Files)), english.PluralWord(repo.Files, "file", ""), size(repo.Bytes))
		var reasons []string
		for _, reason := range slices.Sorted(maps.Keys(repo.Skipped)) {
			reasons = append(reasons, fmt.Sprintf("%s %s", humanize.Comma(int64(repo.Skipped[reason])), reason))
		}
		if len(reasons) > 0 {
			fmt.Fprintf(&text, "; skipped %s", strings.Join(reasons, ", "))
		}
		if repo.Unchanged {
			text.WriteString("; unchanged")
		} else {
			changed += repo.Bytes
		}
		text.WriteString("\n")
		writeWarnings(&text, repo.CRLineEnds)
	}
	if summary.Committed && len(summary.Repos) > 0 {
		fmt.Fprintf(&text, "%s new, %s shared; the store grew by %s\n",
			size(summary.BytesNew), size(max(changed-summary.BytesNew, 0)), size(summary.BytesWritten))
	}
	text.WriteString(generationLine(summary.Committed, summary.Generation))
	_, err := io.WriteString(w, text.String())
	return err
}

func writeWarnings(w io.Writer, crLineEnds []string) {
	const maxShown = 10
	for _, path := range slices.Sorted(slices.Values(crLineEnds))[:min(len(crLineEnds), maxShown)] {
		fmt.Fprintf(w, "  warning: %s: %s\n", terminal.Safe(path), source.CRWarning)
	}
	if len(crLineEnds) > maxShown {
		fmt.Fprintf(w, "  and %s more such files\n", humanize.Comma(int64(len(crLineEnds)-maxShown)))
	}
}

func generationLine(committed bool, generation uint64) string {
	if committed {
		return fmt.Sprintf("committed generation %d\n", generation)
	}
	return fmt.Sprintf("nothing to commit; the store is at generation %d\n", generation)
}

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }
