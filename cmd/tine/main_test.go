package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tine": main}) }

// TestScripts runs testdata/script. Besides testscript's own commands there are
//
//	status N ARGS...    runs tine, and checks its exit status
//	serve ARGS...       runs tine serve until the script ends, and sets $URL
//	unescape FILE...    turns Go's escapes in files into bytes, and drops their line ends
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TINE_STORE", env.WorkDir+"/store")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				if exit, failed := errors.AsType[*exec.ExitError](ts.Exec("tine", args[1:]...)); failed {
					status = exit.ExitCode()
				}
				if fmt.Sprint(status) != args[0] {
					ts.Fatalf("the exit status is %d", status)
				}
			},
			"serve": func(ts *testscript.TestScript, _ bool, args []string) {
				server, err := startDaemon(append([]string{"serve", "--store", ts.Getenv("TINE_STORE"), "--listen", "127.0.0.1:0"}, args...)...)
				ts.Check(err)
				ts.Defer(server.stop)
				ts.Setenv("URL", server.URL)
			},
			"unescape": func(ts *testscript.TestScript, _ bool, files []string) {
				for _, file := range files {
					content, err := strconv.Unquote(`"` + strings.ReplaceAll(ts.ReadFile(file), "\n", "") + `"`)
					ts.Check(err)
					ts.Check(os.WriteFile(ts.MkAbs(file), []byte(content), 0o644))
				}
			},
		},
	})
}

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
	var said []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if said = append(said, lines.Text()); strings.Contains(lines.Text(), `"msg":"serving"`) {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return json.Unmarshal(lines.Bytes(), d)
		}
	}
	return errors.New(strings.Join(said, "\n"))
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, cmd := range newRoot().Commands() {
		if !strings.Contains(cmd.Example, "tine "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
	}
}

func TestProtectQuery(t *testing.T) {
	for line, want := range map[string]string{
		"search -O2":                             "search -- -O2",
		"search ->getType() --limit 3 -is:test":  "search --limit 3 -- ->getType() -is:test",
		"--store s count -F -Foo":                "count --store s -F -- -Foo",
		"search --filter -path:test -C 2 -C3 -1": "search --filter -path:test -C 2 -C3 -- -1",
		"search -g":                              "search -- -g",
		"search a --json -- --b -F":              "search --json -- a --b -F",
		"search -h":                              "search -h --",
		"search a --limit":                       "search --limit",
		"diff a b -path:test":                    "diff -- a b -path:test",
		"refs -x":                                "refs -x",
	} {
		if got := strings.Join(protectQuery(newRoot(), strings.Fields(line)), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
