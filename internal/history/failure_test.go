package history

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func TestShallowSource(t *testing.T) {
	f := newFixture(t)
	first := f.put("main", "one", "a.c", text(nil))
	second := f.put("main", "two", "a.c", text(map[int]string{1: "x"}))
	third := f.put("main", "three", "a.c", text(map[int]string{1: "x", 2: "y"}))
	clone := filepath.Join(t.TempDir(), "clone.git")
	f.git("clone", "--quiet", "--bare", "--depth=2", "file://"+f.dir, clone)
	shallow := []Repo{
		f.keepFrom(clone, source.Options{Name: "path"}), f.keepFrom("file://"+clone, source.Options{Name: "url"}),
	}
	upstream := f.keepFrom("file://"+f.dir, source.Options{Name: "upstream"})
	for _, repo := range shallow {
		log, err := f.Log(t.Context(), &LogRequest{Repo: repo, Limit: 9})
		if err != nil || !log.Shallow || len(log.Commits) != 2 {
			t.Errorf("%s: %+v, %v", repo.Name, log, err)
		}
		blame, err := f.Blame(t.Context(), &BlameRequest{Repo: repo, File: f.file(repo, "a.c")})
		if err != nil || !blame.Shallow {
			t.Errorf("%s: %+v, %v", repo.Name, blame, err)
		}
		wantHashes(t, repo.Name, f.hashes(LogRequest{Repo: repo, NotIn: &upstream}))
		cut, err := f.Commit(t.Context(), &CommitRequest{Commit: second, Repos: []Repo{repo}, MaxDiff: 1 << 20})
		if err != nil || cut.Details.Diff != "" || !strings.Contains(cut.Details.DiffNote, "shallow") {
			t.Errorf("%s: %+v, %v", repo.Name, cut, err)
		}
	}
	// Neither the blame nor the commits of the shallow repos stand in for upstream's.
	f.checkBlame(upstream, "a.c", "computed")
	wantHashes(t, "upstream", f.hashes(LogRequest{Repo: upstream}), third, second, first)
	reply, err := f.Commit(t.Context(), &CommitRequest{Commit: first, Repos: append(shallow, upstream)})
	if err != nil || len(reply.Details.Statuses) != 1 || len(reply.Details.Unknown) != 2 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestForcePushLeavesTheIndexedCommit(t *testing.T) {
	f := newFixture(t)
	first := f.put("main", "one", "a", "a\n")
	dropped := f.put("main", "two", "a", "b\n")
	options := source.Options{Name: "r"}
	old := f.keepFrom("file://"+f.dir, options)
	rewritten := f.commit("main", edit{from: first, message: "other", files: map[string]string{"a": "c\n"}})
	current := f.keepFrom("file://"+f.dir, options)
	sourcetest.Git(t, f.cache+"/mirror.git", "", "gc", "--quiet", "--prune=now")

	wantHashes(t, "old", f.hashes(LogRequest{Repo: old}), dropped, first)
	wantHashes(t, "current", f.hashes(LogRequest{Repo: current}), rewritten, first)
	f.statuses(dropped, old)
	_, err := f.Commit(t.Context(), &CommitRequest{Commit: dropped, Repos: []Repo{current}})
	wantProblem(t, err, api.NotFound, "no repo has commit")

	// Indexing without history forgets it, and lets git's gc have the commits.
	must(t, f.registry.Update(t.Context(), &catalog.Generation{}, []*source.Tree{{Name: "r"}}, nil))
	_, err = f.Log(t.Context(), &LogRequest{Repo: current})
	wantProblem(t, err, api.NotFound, "--history")
	if refs := sourcetest.Git(t, f.cache+"/mirror.git", "", "for-each-ref", "refs/history"); refs != "" {
		t.Errorf("still pinned: %s", refs)
	}
}

func TestReplacedCommitsExpireUnlessIndexed(t *testing.T) {
	long := time.Now().Add(-2 * retention)
	old := []version{{Commit: "newest"}, {Commit: "indexed", Replaced: long}, {Commit: "expired", Replaced: long}}
	var kept []string
	tree := &source.Tree{Revision: "next", Origin: &source.Origin{}}
	for _, v := range nextVersions(old, tree, &catalog.Repo{Revision: "indexed"}) {
		kept = append(kept, v.Commit)
	}
	wantHashes(t, "kept", kept, "next", "newest", "indexed")
}

func TestDeletedMirrorOrSource(t *testing.T) {
	f := newFixture(t)
	first := f.put("main", "one", "a", "a\n")
	f.keepFrom("file://"+f.dir, source.Options{Name: "r"})
	second := f.commit("main", edit{from: first, message: "two"})
	repo := f.keepFrom("file://"+f.dir, source.Options{Name: "r"})
	must(t, os.RemoveAll(f.cache+"/mirror.git"))
	_, err := f.Log(t.Context(), &LogRequest{Repo: repo})
	wantProblem(t, err, api.NotReady, "The next sync")
	_, err = f.Commit(t.Context(), &CommitRequest{Commit: first, Repos: []Repo{repo}})
	wantProblem(t, err, api.NotReady, "The next sync")
	f.keepFrom("file://"+f.dir, source.Options{Name: "r"})
	wantHashes(t, "restored", f.hashes(LogRequest{Repo: repo}), second, first)

	local := f.keep("main")
	must(t, os.RemoveAll(f.dir))
	_, err = f.Blame(t.Context(), &BlameRequest{Repo: local, File: fileOf("a", "a\n")})
	wantProblem(t, err, api.NotReady, "deleted")
}

func TestLostSourceLeavesTheOtherRepos(t *testing.T) {
	f := newFixture(t)
	shared := f.put("main", "one", "a", "a\n")
	mirrored := f.keepFrom("file://"+f.dir, source.Options{Name: "mirrored"})
	own := f.put("main", "two", "a", "b\n")
	repos := []Repo{f.keep("main"), mirrored}
	// Now the graph has both repos.
	f.statuses(own, repos...)
	must(t, os.RemoveAll(f.dir))

	reply, err := f.Commit(t.Context(), &CommitRequest{Commit: shared, Repos: repos, MaxDiff: 1 << 20})
	must(t, err)
	if d := reply.Details; d.DiffRepo != "mirrored" || len(d.Statuses) != 1 || len(d.Unknown) != 1 {
		t.Errorf("got %+v", d)
	}
	_, err = f.Commit(t.Context(), &CommitRequest{Commit: own, Repos: repos})
	wantProblem(t, err, api.NotReady, "of repo main")
}

func TestGitProcessesAreBounded(t *testing.T) {
	f := newFixture(t)
	f.put("main", "one", "a", "a\n")
	tip, err := f.open(f.keep("main"))
	must(t, err)
	started := make(chan struct{}, 5)
	release := make(chan struct{})
	var group sync.WaitGroup
	for range cap(started) {
		group.Go(func() {
			_ = f.Service.git(t.Context(), tip, "", func(io.Reader) error {
				started <- struct{}{}
				<-release
				return nil
			}, "version")
		})
	}
	for len(started)+f.processes.Waiting() < cap(started) {
		time.Sleep(time.Millisecond)
	}
	if len(started) != 2 {
		t.Errorf("%d processes run at once, not 2", len(started))
	}
	close(release)
	group.Wait()
}

// A fakeCluster has one history process, or has lost it.
type fakeCluster struct {
	members []membership.Member
	trust   wire.Trust
	isNew   bool
}

func (c *fakeCluster) Members() ([]membership.Member, <-chan struct{}) { return c.members, nil }
func (c *fakeCluster) HasSeen(string) bool                             { return !c.isNew }
func (c *fakeCluster) Trust() wire.Trust                               { return c.trust }

func secrets(t *testing.T, digit string) *membership.Secrets {
	t.Helper()
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{"secret": strings.Repeat(digit, 32)})
	secrets, err := membership.ReadSecrets(dir + "/secret")
	must(t, err)
	return secrets
}

