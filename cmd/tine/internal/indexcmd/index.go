// Package indexcmd runs indexing and syncing for the commands index, sync and serve, with their flags and metrics.
package indexcmd

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/terminal"
)

// GCPercent is the GOGC of a writer. Its large buffers hold no pointers, so collecting often is cheap.
const GCPercent = 40

// AddJobsFlag defines --jobs.
func AddJobsFlag(cmd *cobra.Command, jobs *int) {
	cmd.Flags().IntVar(jobs, "jobs", 0,
		"write this `number` of slices at once, with about 300 MB each (default: the cores, up to 4)")
}

// Index commits the sources as one generation, with a progress bar and a summary.
func Index(
	cmd *cobra.Command, s global.LocalStore, sources []string, options source.Options, change ingest.Change,
) (err error) {
	ctx := cmd.Context()
	options.Omit = s.Directories()
	change.Put = make([]*source.Tree, len(sources))
	defer func() {
		for _, tree := range change.Put {
			if tree != nil {
				err = errors.Join(err, tree.Close())
			}
		}
	}()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, location := range sources {
		group.Go(func() (err error) {
			change.Put[i], err = source.Open(ctx, location, options)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		change.Metrics.CountFailure()
		return err
	}
	change.Links = map[string]string{}
	for i, location := range sources {
		if source.IsURL(location) {
			change.Links[change.Put[i].Name] = codehost.TemplateFor(location)
		}
	}
	registry := s.HistoryRegistry(options.CacheDir)
	if err := recordHistory(ctx, registry, s.Store, change.Put); err != nil {
		change.Metrics.CountFailure()
		return err
	}

	defer debug.SetGCPercent(debug.SetGCPercent(GCPercent))
	bar := indexreport.NewBar(cmd.ErrOrStderr(), "indexing", "files")
	change.Progress = bar.Set
	summary, err := ingest.Run(ctx, s.Store, s.Files, change)
	bar.Close()
	if err != nil {
		return err
	}
	if err := indexreport.Write(cmd.OutOrStdout(), summary); err != nil || !options.History {
		return err
	}
	if err := registry.WriteCommitGraphs(ctx); err != nil && ctx.Err() == nil {
		cmd.PrintErrln("tine: history will be slower without git's commit graph:", terminal.Safe(err.Error()))
	}
	return nil
}

// CheckSlices rejects a --slices that is invalid, or that differs from an existing store's.
func CheckSlices(ctx context.Context, s store.Store, count int) error {
	if err := catalog.CheckSliceCount(count); err != nil {
		return err
	}
	latest, err := catalog.Latest(ctx, s)
	// If the catalog cannot be read, indexing will repair or report it.
	if err == nil && len(latest.Slices) > 0 && len(latest.Slices) != count {
		return fmt.Errorf(
			"the store %s has %d slices already: leave out --slices, or first run 'tine compact --slices %d'",
			s, len(latest.Slices), count)
	}
	return nil
}
