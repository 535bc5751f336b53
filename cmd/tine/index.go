package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// writingGCPercent keeps garbage small beside a writer's buffers. Those hold no pointers, so collecting often is cheap.
const writingGCPercent = 40

func newIndex(shared *options) *cobra.Command {
	var (
		from     source.Options
		overlays []string
		change   ingest.Change
	)
	cmd := &cobra.Command{
		Use:   "index [flags] SOURCE...",
		Short: "Add directories or git repositories to the store, or update them",
		Long: `Index each SOURCE as a repo, and commit them all as one generation.

A SOURCE is a directory, with its files as they are, or a git repository by path or URL, at --rev.
The repo is named after the source, and replaces any other of that name.`,
		Example: `  tine index ~/src/llvm-18 ~/src/llvm-vendor
  tine index --name llvm-19 --rev release/19.x https://github.com/llvm/llvm-project.git
  tine index --overlay gen=build ~/src/llvm-project
  tine index --prefix llvm/ ~/src/llvm-split`,
		Args: takes(1, -1),
	}
	metrics := addIndexerMetricsFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		if from.Name != "" && len(sources) > 1 {
			return fmt.Errorf("--name names one repo, but there are %d sources", len(sources))
		}
		for _, text := range overlays {
			overlay, err := source.ParseOverlay(text)
			if err != nil {
				return err
			}
			from.Overlays = append(from.Overlays, overlay)
		}
		return metrics.observe(shared.log, func(registerer prometheus.Registerer) error {
			change.Metrics = ingest.NewMetrics(registerer)
			s, err := shared.openLocalStore(registerer)
			if err == nil && cmd.Flags().Changed("slices") {
				err = checkSlices(cmd.Context(), s.store, change.Slices)
			}
			if err != nil {
				return err
			}
			return indexSources(cmd, s, sources, from, change)
		})
	}
	flags := cmd.Flags()
	flags.StringVar(&from.Name, "name", "", "the repo's `name` (default: the source's base name)")
	flags.StringVar(&from.Revision, "rev", "", "index this git `revision` instead of the files as they are")
	flags.StringVar(&from.Prefix, "prefix", "", "put the source's files under this `path`")
	flags.StringArrayVar(&overlays, "overlay", nil, "add the text files of DIR under PREFIX, as `PREFIX=DIR`; may be repeated")
	flags.StringArrayVar(&from.Excludes, "exclude", nil, "leave out the paths that match a `glob`; may be repeated")
	flags.BoolVar(&change.Ctags, "ctags", false, "find definitions in other languages (Rust, Go, Java, shell, Fortran...) with Universal Ctags")
	flags.IntVar(&change.Slices, "slices", catalog.DefaultSlices, "the `number` of slices, if the store is new")
	addJobsFlag(cmd, &change.Jobs)
	return cmd
}

func addJobsFlag(cmd *cobra.Command, jobs *int) {
	cmd.Flags().IntVar(jobs, "jobs", 0, "write this `number` of slices at once, with about 300 MB each (default: the cores, up to 4)")
}

// indexSources commits the sources as one generation, with a progress bar and a summary.
func indexSources(cmd *cobra.Command, s localStore, sources []string, from source.Options, change ingest.Change) (err error) {
	ctx := cmd.Context()
	from.Omit = s.directories()
	change.Put = make([]*source.Tree, len(sources))
	defer func() {
		for _, tree := range change.Put {
			if tree != nil {
				err = errors.Join(err, tree.Close())
			}
		}
	}()
	var opening errgroup.Group
	opening.SetLimit(runtime.GOMAXPROCS(0))
	for i, location := range sources {
		opening.Go(func() (err error) {
			change.Put[i], err = source.Open(ctx, location, from)
			return err
		})
	}
	if err := opening.Wait(); err != nil {
		change.Metrics.CountFailure()
		return err
	}

	defer debug.SetGCPercent(debug.SetGCPercent(writingGCPercent))
	bar := indexreport.NewBar(cmd.ErrOrStderr(), "indexing", "files")
	change.Progress = bar.Set
	summary, err := ingest.Run(ctx, s.store, s.files, change)
	bar.Close()
	if err != nil {
		return err
	}
	return indexreport.Write(cmd.OutOrStdout(), summary)
}

// checkSlices refuses a --slices that the store would not have afterwards.
func checkSlices(ctx context.Context, s store.Store, count int) error {
	if err := catalog.CheckSliceCount(count); err != nil {
		return err
	}
	// A catalog that cannot be read is for the run itself to repair or report.
	if latest, err := catalog.Latest(ctx, s); err == nil && len(latest.Slices) > 0 && len(latest.Slices) != count {
		return fmt.Errorf("the store %s has %d slices already: leave out --slices, or first run 'tine compact --slices %d'",
			s, len(latest.Slices), count)
	}
	return nil
}
