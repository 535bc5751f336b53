package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// A historyRig is upstream, which made a fix and reverted it; a fork that picked the fix; and a plain copy of that.
type historyRig struct {
	t                 *testing.T
	dir               string
	fix, pick, revert string
}

const markup = "<img src=x>\x1b[31m"

func newHistoryRig(t *testing.T) *historyRig {
	t.Parallel()
	h := &historyRig{t: t, dir: t.TempDir()}
	code := func(top, value string) map[string]string {
		return map[string]string{"lib/a.c": top + "int width(void) {\n  return " + value + ";\n}\n\nint depth;\n"}
	}
	git := func(arguments ...string) string { return sourcetest.Git(t, h.at("work"), "", arguments...) }
	commit := func(files map[string]string, arguments ...string) string {
		sourcetest.Write(t, h.at("work"), files)
		git("add", ".")
		git(append([]string{"commit", "--quiet"}, arguments...)...)
		return git("rev-parse", "HEAD")
	}
	sourcetest.Write(t, h.at("work"), code("", "narrow_width"))
	git("init", "--quiet", "--template=", "--initial-branch=main")
	commit(nil, "-m", "Start", "--date=1500000000")
	git("branch", "fork")
	h.fix = commit(code("", "wide_width"), "-m", "Widen "+markup, "--author=Ada <ada@example.invalid>")
	h.revert = commit(code("", "narrow_width"), "-m", "Undo\n\nThis reverts commit "+h.fix+".")
	git("checkout", "--quiet", "fork")
	h.pick = commit(code("", "wide_width"), "-m", "Ours\n\n(cherry picked from commit "+h.fix+")")
	commit(code("// one\n// two\n", "wide_width"), "-m", "Comment")
	sourcetest.Write(t, h.at("plain"), code("", "wide_width"))
	sourcetest.Write(t, h.dir, map[string]string{
		"secret": strings.Repeat("s", 32),
		"tine.yaml": fmt.Sprintf("repos: [{name: up, url: 'file://%s', branches: [main, fork], history: true}, {path: plain}]",
			h.at("work")),
	})
	h.expect(0, "", h.local("sync", "--config", h.at("tine.yaml"), "--slices", "2")...)
	return h
}

func (h *historyRig) at(name string) string { return filepath.Join(h.dir, name) }

func (h *historyRig) local(args ...string) []string {
	return append(args, "--store", h.at("store"), "--mirror-dir", h.at("cache"))
}

func (h *historyRig) tine(args ...string) (status int, output string) {
	var out strings.Builder
	return run(h.t.Context(), args, &out, &out), out.String()
}

func (h *historyRig) expect(status int, pattern string, args ...string) string {
	h.t.Helper()
	got, output := h.tine(args...)
	if got != status || !regexp.MustCompile(pattern).MatchString(output) || strings.Contains(output, "\x1b") {
		h.t.Errorf("tine %q: status %d, want %d and %s:\n%s", args, got, status, pattern, output)
	}
	return output
}

