package history

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// A fixture is a git repository, a cache and a service.
type fixture struct {
	*Service
	t          *testing.T
	dir, cache string
	clock      int
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	f := &fixture{t: t, dir: sourcetest.Bare(t, "source"), cache: t.TempDir(), clock: 1_600_000_000}
	f.restart()
	return f
}

func (f *fixture) restart() {
	registry, err := NewRegistry(f.cache, "store")
	must(f.t, err)
	f.Service = NewService(Config{Registry: registry, MaxProcesses: 2})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An edit is a commit. Files with empty content are deleted.
type edit struct {
	message, author string
	// authored is the time of the commit unless it is set.
	authored int
	from     string
	merge    string
	files    map[string]string
}

// commit adds to a branch, which must exist unless the edit says where it starts, or starts "main".
func (f *fixture) commit(branch string, e edit) string {
	f.t.Helper()
	if e.from == "" && f.clock > 1_600_000_000 {
		e.from = "refs/heads/" + branch
	}
	f.clock += 10
	if e.authored == 0 {
		e.authored = f.clock
	}
	if e.author == "" {
		e.author = "Ada <ada@example.invalid>"
	}
	var stream strings.Builder
	fmt.Fprintf(&stream, "commit refs/heads/%s\nmark :1\nauthor %s %d +0000\ncommitter C <c@example.invalid> %d +0000\n",
		branch, e.author, e.authored, f.clock)
	fmt.Fprintf(&stream, "data %d\n%s\n", len(e.message), e.message)
	if e.from != "" {
		fmt.Fprintf(&stream, "from %s^0\n", e.from)
	}
	if e.merge != "" {
		fmt.Fprintf(&stream, "merge %s^0\n", e.merge)
	}
	for path, content := range e.files {
		if content == "" {
			fmt.Fprintf(&stream, "D %s\n", path)
		} else {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content), content)
		}
	}
	return sourcetest.Git(f.t, f.dir, stream.String()+"\nget-mark :1\n", "fast-import", "--quiet", "--force")
}

// put commits one file.
func (f *fixture) put(branch, message, path, content string) string {
	f.t.Helper()
	return f.commit(branch, edit{message: message, files: map[string]string{path: content}})
}

func (f *fixture) git(arguments ...string) string {
	f.t.Helper()
	return sourcetest.Git(f.t, f.dir, "", arguments...)
}

// keep records a branch as the repo of the same name, read in place.
func (f *fixture) keep(branch string) Repo {
	f.t.Helper()
	return f.keepFrom(f.dir, source.Options{Name: branch, Revision: branch})
}

func (f *fixture) keepFrom(location string, options source.Options) Repo {
	f.t.Helper()
	options.History = true
	options.CacheDir = f.cache
	tree, err := source.Open(f.t.Context(), location, options)
	must(f.t, err)
	must(f.t, tree.Close())
	must(f.t, f.registry.Update(f.t.Context(), &catalog.Generation{}, []*source.Tree{tree}, nil))
	must(f.t, f.registry.WriteCommitGraphs(f.t.Context()))
	return Repo{Name: tree.Name, Commit: tree.Revision}
}

// file describes a file of a repo whose content ends in one line end.
func (f *fixture) file(repo Repo, path string) File {
	f.t.Helper()
	return fileOf(path, f.git("show", repo.Commit+":"+path)+"\n")
}

func fileOf(path, content string) File {
	sum := sha256.Sum256([]byte(content))
	return File{Path: path, SHA256: hex.EncodeToString(sum[:])}
}

// hashes returns a whole log, read in pages of two.
func (f *fixture) hashes(request LogRequest) (hashes []string) {
	f.t.Helper()
	for request.Limit = 2; ; request.After = hashes[len(hashes)-1] {
		reply, err := f.Log(f.t.Context(), &request)
		must(f.t, err)
		for _, commit := range reply.Commits {
			hashes = append(hashes, commit.Commit)
		}
		if !reply.More {
			return hashes
		}
	}
}

func wantProblem(t *testing.T, err error, problem api.Problem, text string) {
	t.Helper()
	failure, _ := errors.AsType[*api.Error](err)
	if failure == nil || failure.Problem != problem || !strings.Contains(failure.Detail, text) {
		t.Errorf("got %v, want %s with %q", err, problem, text)
	}
}

// text returns twenty distinct lines, of which some are replaced.
func text(replaced map[int]string) string {
	var out strings.Builder
	for i := 1; i <= 20; i++ {
		line, isReplaced := replaced[i]
		if !isReplaced {
			line = fmt.Sprintf("int value%d = %d;", i, i*i)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}
