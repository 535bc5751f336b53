//go:build integration

package web_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/history"
)

// oneCommit is a history in which the commit abcdef0 made everything in the repo lab.
type oneCommit struct{ history.Backend }

var onlyCommit = api.Commit{Commit: "abcdef0", Subject: "Start", Author: "Ada"}

func (oneCommit) Log(context.Context, *history.LogRequest) (*history.LogReply, error) {
	return &history.LogReply{Commits: []api.Commit{onlyCommit}}, nil
}

func (oneCommit) Blame(context.Context, *history.BlameRequest) (*api.Blame, error) {
	return &api.Blame{
		Ranges:  []api.BlameRange{{From: 1, To: 9, Commit: onlyCommit.Commit}},
		Commits: map[string]api.Commit{onlyCommit.Commit: onlyCommit},
	}, nil
}

func (oneCommit) Commit(context.Context, *history.CommitRequest) (*history.CommitReply, error) {
	return &history.CommitReply{Details: api.CommitDetails{
		Commit: onlyCommit, Message: "Start\n\nWith one file.", DiffRepo: "lab",
		Diff: "diff --git a/lib/a b.c b/lib/a b.c\n--- a/lib/a b.c\n+++ b/lib/a b.c\n" +
			"@@ -1,2 +1,2 @@\n-int v0;\n+int v1;\n int v2;\n",
		Statuses: []api.CommitStatus{{Repo: "lab", Status: "present", Evidence: "ancestor"}},
	}}, nil
}

func TestBrowserLinksToTheCodeHost(t *testing.T) {
	t.Parallel()
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><p>referrer: %q", r.Referer())
	}))
	defer host.Close()
	files := map[string]string{"lib/a b.c": numbered("int v%d;", 9)}
	b := openTab(t, serve(t, repos{"lab": files, "unhosted": files}, setup{
		history: oneCommit{}, links: map[string]string{"lab": codehost.GitLab.Template(host.URL + "/g/r"), "unhosted": ""},
	}))
	expect := func(selector, want string) {
		t.Helper()
		want = host.URL + "/g/r/-/" + strings.Replace(want, "REV", strings.Repeat("1", 40), 1)
		b.await(fmt.Sprintf("document.querySelector(%q)?.href", selector), want)
	}
	for page, want := range map[string]string{
		"/code/lab/lib/":                      "tree/REV/lib",
		"/code/lab/lib/a%20b.c?line=2-4":      "blob/REV/lib/a%20b.c#L2-4",
		"/log?repo=lab&path=lib":              "commits/REV/lib",
		"/blame?repo=lab&path=lib/a%20b.c":    "blame/REV/lib/a%20b.c",
		"/commit?commit=" + onlyCommit.Commit: "commit/abcdef0",
	} {
		b.open(page)
		expect("#host", want)
		if strings.HasPrefix(page, "/log") || strings.HasPrefix(page, "/blame") {
			expect(".commits a.host", "commit/abcdef0")
		}
	}
	b.open("/log?repo=unhosted")
	b.await(texts(".commits code"), "abcdef0")
	equal(t, "the links of a repo with no host", b.value(texts("#host, a.host")), "")

	b.open("/code/lab/lib/a%20b.c")
	expect("#host", "blob/REV/lib/a%20b.c")
	b.click("#L7 > a")
	expect("#host", "blob/REV/lib/a%20b.c#L7")
	b.value(`document.querySelector("#L3 > a").dispatchEvent(
		new MouseEvent("click", {shiftKey: true, bubbles: true, cancelable: true}))`)
	expect("#host", "blob/REV/lib/a%20b.c#L3-7")
	b.load(chromedp.Click("#host"))
	b.await("location.origin + location.hash + ' ' + document.body.innerText", host.URL+`#L3-7 referrer: ""`)
}
