package reposync

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A fixture is a store and a configuration file.
type fixture struct {
	*testing.T
	options Options
	// read counts the files that the last sync read.
	read int64
}

func newFixture(t *testing.T) *fixture {
	dir := t.TempDir()
	s, err := store.Open(dir + "/store")
	must(t, err)
	files, _ := store.InPlace(s)
	f := &fixture{T: t, options: Options{
		Store: s, Files: files, ConfigFile: dir + "/tine.yaml", CacheDir: dir + "/cache", Slices: 2,
	}}
	f.options.Indexed = func(summary *ingest.Summary, _ []string) { f.read += summary.FilesRead }
	return f
}

func (f *fixture) configure(entries ...string) *Syncer {
	f.Helper()
	must(f.T, os.WriteFile(f.options.ConfigFile, []byte("repos: ["+strings.Join(entries, ",\n")+"]"), 0o600))
	syncer, err := New(f.options)
	must(f.T, err)
	return syncer
}

// sync runs once, as a new process would, and checks the store's repos and its failing ones.
func (f *fixture) sync(repos, failing string, entries ...string) *catalog.Generation {
	f.Helper()
	f.read = 0
	status, err := f.configure(entries...).Once(f.Context())
	must(f.T, err)
	published, err := syncstatus.ReadAll(f.Context(), f.options.Store)
	must(f.T, err)
	if got := strings.Join(slices.Sorted(maps.Keys(status.Failures)), " "); got != failing || !published.Equal(status) {
		f.Fatalf("failures %q, published %q, want %q", status, published, failing)
	}
	generation, got := f.latest()
	if got != repos {
		f.Fatalf("the store has %q, want %q", got, repos)
	}
	return generation
}

func (f *fixture) latest() (*catalog.Generation, string) {
	generation, err := catalog.Latest(f.Context(), f.options.Store)
	must(f.T, err)
	var names []string
	for _, repo := range generation.Repos {
		names = append(names, repo.Name)
	}
	return generation, strings.Join(names, " ")
}

func TestSyncTracksRefs(t *testing.T) {
	for _, form := range []string{"path: %s", "url: 'file://%s'"} {
		f := newFixture(t)
		repository := sourcetest.Bare(t, "r")
		sourcetest.Commit(t, repository, "main", "", map[string]string{"a": "a", "b": "b"})
		sourcetest.Commit(t, repository, "dev", "main", map[string]string{"a": "a", "b": "dev"})
		sourcetest.Git(t, repository, "", "tag", "-a", "-m", "m", "main", "dev")
		location := fmt.Sprintf(form, repository)
		entries := []string{
			"{" + location + ", branches: '*', tags: '*', link: 'https://h/{path}'}",
			"{" + location + ", name: head}",
		}

		first := f.sync("head r@dev r@main r@tags/main", "", entries...)
		if f.read != 3 || first.Repo("r@dev").Link != "https://h/{path}" ||
			first.Repo("r@tags/main").Revision != first.Repo("r@dev").Revision {
			t.Errorf("read %d files, for %+v", f.read, first.Repos)
		}
		if again := f.sync("head r@dev r@main r@tags/main", "", entries...); again.Number != first.Number || f.read != 0 {
			t.Errorf("an idle sync read %d files and left generation %d", f.read, again.Number)
		}

		sourcetest.Git(t, repository, "", "branch", "-m", "dev", "dev/moved")
		sourcetest.Git(t, repository, "", "tag", "-d", "main")
		forced := sourcetest.Commit(t, repository, "main", "", map[string]string{"a": "a", "b": "forced"})
		if next := f.sync("head r@dev/moved r@main", "", entries...); f.read != 1 || next.Repo("head").Revision != forced {
			t.Errorf("read %d files, for %+v", f.read, next.Repos)
		}
		f.sync("head", "", entries[1])
	}
}

func TestFailuresKeepTheLastGoodState(t *testing.T) {
	f := newFixture(t)
	good := sourcetest.Bare(t, "good")
	flaky := sourcetest.Bare(t, "flaky")
	sourcetest.Commit(t, good, "main", "", map[string]string{"a": "1"})
	sourcetest.Commit(t, flaky, "main", "", map[string]string{"a": "f"})
	entries := []string{"{path: " + good + "}", "{url: 'file://" + flaky + "', branches: main}", "{path: absent}"}
	f.sync("flaky@main good", "absent", entries...)

	must(t, os.Rename(flaky, flaky+".away"))
	moved := sourcetest.Commit(t, good, "main", "main", map[string]string{"a": "2"})
	before := f.sync("flaky@main good", "absent flaky@main", entries...)
	after := f.sync("flaky@main good", "absent flaky@main", entries...)
	if after.Number != before.Number || after.Repo("good").Revision != moved {
		t.Errorf("generation %d after %d, with %+v", after.Number, before.Number, after.Repos)
	}
	// A remote that is being restored has no refs at first.
	sourcetest.Git(t, good, "", "init", "--quiet", "--bare", flaky)
	f.sync("flaky@main good", "flaky@main", entries[:2]...)
	sourcetest.Commit(t, flaky, "main", "", map[string]string{"a": "f"})
	f.sync("flaky@main good", "", entries[:2]...)
	f.sync("good", "flaky", entries[0], "{url: 'file://"+flaky+"', branches: mian}")
}

