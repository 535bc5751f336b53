// Package global holds the flags that every command has, and opens the log and the store that they name.
package global

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/tine-search/tine/cmd/tine/internal/envflag"
)

// Options are the values of the global flags. They are set before a command's RunE is called.
type Options struct {
	store     string
	logFormat string
	logLevel  string
	// Log is set by StartLog.
	Log *slog.Logger
}

// AddFlags defines the global flags.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.store, "store", defaultStore(), "the store: a `directory` or s3://bucket/prefix")
	flags.StringVar(&o.logFormat, "log-format", "text", "write logs as text or json")
	flags.StringVar(&o.logLevel, "log-level", "info", "the minimum `level` to log: debug, info, warn or error")
	envflag.Bind(flags)
}

func defaultStore() string {
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "tine")
	}
	home, err := os.UserHomeDir()
	switch {
	case err != nil:
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "tine")
	}
	return filepath.Join(home, ".local", "share", "tine")
}

// StartLog sets Log to a logger that writes to w.
func (o *Options) StartLog(w io.Writer) error {
	var level slog.Level
	if level.UnmarshalText([]byte(o.logLevel)) != nil {
		return fmt.Errorf("--log-level is %q, not debug, info, warn or error", o.logLevel)
	}
	settings := &slog.HandlerOptions{Level: level}
	switch o.logFormat {
	case "text":
		o.Log = slog.New(slog.NewTextHandler(w, settings))
	case "json":
		o.Log = slog.New(slog.NewJSONHandler(w, settings))
	default:
		return fmt.Errorf("--log-format is %q, not text or json", o.logFormat)
	}
	return nil
}
