package indexreport

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/terminal"
)

// WriteCompacted prints what a compaction did.
func WriteCompacted(w io.Writer, summary *maintenance.CompactSummary) error {
	text := generationLine(summary.Committed, summary.Generation)
	if summary.Rewritten > 0 {
		text = fmt.Sprintf("rewrote %d of %s: from %s to %s, once 'tine gc' has run\n", summary.Rewritten,
			english.Plural(summary.Slices, "slice", ""), size(summary.BytesBefore), size(summary.BytesAfter)) + text
	}
	_, err := io.WriteString(w, text)
	return err
}

// WriteUpgraded prints what an upgrade did.
func WriteUpgraded(w io.Writer, summary *maintenance.CompactSummary) error {
	if summary.Rewritten == 0 {
		_, err := fmt.Fprintf(w, "the store is in format %d already\n", summary.Format)
		return err
	}
	if _, err := fmt.Fprintf(w, "upgraded the store to format %d\n", summary.Format); err != nil {
		return err
	}
	return WriteCompacted(w, summary)
}

// WriteCollected prints what gc did.
func WriteCollected(w io.Writer, summary *maintenance.GCSummary) error {
	_, err := fmt.Fprintf(w, "retired %s and deleted %s, %s; the store is at generation %d\n",
		english.Plural(summary.Retired, "generation", ""), english.Plural(summary.Deleted, "object", ""),
		size(summary.BytesFreed), summary.Generation)
	return err
}

// WriteVerified prints what is wrong with a store, and what to do about it.
func WriteVerified(w io.Writer, report *maintenance.VerifyReport) error {
	var text strings.Builder
	fmt.Fprintf(&text, "generation %d: read %s, %s\n",
		report.Generation, english.Plural(report.Objects, "object", ""), size(report.Bytes))
	for _, damage := range report.Damaged {
		fmt.Fprintf(&text, "damaged: %s: %v\n", damage.Object, damage.Cause)
	}
	for _, repo := range report.Reindex {
		fmt.Fprintf(&text, "index again: %s\n", repo)
	}
	switch {
	case report.OK():
		text.WriteString("the store is whole\n")
	case report.NothingLost && (len(report.Reindex) > 0 || report.CatalogDamaged):
		text.WriteString("no content is lost, so 'tine compact' repairs it too\n")
	}
	_, err := io.WriteString(w, terminal.SafeLines(text.String()))
	return err
}