func TestOneBrokenRefSparesItsBatch(t *testing.T) {
	f := newFixture(t)
	repository := sourcetest.Bare(t, "r")
	sourcetest.Commit(t, repository, "main", "", map[string]string{"a": "a"})
	for branch, line := range map[string]string{"unlistable": "040000 tree", "unreadable": "100644 blob"} {
		tree := sourcetest.Git(t, repository, line+" "+strings.Repeat("3", 40)+"\tlost\n", "mktree", "--missing")
		sourcetest.Git(t, repository, "", "branch", branch, sourcetest.Git(t, repository, "", "commit-tree", "-m", "m", tree))
	}
	sourcetest.Git(t, repository, "", "tag", "no-commit", "main:a")
	f.sync("r@main", "r@no-commit r@unlistable r@unreadable", "{path: "+repository+", branches: '*', tags: '*'}")
}

func TestOnlyOwnReposAreRemoved(t *testing.T) {
	f := newFixture(t)
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{"a": "a"})
	change := ingest.Change{Put: []*source.Tree{source.Memory("manual", nil)}, Slices: 2}
	_, err := ingest.Run(t.Context(), f.options.Store, f.options.Files, change)
	must(t, err)
	f.sync("first manual", "", "{path: "+dir+", name: first}")
	f.options.ConfigFile += ".other"
	f.sync("first manual second", "", "{path: "+dir+", name: second}")
	f.sync("first manual", "")
}

func TestHangingRemotesHoldUpNoOther(t *testing.T) {
	t.Setenv("no_proxy", "*")
	released := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		}
		http.NotFound(w, r)
	}))
	defer server.Close()
	var entries, hanging []string
	for i := range maxFastFetches + 1 {
		entries = append(entries, fmt.Sprintf("{url: '%s/%d'}", server.URL, i))
		hanging = append(hanging, fmt.Sprint(i))
	}
	f := newFixture(t)
	f.options.Timeout = time.Millisecond
	f.sync("", "0", entries[0])

	// The remotes answer only after the healthy repo has been committed.
	release := sync.OnceFunc(func() { close(released) })
	f.options.Timeout = 0
	f.options.Indexed = func(*ingest.Summary, []string) { release() }
	f.sync("ok", strings.Join(hanging, " "), append(entries, "{name: ok, path: "+t.TempDir()+"}")...)
	status, err := syncstatus.ReadAll(t.Context(), f.options.Store)
	if err != nil || !strings.Contains(status.Failures["0"], "not found") {
		t.Errorf("the remote was waited out: %q, %v", status, err)
	}
}

func TestRunReactsToTicksPushesAndTheFile(t *testing.T) {
	f := newFixture(t)
	repository := sourcetest.Bare(t, "r")
	sourcetest.Commit(t, repository, "main", "", map[string]string{"a": "1"})
	runs := make(chan struct{})
	f.options.Indexed = func(*ingest.Summary, []string) { runs <- struct{}{} }
	syncer := f.configure("{path: " + repository + ", branches: '*'}")
	expect := func(want string) {
		t.Helper()
		<-runs
		if _, got := f.latest(); got != want {
			t.Errorf("the store has %q, want %q", got, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	tick := make(chan time.Time)
	var running sync.WaitGroup
	running.Go(func() { syncer.Run(ctx, tick) })
	defer running.Wait()
	defer cancel()
	expect("r@main")

	sourcetest.Git(t, repository, "", "branch", "pushed")
	if status := post(syncer, "{}", "X-Gitlab-Token", secret); status != http.StatusAccepted {
		t.Fatal(status)
	}
	expect("r@main r@pushed")

	sourcetest.Write(t, filepath.Dir(f.options.ConfigFile), map[string]string{"tine.yaml": "repos: ["})
	sourcetest.Git(t, repository, "", "branch", "-D", "pushed")
	tick <- time.Time{}
	expect("r@main")
	valid := testutil.ToFloat64(syncer.metrics.configValid)
	succeeded := testutil.ToFloat64(syncer.metrics.lastSuccess)
	if valid != 0 || succeeded == 0 {
		t.Errorf("config_valid is %v, last_success %v", valid, succeeded)
	}

	f.configure()
	tick <- time.Time{}
	expect("")
	if series := testutil.CollectAndCount(syncer.metrics.lastSuccess); series != 0 {
		t.Errorf("%d series outlive their repo", series)
	}
}

func TestFirstFetchesOfForksTakeTurns(t *testing.T) {
	isReady := func(turn <-chan struct{}) bool {
		select {
		case <-turn:
			return true
		default:
			return false
		}
	}
	f := newFetcher(Options{})
	upstream, done := f.joinClones([]string{"llvm", "tag"})
	fork, _ := f.joinClones([]string{"vendor", "tag"})
	other, _ := f.joinClones([]string{"zlib"})
	if !isReady(upstream) || isReady(fork) || !isReady(other) {
		t.Error("only the fork must wait")
	}
	done()
	if !isReady(fork) {
		t.Error("the fork still waits")
	}
}

func TestASyncRepairsTheDamageThatVerifyFound(t *testing.T) {
	for name, pick := range map[string]func(*catalog.Generation) string{
		"the generation": func(g *catalog.Generation) string { return catalog.ObjectName(g.Number) },
		"a table":        func(g *catalog.Generation) string { return g.Slices[catalog.SliceOf("a", 2)].Tables[0].Name },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			repository := sourcetest.Bare(t, "r")
			sourcetest.Commit(t, repository, "main", "", map[string]string{"a": "a"})
			entry := "{path: " + repository + "}"
			must(t, f.options.Store.Replace(t.Context(), pick(f.sync("r", "", entry)), strings.NewReader("junk"), 4))
			for _, repaired := range []bool{false, true} {
				report, err := maintenance.Verify(t.Context(), f.options.Store, f.options.Files, false)
				if err != nil || report.OK() != repaired {
					t.Fatalf("after a sync: %t; got %+v, %v", repaired, report, err)
				}
				f.sync("r", "", entry)
			}
		})
	}
}