func TestHistoryCommands(t *testing.T) {
	h := newHistoryRig(t)
	for _, c := range []struct {
		status  int
		pattern string
		args    []string
	}{
		{0, `^\w+\t.*Undo\n\w+\t\S+\tAda\tada@example.invalid\tWiden <img.*\n.*Start\n$`, []string{"log", "up@main:lib/a.c"}},
		{0, `^\w+\t.*Comment\n$`, []string{"log", "up@fork:lib/", "--notin", "up@main"}},
		{0, `^\w+\t.*Ours\n.*Start\n$`, []string{"log", "up@fork", "width"}},
		{0, `^\w+\t2017-07-14T02:40:00Z\t.*Start\n$`, []string{"log", "up@fork:a.c:7:5"}},
		{1, `^$`, []string{"log", "up@fork", "--author=--all"}},
		{2, `no file or directory "nope"`, []string{"log", "up@fork:nope"}},
		{2, `name a repo`, []string{"log", "--symbol", "width"}},
		{2, `repo plain has no history.*--history`, []string{"log", "plain"}},
		{0, `\tdownstream\t2\t// two\n.*\tupstream\t3\t.*\n` + h.pick + `.*\tupstream\t4\t  return wide_width;\n$`,
			[]string{"blame", "up@fork:lib/a.c:2-4", "--base", "up@main"}},
		{0, `(?s)present  up@fork  «picked as \w+»\nreverted up@main  «an ancestor, reverted by ` + h.revert[:12] +
			`»\nunknown  \[plain\].*warning  up@main later reverted.*\n\+  return wide_width;\n`, []string{"show", h.fix[:8]}},
		{1, `^plain\tpresent\t1\t1\t.*reverted it.*\nup@fork\tpresent\t1\t1\tpicked as ` + h.pick[:12] +
			`.*\nup@main\treverted\t0\t1\t`, []string{"patch", h.fix}},
		{0, `"evidence":"picked","commit":"` + h.pick, []string{"patch", h.fix, "repo:up@fork", "--json"}},
		{2, `not a commit's hash`, []string{"show", "--commit=--output=x"}},
		{2, `not a git repository`, []string{"index", "--history", h.at("plain")}},
		// History follows the last run of the indexer.
		{0, ``, []string{"index", "--history", h.at("work")}},
		{0, `Comment\n`, []string{"log", "work"}},
		{0, ``, []string{"index", "--rev", "HEAD", h.at("work")}},
		{2, `repo work has no history`, []string{"log", "work"}},
	} {
		h.expect(c.status, c.pattern, h.local(c.args...)...)
	}
	first := h.expect(0, `Undo`, h.local("log", "up@main", "--limit", "1")...)
	cursor := regexp.MustCompile(`--cursor (\S+)`).FindStringSubmatch(first)[1]
	h.expect(0, `^`+h.fix+`.*\n.*Start\n$`, h.local("log", "up@main", "--cursor", cursor)...)

	must(t, os.RemoveAll(h.at("cache")))
	h.expect(2, `no history`, h.local("log", "up@main")...)
	h.expect(0, ``, h.local("sync", "--config", h.at("tine.yaml"))...)
	h.expect(0, `Undo`, h.local("log", "up@main")...)
}

func fetchAs(t *testing.T, token, url string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	return send(t, request)
}

func send(t *testing.T, request *http.Request) (status int, body string) {
	t.Helper()
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(text)
}

func TestHistoryPagesAndScope(t *testing.T) {
	h := newHistoryRig(t)
	h.expect(0, "", h.local("index", "--history", "--name=z", "--prefix=llvm", "--rev=fork", h.at("work"))...)
	tokens := map[string]string{}
	for name, repos := range map[string]string{"all": "*", "fork": "up@fork"} {
		var out strings.Builder
		run(t.Context(), []string{"token", name, "--repos", repos, "--tokens", h.at("tokens.yaml")}, &out, io.Discard)
		tokens[name] = strings.TrimSpace(out.String())
	}
	server := startForTest(t, h.local("serve", "--listen", "127.0.0.1:0", "--tokens", h.at("tokens.yaml"))...)
	for _, c := range []struct {
		token, path string
		status      int
		want        string
	}{
		{"all", "/?q=wide_width", 200, `href="/code/up@fork/lib/a.c?blame=1&amp;line=4#L4">Blame`},
		{"all", "/code/up@fork/lib/a.c?blame=1", 200, `data-gutter="/blame?`},
		{"all", "/code/up@fork/lib/", 200, `>History</a>`},
		{"all", "/blame?repo=up@fork&path=lib/a.c&base=up@main&part=gutter", 200, `"downstream":true,"ranges":[[1,2]]`},
		{"all", "/blame?repo=up@fork&path=lib/a.c", 200, `>Comment</a>`},
		{"all", "/log?repo=up@main&path=lib/a.c", 200, `Widen &lt;img src=x&gt;`},
		{"all", "/commit?commit=" + h.fix, 200, `Warning: up@main later reverted it`},
		{"all", "/patch?commit=" + h.fix, 200, `picked as ` + h.pick[:12]},
		// The fork has put two lines above the one that the commit changed.
		{"all", "/commit?repo=up@fork&path=lib/a.c&line=2&commit=" + h.fix, 200, `<div id="L4" class="selected">`},
		{"all", "/commit?repo=z&commit=" + h.pick, 200, `href="/code/z/llvm/lib/a.c"`},
		{"fork", "/api/v1/commit?repo=up@main&commit=" + h.pick, 404, `there is no repo`},
		{"fork", "/api/v1/commit?commit=" + h.pick, 200, `"repos":["up@fork"]`},
		{"fork", "/api/v1/patch?commit=" + h.pick, 200, `"evidence":"ancestor"`},
		{"fork", "/api/v1/commit?commit=" + h.fix, 404, `no repo has commit`},
		{"fork", "/api/v1/patch?commit=" + h.revert, 404, `no repo has commit`},
		{"fork", "/api/v1/log?repo=up@fork&notin=up@main", 404, `there is no repo`},
		{"fork", "/api/v1/blame?repo=up@fork&path=lib/a.c&base=up@main", 404, `there is no repo`},
	} {
		status, body := fetchAs(t, tokens[c.token], server.URL+c.path)
		leaks := c.token == "fork" && c.status == 200 && regexp.MustCompile(`up@main|revert`).MatchString(body)
		if status != c.status || !strings.Contains(body, c.want) || strings.Contains(body, "<img") || leaks {
			t.Errorf("%s as %s: %d, want %s in\n%s", c.path, c.token, status, c.want, body)
		}
	}
}

