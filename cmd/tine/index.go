package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/catalog"
	"github.com/tine-search/tine/internal/ingest"
	"github.com/tine-search/tine/internal/source"
	"github.com/tine-search/tine/internal/store"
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
		RunE: func(cmd *cobra.Command, sources []string) error {
			if from.Name != "" && len(sources) > 1 {
				return fmt.Errorf("--name names one repo, but there are %d sources", len(sources))
			}
			if cmd.Flags().Changed("slices") {
				if err := checkSlices(cmd.Context(), shared, change.Slices); err != nil {
					return err
				}
			}
			for _, text := range overlays {
				overlay, err := source.ParseOverlay(text)
				if err != nil {
					return err
				}
				from.Overlays = append(from.Overlays, overlay)
			}
			return indexSources(cmd.Context(), shared, sources, from, change, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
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

// indexSources commits the sources as one generation, with a progress bar on progress and a summary on out.
func indexSources(ctx context.Context, shared *options, sources []string, from source.Options, change ingest.Change, out, progress io.Writer) (err error) {
	s, files, err := shared.openStore()
	if err != nil {
		return err
	}
	if _, isDirectory := store.InPlace(s); isDirectory {
		from.Omit = []string{s.String()}
	}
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
		return err
	}

	defer debug.SetGCPercent(debug.SetGCPercent(writingGCPercent))
	bar := indexreport.NewBar(progress, "indexing", "files")
	change.Progress = bar.Set
	summary, err := ingest.Run(ctx, s, files, change)
	bar.Close()
	if err != nil {
		return err
	}
	return indexreport.Write(out, summary)
}

// openStore opens --store for a command that writes to it.
func (o *options) openStore() (store.Store, store.Files, error) {
	location, err := o.storeLocation()
	if err != nil {
		return nil, nil, err
	}
	s, err := store.Open(location)
	if err != nil {
		return nil, nil, err
	}
	files, err := store.LocalFiles(s, "")
	return s, files, err
}

// openExistingStore is openStore for upkeep, where a mistyped --store must not pass for a tidy one.
func (o *options) openExistingStore(ctx context.Context) (store.Store, store.Files, error) {
	s, files, err := o.openStore()
	if err != nil {
		return nil, nil, err
	}
	_, newest, err := catalog.Retained(ctx, s)
	if err == nil && newest == 0 {
		err = fmt.Errorf("the store %s is empty: run 'tine index', or give --store", s)
	}
	return s, files, err
}

// checkSlices refuses a --slices that the store would not have afterwards.
func checkSlices(ctx context.Context, shared *options, count int) error {
	if count < 1 || count > catalog.MaxSlices {
		return fmt.Errorf("a store has from 1 to %d slices, not %d", catalog.MaxSlices, count)
	}
	s, _, err := shared.openStore()
	if err != nil {
		return err
	}
	// A catalog that cannot be read is for the run itself to repair or report.
	if latest, err := catalog.Latest(ctx, s); err == nil && len(latest.Slices) > 0 && len(latest.Slices) != count {
		return fmt.Errorf("the store %s has %d slices already: leave out --slices, or first run 'tine compact --slices %d'",
			s, len(latest.Slices), count)
	}
	return nil
}
