package main

import (
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/tine-search/tine/cmd/tine/internal/cliargs"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexcmd"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func newIndex(opts *global.Options) *cobra.Command {
	var (
		sourceOptions source.Options
		overlays      []string
		change        ingest.Change
	)
	cmd := &cobra.Command{
		Use:   "index [flags] SOURCE...",
		Short: "Add directories or git repositories to the store, or update them",
		Long: `Index each SOURCE as a repo, and commit them all as one generation.

A SOURCE is a directory, with its files as they are, or a git repository by path or URL, at --rev.
The repo is named after the source, and replaces any other of that name.`,
		Example: `  tine index ~/src/llvm-18 ~/src/llvm-vendor
  tine index --name llvm-19 --rev release/19.x https://github.com/llvm/llvm-project.git
  tine index --history ~/src/llvm-project
  tine index --overlay gen=build ~/src/llvm-project
  tine index --prefix llvm/ ~/src/llvm-split`,
		Args: cliargs.Range(1, -1),
	}
	metrics := indexcmd.AddMetricsFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		if sourceOptions.Name != "" && len(sources) > 1 {
			return fmt.Errorf("--name names one repo, but there are %d sources", len(sources))
		}
		for _, text := range overlays {
			overlay, err := source.ParseOverlay(text)
			if err != nil {
				return err
			}
			sourceOptions.Overlays = append(sourceOptions.Overlays, overlay)
		}
		return metrics.Observe(opts.Log, func(registerer prometheus.Registerer) error {
			change.Metrics = ingest.NewMetrics(registerer)
			s, err := opts.OpenLocalStore(registerer)
			if err == nil && cmd.Flags().Changed("slices") {
				err = indexcmd.CheckSlices(cmd.Context(), s.Store, change.Slices)
			}
			if err != nil {
				return err
			}
			return indexcmd.Index(cmd, s, sources, sourceOptions, change)
		})
	}
	flags := cmd.Flags()
	flags.StringVar(&sourceOptions.Name, "name", "", "the repo's `name` (default: the source's base name)")
	flags.StringVar(&sourceOptions.Revision, "rev", "", "index this git `revision` instead of the files as they are")
	flags.BoolVar(&sourceOptions.History, "history", false,
		"keep the git history, for log, blame and show; a work tree is indexed at HEAD")
	global.AddMirrorFlag(flags, &sourceOptions.CacheDir)
	flags.StringVar(&sourceOptions.Prefix, "prefix", "", "put the source's files under this `path`")
	flags.StringArrayVar(&overlays, "overlay", nil,
		"add the text files of DIR under PREFIX, as `PREFIX=DIR`; may be repeated")
	flags.StringArrayVar(&sourceOptions.Excludes, "exclude", nil,
		"leave out the paths that match a `pattern`, as in .gitignore; may be repeated")
	flags.BoolVar(&sourceOptions.SkipMissing, "skip-missing", false,
		"list the files whose content git lacks, as in a partial clone, as skipped instead of failing")
	flags.BoolVar(&change.Ctags, "ctags", false,
		"find definitions in other languages (Rust, Go, Java, shell, Fortran...) with Universal Ctags")
	flags.IntVar(&change.Slices, "slices", catalog.DefaultSlices, "the `number` of slices, if the store is new")
	indexcmd.AddJobsFlag(cmd, &change.Jobs)
	return cmd
}
