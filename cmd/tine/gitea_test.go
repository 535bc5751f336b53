//go:build integration

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

const giteaSyncFile = `discover:
  - gitea: %[1]s
    org: acme
    token_file: gitea.token
    include: ["*", "private/*"]
  - gitea: %[1]s
    forks_of: acme/llvm
`

// serveSyncFile runs tine serve with the sync file, logging to serve.log, and sets TINE_SERVER.
func serveSyncFile(t *testing.T, dir string, args ...string) (stop func()) {
	cmd := exec.Command("tine", append([]string{
		"serve", "--config", "tine.yaml", "--tokens", "tokens.yaml", "--listen", "127.0.0.1:0", "--log-format", "json",
	}, args...)...)
	cmd.Dir = dir
	log, err := os.OpenFile(dir+"/serve.log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(t, err)
	reader, writer := io.Pipe()
	cmd.Stderr = io.MultiWriter(log, writer)
	must(t, cmd.Start())
	ended := make(chan error, 1)
	go func() {
		ended <- cmd.Wait()
		writer.Close()
		log.Close()
	}()
	stop = sync.OnceFunc(func() {
		must(t, cmd.Process.Signal(syscall.SIGTERM))
		must(t, <-ended)
	})
	server := &daemon{}
	must(t, server.await(reader))
	t.Cleanup(stop)
	t.Setenv("TINE_SERVER", server.URL)
	return stop
}

// ask runs a command of tine's against TINE_SERVER, and returns what it prints.
func ask(t *testing.T, args ...string) string {
	var output bytes.Buffer
	run(t.Context(), args, &output, &output)
	return output.String()
}

// awaitOutput waits until what a command prints has a text, or no longer has it.
func awaitOutput(t *testing.T, wanted bool, text string, args ...string) {
	t.Helper()
	eventually(t, func() error {
		if output := ask(t, args...); strings.Contains(output, text) != wanted {
			return fmt.Errorf("tine %s prints\n%s\nwhich should have %q: %t", args, output, text, wanted)
		}
		return nil
	})
}

// awaitRepos waits until just these repos have files.
func awaitRepos(t *testing.T, want string) {
	t.Helper()
	eventually(t, func() error {
		output := ask(t, "repos", "--json")
		var answer api.Repos
		err := json.Unmarshal([]byte(output), &answer)
		var got []string
		for _, repo := range answer.Repos {
			if repo.Files > 0 {
				got = append(got, repo.Name)
			}
		}
		if err != nil || !slices.Equal(got, slices.Sorted(strings.FieldsSeq(want))) {
			return fmt.Errorf("the repos are\n%s\nwant %s", output, want)
		}
		return nil
	})
}

func TestDiscoveryOnGitea(t *testing.T) {
	gitea := startGitea(t)
	gitea.call(http.MethodPost, "/orgs", `{"username": "acme"}`)
	gitea.call(http.MethodPost, "/orgs", `{"username": "vendor"}`)
	for _, name := range []string{"llvm", "lld", "mlir", "flang", "chip"} {
		gitea.call(http.MethodPost, "/orgs/acme/repos",
			fmt.Sprintf(`{"name": %q, "auto_init": true, "readme": "Default", "private": %t}`, name, name == "chip"))
	}
	if first := gitea.call(http.MethodGet, "/orgs/acme/repos?limit=100", ""); strings.Count(first, `"clone_url"`) != 3 {
		t.Fatalf("the organisation should take two pages, but the first is %s", first)
	}
	dir := t.TempDir()
	t.Setenv("TINE_STORE", dir+"/store")
	t.Setenv("XDG_CACHE_HOME", dir+"/cache")
	t.Setenv("no_proxy", "*")
	readOnly := gitea.newToken("read:organization,read:repository")
	must(t, os.WriteFile(dir+"/gitea.token", []byte(readOnly+"\n"), 0o600))
	must(t, os.WriteFile(dir+"/webhook.secret", []byte("between us\n"), 0o600))
	must(t, os.WriteFile(dir+"/tine.yaml", fmt.Appendf(nil, giteaSyncFile, gitea.url), 0o600))
	plan := shell(t, dir, "tine sync --config tine.yaml --dry-run; test ! -e store -a ! -e cache")
	if !strings.Contains(plan, "dry run: 5 to add, 0 to update, 0 to remove") {
		t.Errorf("the dry run prints\n%s", plan)
	}
	restricted := strings.TrimSpace(shell(t, dir, "tine token some --repos 'acme/*' --tokens tokens.yaml"))
	t.Setenv("TINE_TOKEN", strings.TrimSpace(shell(t, dir, "tine token all --repos '*' --tokens tokens.yaml")))

	t.Log("with no interval, only webhooks bring changes")
	stop := serveSyncFile(t, dir, "--interval", "0", "--webhook-secret-file", "webhook.secret")
	repos := "acme/flang acme/lld acme/llvm acme/mlir private/acme/chip"
	awaitRepos(t, repos)
	if seen := shell(t, dir, "TINE_TOKEN="+restricted+" tine repos"); strings.Contains(seen, "chip") ||
		!strings.Contains(seen, "acme/llvm") {
		t.Errorf("a token for acme/* sees\n%s", seen)
	}
	gitea.call(http.MethodPost, "/orgs/acme/hooks", `{"type": "gitea", "active": true,
		"events": ["push", "fork", "repository"],
		"config": {"content_type": "json", "secret": "between us", "url": "`+os.Getenv("TINE_SERVER")+`/webhook"}}`)
	gitea.call(http.MethodPost, "/repos/acme/llvm/forks", `{"organization": "vendor"}`)
	repos += " vendor/llvm"
	awaitRepos(t, repos)
	gitea.call(http.MethodPost, "/orgs/acme/repos", `{"name": "new", "auto_init": true, "readme": "Default"}`)
	repos += " acme/new"
	awaitRepos(t, repos)
	gitea.push("acme/llvm", "pushed.c", "int pushedToGitea;")
	awaitOutput(t, true, "acme/llvm:pushed.c:1:", "search", "pushedToGitea")
	link := strings.TrimSpace(ask(t, "link", "acme/llvm:pushed.c:1"))
	page, err := gitea.send(http.MethodGet, strings.TrimPrefix(link, gitea.url), "")
	if err != nil || !strings.Contains(page, "pushedToGitea") {
		t.Errorf("%s does not show the file: %v", link, err)
	}
	stop()

	t.Log("the host goes down, under a running sync and a new one")
	stop = serveSyncFile(t, dir, "--interval", "2s")
	gitea.stop()
	const failure = "cannot list it, so its repos stay as they are"
	awaitOutput(t, true, failure, "status")
	printed := shell(t, dir, "! tine sync --config tine.yaml 2>&1 | tee sync.log")
	if !strings.Contains(printed, failure) {
		t.Errorf("sync prints\n%s", printed)
	}
	awaitRepos(t, repos)
	awaitOutput(t, true, "pushed.c:1:", "search", "pushedToGitea")

	t.Log("the host is back, and changes arrive with no webhook")
	gitea.start()
	gitea.call(http.MethodPost, "/repos/vendor/llvm/forks", `{}`)
	gitea.call(http.MethodPatch, "/repos/acme/lld", `{"name": "linker"}`)
	gitea.call(http.MethodPatch, "/repos/acme/mlir", `{"private": true}`)
	gitea.call(http.MethodDelete, "/repos/acme/flang", "")
	awaitRepos(t, "acme/linker acme/llvm acme/new admin/llvm private/acme/chip private/acme/mlir vendor/llvm")
	awaitOutput(t, false, failure, "status")
	stop()
	if files := shell(t, dir, "grep -rlF -f gitea.token ."); files != "./gitea.token\n" {
		t.Errorf("the token is in\n%s", files)
	}
}
