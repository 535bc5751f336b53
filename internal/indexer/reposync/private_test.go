package reposync

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/discovery/hosttest"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// filesBelow returns the content of each file below a directory, and "" for each folder.
func filesBelow(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = os.ReadFile(path)
		}
		files[path] = string(content)
		return err
	}))
	return files
}

func TestAPrivateRepositoryIsIndexedOnlyIfTheFileSaysSo(t *testing.T) {
	for _, kind := range codehost.Kinds {
		f := newHostFixture(t, kind, "acme/open")
		f.host.Put(hosted{Path: "acme/chip", Private: true, Dir: f.dir}, hosted{Path: "acme/pay", Private: true, Dir: f.dir})
		f.discover("acme/open", "", f.rule("org: acme", "include: ['*', chip]"))
		f.discover("acme/open private/acme/chip", "", f.rule("org: acme", "include: ['*', private/chip]"))
		// Taking one out of the file does not wait for the host.
		f.host.SetFault(hosttest.Fail("", 500, "down"))
		f.discover("acme/open", "down", f.rule("org: acme"))
	}
}

func TestARepositoryThatTurnsPrivateLosesItsPublicName(t *testing.T) {
	f := newHostFixture(t, codehost.GitHub, "acme/a", "acme/b", "acme/c")
	org := f.rule("org: acme", "include: ['*', private/b]")
	f.discover("acme/a acme/b acme/c", "", org)
	f.host.Put(hosted{Path: "acme/b", Private: true, Dir: f.dir}, hosted{Path: "acme/c", Private: true, Dir: f.dir})

	// While the host cannot say who may read it, nothing of it is fetched.
	secret := sourcetest.Commit(t, f.dir, "main", "main", map[string]string{"a": "secret"})
	f.host.SetFault(hosttest.Fail("/api/", 500, "down"))
	if f.discover("acme/a acme/b acme/c", "down", org).Repo("acme/b").Revision == secret {
		t.Error("a private commit has a public name")
	}
	f.host.SetFault(nil)
	f.discover("acme/a private/acme/b", "", org)
}

// A fetch may wait for hours behind others, after the listing that called its repository public.
func TestARepositoryThatTurnsPrivateBeforeItsFetchIsNotIndexedAsPublic(t *testing.T) {
	f := newHostFixture(t, codehost.GitHub, "acme/a")
	org := f.rule("org: acme", withPrivate)
	public := f.discover("acme/a", "", org).Repo("acme/a").Revision
	f.host.Requests()
	f.discover("acme/a", "", org)
	if requests := f.host.Requests(); slices.Contains(requests, "/api/v3/repos/acme/a") {
		t.Errorf("with no new commit the host got %q", requests)
	}

	sourcetest.Commit(t, f.dir, "main", "main", map[string]string{"a": "secret"})
	f.host.SetFault(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, ".git/") {
			f.host.Put(hosted{Path: "acme/a", Private: true, Dir: f.dir})
		}
		return false
	})
	if f.discover("acme/a", "still public", org).Repo("acme/a").Revision != public {
		t.Error("a private commit has a public name")
	}
	f.discover("private/acme/a", "", org)
}

// spyOnGit notes the arguments of each git command in a file in the directory, and gives git's user a credential helper
// that stores passwords there.
func spyOnGit(t *testing.T, dir string, h *hosttest.Host) {
	git, err := exec.LookPath("git")
	must(t, err)
	helper := "helper = store --file " + dir + "/credentials\n"
	sourcetest.Write(t, dir, map[string]string{
		"bin/git":    fmt.Sprintf("#!/bin/sh\necho \"$*\" >>'%s/arguments'\nexec '%s' \"$@\"\n", dir, git),
		".gitconfig": "[credential]\n" + helper + "[credential \"" + h.URL + "\"]\n" + helper,
	})
	must(t, os.Chmod(dir+"/bin/git", 0o700))
	t.Setenv("PATH", dir+"/bin:"+os.Getenv("PATH"))
	t.Setenv("HOME", dir)
	// The trace has the arguments of the programs that git starts.
	sourcetest.Git(t, dir, "", "config", "--file", ".gitconfig", "trace2.normalTarget", dir+"/trace")
}

func TestTheTokenIsWrittenNowhere(t *testing.T) {
	f := newHostFixture(t, codehost.GitHub)
	f.host.Put(hosted{Path: "acme/a", Private: true, Dir: f.dir})
	dir := filepath.Dir(f.options.ConfigFile)
	spyOnGit(t, dir, f.host)
	var log bytes.Buffer
	f.options.Logger = slog.New(slog.NewTextHandler(&log, nil))
	org := f.rule("org: acme", withPrivate, "history: true")
	encoded := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + hosttest.Token))
	check := func() {
		t.Helper()
		written := filesBelow(t, dir)
		written["the log"] = log.String()
		for name, text := range written {
			if strings.Contains(text, hosttest.Token) || strings.Contains(text, encoded) {
				t.Errorf("%s has the token", name)
			}
		}
		if !strings.Contains(written[dir+"/arguments"], " fetch ") ||
			!strings.Contains(written[dir+"/trace"], "remote-http") {
			t.Error("git was not watched")
		}
	}
	f.discover("private/acme/a", "", org)
	check()

	// Git prints what a host says in plain text.
	f.host.SetFault(func(w http.ResponseWriter, r *http.Request) bool {
		_, password, isGit := r.BasicAuth()
		if isGit {
			http.Error(w, "refused "+password+" in "+r.Header.Get("Authorization"), http.StatusForbidden)
		}
		return isGit
	})
	f.discover("private/acme/a", "refused *** in Basic ***", org)
	check()
	f.host.SetFault(hosttest.Fail("", 401, "refused "+hosttest.Token))
	f.discover("private/acme/a", "refused ***", org)
	check()
}

func TestGitTakesTheTokenToNoOtherHost(t *testing.T) {
	f := newHostFixture(t, codehost.GitLab)
	other := hosttest.Start(t, codehost.GitLab)
	for _, h := range []*hosttest.Host{f.host, other} {
		h.Put(hosted{Path: "acme/a", Private: true, Dir: f.dir})
	}
	org := f.rule("org: acme", withPrivate)
	for _, afterLogin := range []bool{false, true} {
		f.host.SetFault(func(w http.ResponseWriter, r *http.Request) bool {
			_, _, hasLogin := r.BasicAuth()
			redirects := strings.Contains(r.URL.Path, ".git/") && hasLogin == afterLogin
			if redirects {
				http.Redirect(w, r, other.URL+r.URL.RequestURI(), http.StatusFound)
			}
			return redirects
		})
		f.discover("", "the token follows no redirect", org)
	}
	if requests := other.Requests(); len(requests) > 0 {
		t.Errorf("the other host got %q", requests)
	}

	// The configuration of git's user can lead there, but without the token, which that host would accept.
	for _, setting := range []string{
		fmt.Sprintf("[url %q]\ninsteadOf = %s\n", other.URL, f.host.URL),
		fmt.Sprintf("[http %q]\nfollowRedirects = true\n", f.host.URL),
	} {
		t.Setenv("HOME", sourcetest.Write(t, t.TempDir(), map[string]string{".gitconfig": setting}))
		other.SetFault(func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("Authorization") != "" {
				t.Errorf("the other host got the token, with %s", setting)
			}
			return false
		})
		f.discover("", "private/acme/a", org)
		if len(other.Requests()) == 0 {
			t.Errorf("git ignored %s", setting)
		}
	}
}
