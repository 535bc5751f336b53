package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
)

// A daemon is a server in the test's own process, with what it logged when it began to serve.
type daemon struct {
	URL    string `json:"url"`
	Gossip string `json:"gossip"`
	stop   func()
}

func startDaemon(args ...string) (*daemon, error) {
	ctx, cancel := context.WithCancel(context.Background())
	log, logWriter := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer logWriter.Close()
		run(ctx, append(args, "--log-format", "json"), io.Discard, logWriter)
	}()
	started := &daemon{stop: func() { cancel(); <-ended }}
	if err := started.await(log); err != nil {
		started.stop()
		return nil, err
	}
	return started, nil
}

// await reads a log until the server is up, and discards the rest.
func (d *daemon) await(log io.Reader) error {
	var logged []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		logged = append(logged, lines.Text())
		if strings.Contains(lines.Text(), `"msg":"serving"`) {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return json.Unmarshal(lines.Bytes(), d)
		}
	}
	return errors.New(strings.Join(logged, "\n"))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startForTest(t *testing.T, args ...string) *daemon {
	t.Helper()
	started, err := startDaemon(args...)
	must(t, err)
	t.Cleanup(started.stop)
	return started
}