func (f *fixture) serve() (cluster *fakeCluster, client *Client, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(f.t, err)
	cluster = &fakeCluster{
		members: []membership.Member{{Role: membership.RoleHistory, Address: listener.Addr().String()}},
		trust:   secrets(f.t, "1"),
	}
	ctx, cancel := context.WithCancel(f.t.Context())
	var group sync.WaitGroup
	trust := cluster.trust
	group.Go(func() { _ = Serve(ctx, listener, f.Service, trust, f.log) })
	stop = func() {
		cancel()
		group.Wait()
	}
	f.t.Cleanup(stop)
	return cluster, NewClient(cluster, slog.New(slog.DiscardHandler)), stop
}

func TestClient(t *testing.T) {
	f := newFixture(t)
	commit := f.put("main", "one", "caf\xe9", "\xff\n")
	request := &CommitRequest{Commit: commit, Repos: []Repo{f.keep("main")}, MaxDiff: 1000}
	cluster, client, stop := f.serve()
	reply, err := client.Commit(t.Context(), request)
	if err != nil || !strings.HasSuffix(reply.Details.Diff, "+\xff\n") || reply.Details.Statuses[0].Commit != commit {
		t.Errorf("got %+v, %v", reply, err)
	}
	_, err = client.Log(t.Context(), &LogRequest{Repo: Repo{Name: "other"}})
	wantProblem(t, err, api.NotFound, "repo other has no history")
	for _, trust := range []wire.Trust{nil, secrets(t, "2")} {
		stranger := NewClient(&fakeCluster{members: cluster.members, trust: trust}, slog.New(slog.DiscardHandler))
		_, err = stranger.Commit(t.Context(), request)
		wantProblem(t, err, api.NotReady, "is down")
	}

	stop()
	_, err = client.Commit(t.Context(), request)
	wantProblem(t, err, api.NotReady, "is down")
	_, err = NewClient(&fakeCluster{}, slog.New(slog.DiscardHandler)).Commit(t.Context(), request)
	wantProblem(t, err, api.NotReady, "is down")
	_, err = NewClient(&fakeCluster{isNew: true}, slog.New(slog.DiscardHandler)).Commit(t.Context(), request)
	wantProblem(t, err, api.NotFound, "--history-listen")
}

func TestHangUpEndsGit(t *testing.T) {
	f := newFixture(t)
	f.put("main", "one", "a", "a\n")
	repo := f.keep("main")
	tip, err := f.open(repo)
	must(t, err)
	// Git blocks on reading its configuration from this pipe.
	config := filepath.Join(string(tip.dir), "config")
	must(t, errors.Join(os.Remove(config), syscall.Mkfifo(config, 0o600)))
	_, client, _ := f.serve()
	ctx, hangUp := context.WithCancel(t.Context())
	var group sync.WaitGroup
	group.Go(func() {
		if _, err := client.Log(ctx, &LogRequest{Repo: repo, Limit: 1}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
	pipe, err := os.OpenFile(config, os.O_WRONLY, 0)
	must(t, err)
	defer pipe.Close()
	hangUp()
	group.Wait()
	for f.processes.Running() > 0 {
		time.Sleep(time.Millisecond)
	}
	if _, err := pipe.WriteString("#"); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("git still reads: %v", err)
	}
}
