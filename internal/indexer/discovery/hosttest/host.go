// Package hosttest is a code host for tests. It answers as the API documents of GitHub, GitLab and Gitea say, and
// serves its repositories to git.
package hosttest

import (
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tine-search/tine/internal/codehost"
)

// Token is the one token that a Host knows. It may read every repository.
const Token = "t0ken-0f-the-h0st"

// A Repository is one of a Host's.
type Repository struct {
	// Parent is the path of the repository that this is a fork of.
	Path, Parent string
	Private      bool
	// Dir is the bare repository that git fetches. Several may share one.
	Dir string
}

// A Fault answers a request in place of the host, or returns false.
type Fault func(w http.ResponseWriter, r *http.Request) bool

// A Host is an http.Handler. It is safe for concurrent use.
type Host struct {
	codehost.Host

	mu           sync.Mutex
	repositories []Repository
	// renamed has the present path by an earlier one.
	renamed map[string]string
	// unlisted has the paths that lists leave out, as when pages shift.
	unlisted map[string]bool
	// maxPage lowers the host's own limit, unless it is zero.
	maxPage  int
	fault    Fault
	requests []string
}

// New returns a host that listens nowhere.
func New(kind codehost.Kind, url string) *Host {
	return &Host{Host: codehost.Host{Kind: kind, URL: url}, renamed: map[string]string{}, unlisted: map[string]bool{}}
}

// Start serves a host on loopback until the test ends.
func Start(t testing.TB, kind codehost.Kind) *Host {
	server := httptest.NewUnstartedServer(nil)
	h := New(kind, "http://"+server.Listener.Addr().String())
	server.Config.Handler = h
	server.Start()
	t.Cleanup(server.Close)
	return h
}

// TokenFile returns the path of a new file with a text.
func TokenFile(t testing.TB, text string) string {
	t.Helper()
	path := t.TempDir() + "/token"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (h *Host) locked(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

func (h *Host) indexOf(path string) int {
	return slices.IndexFunc(h.repositories, func(r Repository) bool { return strings.EqualFold(r.Path, path) })
}

// Put adds repositories, or replaces those of the same paths.
func (h *Host) Put(repositories ...Repository) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range repositories {
		if i := h.indexOf(r.Path); i >= 0 {
			h.repositories[i] = r
		} else {
			h.repositories = append(h.repositories, r)
		}
	}
}

// Delete deletes a repository.
func (h *Host) Delete(path string) {
	h.locked(func() { h.repositories = slices.Delete(h.repositories, h.indexOf(path), h.indexOf(path)+1) })
}

// Rename moves a repository. The API still finds it by its old path.
func (h *Host) Rename(from, to string) {
	h.locked(func() {
		h.repositories[h.indexOf(from)].Path = to
		h.renamed[from] = to
	})
}

// Unlist makes lists leave out these repositories, and no others.
func (h *Host) Unlist(paths ...string) {
	h.locked(func() {
		clear(h.unlisted)
		for _, path := range paths {
			h.unlisted[path] = true
		}
	})
}

// SetMaxPage limits the number of repositories on a page.
func (h *Host) SetMaxPage(size int) { h.locked(func() { h.maxPage = size }) }

// SetFault sets what sees each request first. It may be nil.
func (h *Host) SetFault(fault Fault) { h.locked(func() { h.fault = fault }) }

// Requests returns the paths and queries of the requests since the last call.
func (h *Host) Requests() (requests []string) {
	h.locked(func() {
		requests = h.requests
		h.requests = nil
	})
	return requests
}

// Fail returns a fault that gives a status, and a message in JSON, to each request whose path or query has a text.
func Fail(text string, status int, message string) Fault {
	return func(w http.ResponseWriter, r *http.Request) bool {
		matches := strings.Contains(r.URL.RequestURI(), text)
		if matches {
			writeError(w, status, message)
		}
		return matches
	}
}

func (h *Host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	h.requests = append(h.requests, r.URL.RequestURI())
	fault := h.fault
	v := &view{
		Host: h.Host, repositories: slices.Clone(h.repositories),
		renamed: maps.Clone(h.renamed), unlisted: maps.Clone(h.unlisted), maxPage: h.maxPage,
	}
	h.mu.Unlock()
	switch {
	case fault != nil && fault(w, r):
	case strings.HasPrefix(r.URL.Path, "/api/"):
		v.serveAPI(w, r)
	default:
		v.serveGit(w, r)
	}
}

// serveGit asks for credentials unless the repository is public, so that a visitor cannot tell whether it exists.
func (v *view) serveGit(w http.ResponseWriter, r *http.Request) {
	path, rest, _ := strings.Cut(r.URL.Path[1:], ".git/")
	_, password, _ := r.BasicAuth()
	v.hasToken = password == Token
	repository, found := v.find(path)
	git, err := exec.LookPath("git")
	switch {
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	case !found && !v.hasToken:
		w.Header().Set("WWW-Authenticate", `Basic realm="host"`)
		http.Error(w, "sign in", http.StatusUnauthorized)
	case !found:
		http.NotFound(w, r)
	default:
		r.URL.Path = "/" + rest
		backend := cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{
			"GIT_PROJECT_ROOT=" + repository.Dir, "GIT_HTTP_EXPORT_ALL=1", "GIT_CONFIG_NOSYSTEM=1",
		}}
		backend.ServeHTTP(w, r)
	}
}
