//go:build integration && linux && !race

package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// The kernel kills a server that uses more writable memory or CPU time than this.
// Neither limit depends on the machine's load.
const memoryCapKiB, cpuCapSeconds = 400 << 10, 5

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestRefusalsAreCheap(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "repo"), 0o700))
	content := strings.Repeat(strings.Repeat("a", 200)+"\n", 500)
	must(t, os.WriteFile(filepath.Join(dir, "repo/a.txt"), []byte(content), 0o600))
	shell(t, dir, "tine index --store store repo")
	const serve = "GOMAXPROCS=2 exec tine serve --store store --listen 127.0.0.1:0 --page-timeout 0 --log-format json"
	cmd := exec.Command("bash", "-c", fmt.Sprintf("ulimit -d %d -t %d; %s", memoryCapKiB, cpuCapSeconds, serve))
	cmd.Dir = dir
	log, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	defer func() {
		must(t, cmd.Process.Signal(syscall.SIGTERM))
		must(t, cmd.Wait())
		state := cmd.ProcessState
		t.Logf("the server took %v of CPU and at most %d MiB",
			state.UserTime()+state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss>>10)
	}()
	server := &daemon{}
	must(t, server.await(log))

	// Clients that never finish their requests must leave memory for the others.
	for range 200 {
		conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
		must(t, err)
		defer conn.Close()
		fmt.Fprint(conn, "GET /api/v1/search?q=", strings.Repeat("a", 100<<10))
	}

	search := func(parameters ...string) string {
		values := url.Values{"q": {"a"}}
		for i := 0; i < len(parameters); i += 2 {
			values.Set(parameters[i], parameters[i+1])
		}
		return "/api/v1/search?" + values.Encode()
	}
	var group sync.WaitGroup
	for _, c := range []struct {
		target string
		body   io.Reader
		status int
		want   string
	}{
		{search("q", strings.Repeat("a", 8<<10+1)), nil, 400, "8 KiB"},
		{search("filter", "path:"+strings.Repeat("a", 100<<10)), nil, 400, "8 KiB"},
		{search("q", strings.Repeat("(a OR ", 65)+"b"+strings.Repeat(")", 65)), nil, 400, "64"},
		{search("q", strings.Repeat("NOT ", 2000)+"b"), nil, 400, "64"},
		{search("limit", "1001"), nil, 400, "limit of 1000"},
		{search("lines", "1001"), nil, 400, "limit of 1000"},
		{search("context", "101"), nil, 400, "limit of 100"},
		{search("limit", "-1"), nil, 400, "negative"},
		{search("limit", "99999999999999999999"), nil, 400, "invalid integer"},
		{search("cursor", "AAAA"), nil, 400, "bad-cursor"},
		{search("cursor", strings.Repeat("_", 200<<10)), nil, 400, "bad-cursor"},
		{search("q", "/((a{1000}){1000}){1000}/"), nil, 400, "bad-query"},
		{search("q", strings.Repeat(`/\pL{1000}/ `, 600)), nil, 400, "bad-query"},
		{search("q", "/(a*)*(a|aa)+b/"), nil, 200, `"files":[]`},
		{search("q", "/[ab]*a[ab]{150}c/"), nil, 200, `"files":[]`},
		{"/api/v1/definition?symbol=" + strings.Repeat("a::", 60<<10) + "a", nil, 400, "limit"},
		{"/api/v1/suggest?prefix=a&limit=1000000000", nil, 400, "limit"},
		{search("q", strings.Repeat("a", 300<<10)), nil, 431, ""},
		{"/api/v1/search", io.LimitReader(endless{}, 1<<30), 413, "256 KiB"},
		{"/mcp", io.LimitReader(endless{}, 1<<30), 413, "256 KiB"},
	} {
		group.Go(func() {
			r, _ := http.NewRequest(http.MethodGet, server.URL+c.target, c.body)
			if c.body != nil {
				r.Method = http.MethodPost
			}
			response, err := http.DefaultClient.Do(r)
			if err != nil {
				t.Errorf("%.80s: %.200v", c.target, errors.Unwrap(err))
				return
			}
			defer response.Body.Close()
			body, _ := io.ReadAll(response.Body)
			if response.StatusCode != c.status || !strings.Contains(string(body), c.want) {
				t.Errorf("%.80s: got %d %.300s", c.target, response.StatusCode, body)
			}
		})
	}
	group.Wait()
	http.DefaultClient.CloseIdleConnections() // A server that is stopping waits for those that were never used.
}
