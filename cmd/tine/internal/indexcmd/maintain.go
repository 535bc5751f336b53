package indexcmd

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/pflag"

	"github.com/tine-search/tine/cmd/tine/internal/envflag"
	"github.com/tine-search/tine/cmd/tine/internal/global"
	"github.com/tine-search/tine/internal/indexer/maintenance"
)

// Maintenance holds the flags for automatic compaction and gc that tine sync and tine serve share, and runs them.
type Maintenance struct {
	enabled    bool
	retention  retention
	maintainer *maintenance.Maintainer
	log        *slog.Logger
}

// retention is the value of --retain, which may be left unset.
type retention struct{ duration *time.Duration }

func (r *retention) Type() string { return "duration" }

func (r *retention) String() string {
	if r.duration == nil {
		return ""
	}
	return r.duration.String()
}

func (r *retention) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err == nil && duration < 0 {
		return errors.New("it cannot be negative")
	}
	r.duration = &duration
	return err
}

// AddMaintenanceFlags defines the flags of a Maintenance.
func AddMaintenanceFlags(flags *pflag.FlagSet) *Maintenance {
	m := &Maintenance{}
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	own.BoolVar(&m.enabled, "maintain", true, "compact the store and collect its garbage as needed")
	own.Var(&m.retention, "retain", "keep a generation for this `time` after it is superseded "+
		"(default: an hour, or less if those kept take over a tenth of the store)")
	envflag.Bind(own)
	flags.AddFlagSet(own)
	return m
}

// SetStore sets the store to maintain, and where metrics and messages go.
func (m *Maintenance) SetStore(s global.LocalStore, registerer prometheus.Registerer, log *slog.Logger) {
	m.log = log
	m.maintainer = maintenance.NewMaintainer(maintenance.MaintainerOptions{
		Store: s.Store, Files: s.Files, Retention: m.retention.duration, Registerer: registerer, Logger: log,
	})
}

// Once does the work that is due.
func (m *Maintenance) Once(ctx context.Context) error {
	if !m.enabled {
		return nil
	}
	switch _, err := m.maintainer.Once(ctx); {
	case errors.Is(err, maintenance.ErrOldFormat):
		m.log.Info(err.Error())
	case err != nil:
		return fmt.Errorf("maintaining the store after the sync: %w", err)
	}
	return nil
}

// Start maintains the store in the background until stop is called. With afterCommit it first waits for a commit.
func (m *Maintenance) Start(ctx context.Context, afterCommit bool) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	if m.enabled {
		wg.Go(func() { m.maintainer.Run(ctx, afterCommit) })
	}
	return func() {
		cancel()
		wg.Wait()
	}
}
