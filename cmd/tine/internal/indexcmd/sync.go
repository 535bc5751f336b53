package indexcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/cmd/tine/internal/indexreport"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/reposync"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/syncstatus"
	"github.com/tine-search/tine/internal/terminal"
	"github.com/tine-search/tine/internal/textfile"
)

// Sync holds the flags that tine sync and tine serve --config share, and runs the sync.
type Sync struct {
	reposync.Options
	interval    time.Duration
	webhookFile string
}

// AddSyncFlags defines the flags of a Sync. Interval is the default of --interval.
func AddSyncFlags(flags *pflag.FlagSet, interval time.Duration) *Sync {
	s := &Sync{}
	flags.StringVar(&s.ConfigFile, "config", "", "the YAML `file` that lists the repos to sync")
	flags.DurationVar(&s.interval, "interval", interval, "the `time` between syncs; 0 for no repeats")
	flags.DurationVar(&s.Timeout, "fetch-timeout", reposync.DefaultTimeout,
		"give up on a repo whose fetch takes this `time`")
	global.AddMirrorFlag(flags, &s.CacheDir)
	flags.BoolVar(&s.Ctags, "ctags", false, "find definitions in other languages with Universal Ctags")
	flags.StringVar(&s.webhookFile, "webhook-secret-file", "",
		"take the events of GitHub, GitLab and Gitea at /webhook, with a secret on each line of this `file`")
	envflag.Bind(flags)
	return s
}

// SetStore sets the store to write to, and where metrics go.
func (s *Sync) SetStore(into global.LocalStore, registerer prometheus.Registerer, runs *ingest.Metrics) {
	s.Store = into.Store
	s.Files = into.Files
	s.Omit = into.Directories()
	s.History = into.HistoryRegistry(s.CacheDir)
	s.Registerer = registerer
	s.Runs = runs
}

// HasWebhook reports whether --webhook-secret-file is set.
func (s *Sync) HasWebhook() bool { return s.webhookFile != "" }

// IsContinuous reports whether the flags ask for more than one sync.
func (s *Sync) IsContinuous() bool { return s.interval != 0 || s.HasWebhook() }

func (s *Sync) syncer() (*reposync.Syncer, error) {
	switch {
	case s.ConfigFile == "":
		return nil, errors.New("give --config, the file that lists the repos")
	case s.interval < 0 || s.Timeout <= 0:
		return nil, errors.New("--interval cannot be negative, and --fetch-timeout must be positive")
	}
	return reposync.New(s.Options)
}

// writingSyncer also shows a mistake in the file on the cluster's page.
func (s *Sync) writingSyncer(ctx context.Context) (*reposync.Syncer, error) {
	syncer, err := s.syncer()
	if err != nil && s.ConfigFile != "" {
		err = errors.Join(err, reposync.PublishMistake(ctx, s.Options))
	}
	return syncer, err
}

// RunUntilDone syncs, and serves the webhook if there is one, until the context ends.
func (s *Sync) RunUntilDone(ctx context.Context, webhookListen string, log *slog.Logger) error {
	webhook, stop, err := s.Start(ctx, log)
	if err != nil {
		return err
	}
	defer stop()
	if webhook != nil {
		mux := http.NewServeMux()
		mux.Handle("POST /webhook", webhook)
		stop, err := serveInBackground(webhookListen, "webhook", mux, log)
		if err != nil {
			return err
		}
		defer stop()
	}
	<-ctx.Done()
	return nil
}

// RunOnce syncs once, prints what it does, and then maintains the store. It fails if any repo does.
func (s *Sync) RunOnce(cmd *cobra.Command, maintenance *Maintenance) error {
	out := cmd.OutOrStdout()
	var writeErr error
	s.Indexed = func(summary *ingest.Summary, removed []string) {
		for _, name := range removed {
			fmt.Fprintf(out, "%s: removed\n", terminal.Safe(name))
		}
		writeErr = errors.Join(writeErr, indexreport.Write(out, summary))
	}
	syncer, err := s.writingSyncer(cmd.Context())
	if err != nil {
		return err
	}
	status, err := syncer.Once(cmd.Context())
	if err == nil {
		err = maintenance.Once(cmd.Context())
	}
	return errors.Join(err, reportStatus(cmd, syncer, status), writeErr)
}

// DryRun prints what RunOnce would change in a store, and fails as that would.
func (s *Sync) DryRun(cmd *cobra.Command, of store.Store) error {
	s.Store = of
	s.Omit = global.LocalStore{Store: of}.Directories()
	syncer, err := s.syncer()
	if err != nil {
		return err
	}
	steps, status, err := syncer.Plan(cmd.Context())
	if err != nil {
		return err
	}
	return errors.Join(indexreport.WritePlan(cmd.OutOrStdout(), steps), reportStatus(cmd, syncer, status))
}

// reportStatus notes the private repositories that were left out, and returns the failures.
func reportStatus(cmd *cobra.Command, syncer *reposync.Syncer, status syncstatus.Status) (err error) {
	if count := len(syncer.PrivateLeftOut()); count > 0 {
		cmd.PrintErrf("tine: left out %s; %s\n",
			english.Plural(count, "private repository", "private repositories"), reposync.HowToIncludePrivate)
	}
	for _, problem := range status.Problems {
		err = errors.Join(err, fmt.Errorf("%s: %s", problem.Source, problem.Cause))
	}
	for _, name := range slices.Sorted(maps.Keys(status.Failures)) {
		err = errors.Join(err, fmt.Errorf("cannot sync %s: %s", name, status.Failures[name]))
	}
	return err
}

// Start syncs in the background until stop is called. The webhook is nil without --webhook-secret-file.
func (s *Sync) Start(ctx context.Context, log *slog.Logger) (webhook http.Handler, stop func(), err error) {
	s.Logger = log
	s.Indexed = func(summary *ingest.Summary, removed []string) {
		for _, repo := range summary.Repos {
			if repo.Unchanged {
				continue
			}
			skipped := 0
			for _, count := range repo.Skipped {
				skipped += count
			}
			log.Info("indexed", "repo", repo.Name, "files", repo.Files, "skipped", skipped,
				"warnings", len(repo.CRLineEnds), "generation", summary.Generation)
		}
		for _, name := range removed {
			log.Info("removed", "repo", name, "generation", summary.Generation)
		}
	}
	syncer, err := s.writingSyncer(ctx)
	if err != nil {
		return nil, nil, err
	}
	if s.webhookFile != "" {
		secrets, err := readWebhookSecrets(s.webhookFile)
		if err != nil {
			return nil, nil, fmt.Errorf("--webhook-secret-file: %w", err)
		}
		webhook = syncer.Webhook(secrets)
	}
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() { syncer.Run(ctx, time.Tick(s.interval)) })
	return webhook, func() {
		cancel()
		wg.Wait()
	}, nil
}

func readWebhookSecrets(path string) ([]byte, error) {
	text, err := textfile.Read(path)
	switch {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(text)) == 0:
		return nil, fmt.Errorf("%s is empty", path)
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, fmt.Errorf("%s is not UTF-8; save it in that encoding", path)
	}
	return text, nil
}
