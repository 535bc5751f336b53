package indexreport

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/tine-search/tine/internal/indexer/reposync"
	"github.com/tine-search/tine/internal/terminal"
)

// WritePlan prints what a sync would change, and then the totals.
func WritePlan(w io.Writer, steps []reposync.Step) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	counts := map[reposync.Action]int{}
	for _, step := range steps {
		counts[step.Action]++
		if step.Action != reposync.Keep {
			fmt.Fprintf(table, "%s\t%s\t%s\n", step.Action, terminal.Safe(step.Repo), terminal.Safe(step.Note))
		}
	}
	fmt.Fprintf(table, "dry run: %d to add, %d to update, %d to remove, %d unchanged\n",
		counts[reposync.Add], counts[reposync.Update], counts[reposync.Remove], counts[reposync.Keep])
	return table.Flush()
}
