package main

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/pflag"
)

// options are what every command shares. They are filled in before a command's RunE is called.
type options struct {
	store     string
	logFormat string
	logLevel  string
	log       *slog.Logger
}

func (o *options) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.store, "store", defaultStore(), "the store: a `directory` or s3://bucket/prefix")
	flags.StringVar(&o.logFormat, "log-format", "text", "write logs as text or json")
	flags.StringVar(&o.logLevel, "log-level", "info", "the least `level` to log: debug, info, warn or error")
	allowEnvironment(flags)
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

func (o *options) startLog(w io.Writer) error {
	var level slog.Level
	if level.UnmarshalText([]byte(o.logLevel)) != nil {
		return fmt.Errorf("--log-level is %q, not debug, info, warn or error", o.logLevel)
	}
	settings := &slog.HandlerOptions{Level: level}
	switch o.logFormat {
	case "text":
		o.log = slog.New(slog.NewTextHandler(w, settings))
	case "json":
		o.log = slog.New(slog.NewJSONHandler(w, settings))
	default:
		return fmt.Errorf("--log-format is %q, not text or json", o.logFormat)
	}
	return nil
}
