package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/reposync"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/terminal"
)

// syncFlags are what tine sync and tine serve --config share.
type syncFlags struct {
	reposync.Options
	interval    time.Duration
	webhookFile string
}

func addSyncFlags(flags *pflag.FlagSet, interval time.Duration) *syncFlags {
	s := &syncFlags{}
	flags.StringVar(&s.ConfigFile, "config", "", "the YAML `file` that lists the repos to follow")
	flags.DurationVar(&s.interval, "interval", interval, "sync again after every such `time`; 0 for never")
	flags.DurationVar(&s.Timeout, "fetch-timeout", reposync.DefaultTimeout, "give up on a repo whose fetch takes this `time`")
	flags.StringVar(&s.CacheDir, "mirror-dir", "", "the `directory` for the mirror of URLs (default: in the user's cache)")
	flags.BoolVar(&s.Ctags, "ctags", false, "find definitions in other languages with Universal Ctags")
	flags.StringVar(&s.webhookFile, "webhook-secret-file", "", "take GitHub's and GitLab's push events at /webhook, with the secret in this `file`")
	allowEnvironment(flags)
	return s
}

func newSync(shared *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync --config FILE [flags]",
		Short: "Bring the store in step with the repos that a file lists",
		Long: `Fetch and index what has changed in each repo of FILE, and remove the repos that have left it.
A repo that fails keeps its last good state. With --interval or --webhook-listen, keep running.

  repos:
    - url: https://github.com/llvm/llvm-project.git
      name: llvm
      branches: [main, "release/*"]
      link: https://github.com/llvm/llvm-project/blob/{revision}/{path}#L{line}
    - path: ~/src/llvm-vendor
      overlays: [gen=~/src/llvm-vendor/build]`,
		Example: `  tine sync --config tine.yaml
  tine sync --config tine.yaml --interval 5m --metrics-listen 127.0.0.1:7703`,
		Args: takes(0, 0),
	}
	flags := cmd.Flags()
	metrics := addIndexerMetricsFlags(flags)
	webhookListen := flags.String("webhook-listen", "", "serve /webhook on this `address`")
	s := addSyncFlags(flags, 0)
	flags.IntVar(&s.Slices, "slices", catalog.DefaultSlices, "the `number` of slices, if the store is new")
	addJobsFlag(cmd, &s.Jobs)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if (*webhookListen == "") != (s.webhookFile == "") {
			return errors.New("--webhook-listen and --webhook-secret-file need each other")
		}
		return metrics.observe(shared.log, func(registerer prometheus.Registerer) error {
			into, err := shared.openLocalStore(registerer)
			if err != nil {
				return err
			}
			s.writeTo(into, registerer, ingest.NewMetrics(registerer))
			if s.interval == 0 && s.webhookFile == "" {
				return s.once(cmd)
			}
			return s.keepRunning(cmd.Context(), *webhookListen, shared.log)
		})
	}
	return cmd
}

func (s *syncFlags) writeTo(into localStore, registerer prometheus.Registerer, runs *ingest.Metrics) {
	s.Store, s.Files, s.Omit, s.Registerer, s.Runs = into.store, into.files, into.directories(), registerer, runs
}

func (s *syncFlags) follower() (*reposync.Syncer, error) {
	switch {
	case s.ConfigFile == "":
		return nil, errors.New("give --config, the file that lists the repos")
	case s.interval < 0 || s.Timeout <= 0:
		return nil, errors.New("--interval cannot be negative, and --fetch-timeout must be positive")
	}
	return reposync.New(s.Options)
}

// keepRunning syncs, and serves the webhook if there is one, until the context ends.
func (s *syncFlags) keepRunning(ctx context.Context, webhookListen string, log *slog.Logger) error {
	webhook, stop, err := s.start(ctx, log)
	if err != nil {
		return err
	}
	defer stop()
	if webhook != nil {
		mux := http.NewServeMux()
		mux.Handle("POST /webhook", webhook)
		stop, err := serveAside(webhookListen, "webhook", mux, log)
		if err != nil {
			return err
		}
		defer stop()
	}
	<-ctx.Done()
	return nil
}

// once prints what it does, and fails if any repo does.
func (s *syncFlags) once(cmd *cobra.Command) error {
	out := cmd.OutOrStdout()
	var unwritten error
	s.Indexed = func(summary *ingest.Summary, removed []string) {
		for _, name := range removed {
			fmt.Fprintf(out, "%s: removed\n", terminal.Safe(name))
		}
		unwritten = errors.Join(unwritten, indexreport.Write(out, summary))
	}
	follower, err := s.follower()
	if err != nil {
		return err
	}
	failures, err := follower.Once(cmd.Context())
	for _, name := range slices.Sorted(maps.Keys(failures)) {
		err = errors.Join(err, fmt.Errorf("cannot sync %s: %s", name, failures[name]))
	}
	return errors.Join(err, unwritten)
}

// start syncs in the background, and logs what it does, until stop is called. Without a secret there is no webhook.
func (s *syncFlags) start(ctx context.Context, log *slog.Logger) (webhook http.Handler, stop func(), err error) {
	s.Logger = log
	s.Indexed = func(summary *ingest.Summary, removed []string) {
		for _, repo := range summary.Repos {
			if !repo.Unchanged {
				log.Info("indexed", "repo", repo.Name, "files", repo.Files, "generation", summary.Generation)
			}
		}
		for _, name := range removed {
			log.Info("removed", "repo", name, "generation", summary.Generation)
		}
	}
	follower, err := s.follower()
	if err != nil {
		return nil, nil, err
	}
	if s.webhookFile != "" {
		secret, err := os.ReadFile(s.webhookFile)
		if err != nil {
			return nil, nil, fmt.Errorf("--webhook-secret-file: %w", err)
		}
		if secret = bytes.TrimSpace(bytes.TrimPrefix(secret, []byte("\uFEFF"))); len(secret) == 0 {
			return nil, nil, fmt.Errorf("--webhook-secret-file: %s is empty", s.webhookFile)
		}
		webhook = follower.Webhook(secret)
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { follower.Run(ctx, time.Tick(s.interval)) })
	return webhook, func() {
		cancel()
		running.Wait()
	}, nil
}