func TestHistoryTools(t *testing.T) {
	h := newHistoryRig(t)
	server := startForTest(t, h.local("serve", "--listen", "127.0.0.1:0")...)
	for want, call := range map[string]string{
		`a.c:3:\n` + h.pick[:12]: `"log", "arguments": {"repo": "up@fork", "symbol": "width"}`,
		`«downstream»\n3-3 `:     `"blame", "arguments": {"repo": "up@fork", "path": "lib/a.c", "base": "up@main"}`,
		`WARNING: up@main later`: `"commit", "arguments": {"commit": "` + h.fix + `"}`,
		`up@fork  «picked as`:    `"patch", "arguments": {"commit": "` + h.fix + `"}`,
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/mcp", strings.NewReader(
			`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": `+call+`}}`))
		must(t, err)
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		if _, body := send(t, request); !strings.Contains(body, want) || strings.Contains(body, `\u001b`) {
			t.Errorf("%s: want %s in %s", call, want, body)
		}
	}
}

func TestHistoryOnACluster(t *testing.T) {
	h := newHistoryRig(t)
	node := func(args ...string) []string {
		return append(args, "--store", h.at("store"), "--secret-file", h.at("secret"), "--gossip", "127.0.0.1:0")
	}
	shard := startForTest(t, node("shard", "--name", "s", "--data", h.at("s"), "--listen", "127.0.0.1:0")...)
	router := startForTest(t, node("router", "--name", "r", "--join", shard.Gossip, "--listen", "127.0.0.1:0")...)
	remote := func(args ...string) []string { return append(args, "--server", router.URL) }
	h.expect(2, `no history process.*--history-listen`, remote("log", "up@main")...)

	sync := startForTest(t, node("sync", "--name", "h", "--join", shard.Gossip+","+router.Gossip,
		"--config", h.at("tine.yaml"), "--mirror-dir", h.at("cache"), "--history-listen", "127.0.0.1:0")...)
	for _, status := h.tine(remote("status")...); !strings.Contains(status, "history"); {
		time.Sleep(20 * time.Millisecond)
		_, status = h.tine(remote("status")...)
	}
	requests := [][]string{
		{"log", "up@fork", "width"}, {"blame", "up@fork:lib/a.c", "--base", "up@main"}, {"show", h.fix}, {"patch", h.fix},
	}
	for _, args := range requests {
		status, want := h.tine(h.local(append(args, "--json")...)...)
		h.expect(status, "^"+regexp.QuoteMeta(want)+"$", remote(append(args, "--json")...)...)
	}
	sync.stop()
	for _, args := range requests {
		h.expect(2, `history process.* is down`, remote(args...)...)
	}
	h.expect(0, `wide_width`, remote("search", "wide_width")...)
}
