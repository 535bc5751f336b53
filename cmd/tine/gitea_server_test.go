//go:build integration

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// giteaConfig keeps Gitea on loopback and off the network. Its pages hold three repositories.
const giteaConfig = `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]d
ROOT_URL = http://127.0.0.1:%[1]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 3
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 60
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
`

// A giteaServer is a real Gitea with one user, admin.
type giteaServer struct {
	t               *testing.T
	dir, url, token string
	// user is nil unless the test runs as root, which Gitea refuses.
	user    *syscall.Credential
	process *exec.Cmd
}

// eventually polls until check finds nothing wrong. The bound is there only to end a test that has failed.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	err := check()
	for i := 0; err != nil && i < 1800; i++ {
		time.Sleep(100 * time.Millisecond)
		err = check()
	}
	must(t, err)
}

// unusedPort stays below the ephemeral range, so that no connection takes the port while Gitea is stopped.
func unusedPort(t *testing.T) int {
	for range 100 {
		port := 20000 + rand.IntN(10000)
		if listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}); err == nil {
			must(t, listener.Close())
			return port
		}
	}
	t.Fatal("no port is free")
	return 0
}

func startGitea(t *testing.T) *giteaServer {
	installed, err := exec.LookPath("gitea")
	must(t, err)
	port := unusedPort(t)
	g := &giteaServer{t: t, dir: t.TempDir(), url: fmt.Sprint("http://127.0.0.1:", port)}
	// Gitea runs from a copy, since it may be installed in root's home.
	must(t, exec.Command("cp", installed, g.dir+"/gitea").Run())
	must(t, os.WriteFile(g.dir+"/app.ini", fmt.Appendf(nil, giteaConfig, port), 0o600))
	if os.Getuid() == 0 {
		g.runAsNobody()
	}
	t.Cleanup(func() {
		g.stop()
		if log, _ := os.ReadFile(g.dir + "/web.log"); t.Failed() {
			t.Logf("Gitea's log:\n%s", log)
		}
	})
	g.start()
	printed, err := g.command("admin", "user", "create", "--admin", "--username", "admin", "--random-password",
		"--email", "admin@example.invalid", "--must-change-password=false", "--access-token").CombinedOutput()
	_, after, found := strings.Cut(string(printed), "Access token was successfully created... ")
	if err != nil || !found {
		t.Fatalf("%v: %s", err, printed)
	}
	g.token = strings.Fields(after)[0]
	return g
}

func (g *giteaServer) runAsNobody() {
	nobody, err := user.Lookup("nobody")
	must(g.t, err)
	uid, err := strconv.Atoi(nobody.Uid)
	must(g.t, err)
	gid, err := strconv.Atoi(nobody.Gid)
	must(g.t, err)
	g.user = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	must(g.t, os.Chmod(filepath.Dir(g.dir), 0o711))
	for _, name := range []string{".", "gitea", "app.ini"} {
		must(g.t, os.Chown(filepath.Join(g.dir, name), uid, gid))
	}
}

func (g *giteaServer) command(args ...string) *exec.Cmd {
	cmd := exec.Command(g.dir+"/gitea", append([]string{"--config", g.dir + "/app.ini"}, args...)...)
	cmd.Dir = g.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + g.dir, "GITEA_WORK_DIR=" + g.dir}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: g.user, Setpgid: true}
	return cmd
}

func (g *giteaServer) start() {
	log, err := os.OpenFile(g.dir+"/web.log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(g.t, err)
	defer log.Close()
	cmd := g.command("web")
	cmd.Stdout = log
	cmd.Stderr = log
	must(g.t, cmd.Start())
	g.process = cmd
	eventually(g.t, func() error {
		_, err := g.send(http.MethodGet, "/api/healthz", "")
		return err
	})
}

// stop ends Gitea and its git processes at once, as a crash would.
func (g *giteaServer) stop() {
	if g.process != nil {
		must(g.t, syscall.Kill(-g.process.Process.Pid, syscall.SIGKILL))
		_ = g.process.Wait() // It reports the signal.
		g.process = nil
	}
}

func (g *giteaServer) send(method, path, body string) (string, error) {
	request, err := http.NewRequestWithContext(g.t.Context(), method, g.url+path, strings.NewReader(body))
	must(g.t, err)
	request.Header.Set("Content-Type", "application/json")
	if g.token != "" {
		request.Header.Set("Authorization", "token "+g.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return "", fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return string(answer), err
}

// call sends a request to the API, and returns the answer.
func (g *giteaServer) call(method, path, body string) string {
	g.t.Helper()
	answer, err := g.send(method, "/api/v1"+path, body)
	must(g.t, err)
	return answer
}

// newToken returns a token of admin's that has only some scopes.
func (g *giteaServer) newToken(scopes string) string {
	token, err := g.command("admin", "user", "generate-access-token", "--username", "admin",
		"--token-name", scopes, "--scopes", scopes, "--raw").Output()
	must(g.t, err)
	return strings.TrimSpace(string(token))
}

// push adds a file to a repository with git.
func (g *giteaServer) push(repository, file, content string) {
	dir := g.t.TempDir()
	sourcetest.Git(g.t, dir, "", "clone", "--quiet", g.url+"/"+repository+".git", ".")
	sourcetest.Write(g.t, dir, map[string]string{file: content})
	sourcetest.Git(g.t, dir, "", "add", file)
	sourcetest.Git(g.t, dir, "", "commit", "--quiet", "--message", "Add "+file)
	sourcetest.Git(g.t, dir, "", "-c", "http.extraHeader=Authorization: token "+g.token, "push", "--quiet")
}
