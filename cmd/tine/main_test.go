package main

import (
	"errors"
	"fmt"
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
//	serve ARGS...       runs tine serve until the script ends, and sets $URL and $PORT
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
				err := ts.Exec("tine", args[1:]...)
				if exit, ran := errors.AsType[*exec.ExitError](err); ran {
					status = exit.ExitCode()
					err = nil
				}
				ts.Check(err)
				if fmt.Sprint(status) != args[0] {
					ts.Fatalf("the exit status is %d", status)
				}
			},
			"serve": func(ts *testscript.TestScript, _ bool, args []string) {
				command := []string{
					"serve", "--store", ts.Getenv("TINE_STORE"), "--listen", "127.0.0.1:0", "--page-timeout", "0",
				}
				server, err := startDaemon(append(command, args...)...)
				ts.Check(err)
				ts.Defer(server.stop)
				ts.Setenv("URL", server.URL)
				ts.Setenv("PORT", server.URL[strings.LastIndexByte(server.URL, ':')+1:])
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

func TestEveryCommandHasExamples(t *testing.T) {
	for _, cmd := range newRoot().Commands() {
		if !strings.Contains(cmd.Example, "tine "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
	}
}
