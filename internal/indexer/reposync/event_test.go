package reposync

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// A runningSync syncs only when a test ticks or posts an event.
type runningSync struct {
	*hostFixture
	syncer *Syncer
	tick   chan time.Time
	// commits has the store's repos after each run of the indexer.
	commits chan string
}

func (f *hostFixture) run(rules ...string) *runningSync {
	r := &runningSync{hostFixture: f, tick: make(chan time.Time), commits: make(chan string, 100)}
	f.options.Indexed = func(*ingest.Summary, []string) {
		_, names := f.latest()
		r.commits <- names
	}
	r.syncer = f.write(discovering(rules...))
	ctx, cancel := context.WithCancel(context.WithoutCancel(f.Context()))
	var running sync.WaitGroup
	running.Go(func() { r.syncer.Run(ctx, r.tick) })
	f.Cleanup(func() {
		cancel()
		running.Wait()
	})
	return r
}

// await waits for a commit that leaves these repos. One sync may take several.
func (r *runningSync) await(want string) {
	r.Helper()
	for got := ""; got != want; {
		select {
		case got = <-r.commits:
		case <-time.After(5 * time.Minute):
			r.Fatalf("the store has %q, want %q", got, want)
		}
	}
}

func (r *runningSync) post(event, body string) {
	r.Helper()
	headers := signed(event, body)
	if r.host.Kind == codehost.GitLab {
		headers = []string{"X-Gitlab-Event", event, "X-Gitlab-Token", secret}
	}
	if status := post(r.syncer, body, headers...); status != http.StatusAccepted {
		r.Fatalf("%s: status %d", event, status)
	}
}

func TestNewForksAppearAtATickOrAnEvent(t *testing.T) {
	for kind, events := range map[codehost.Kind][][2]string{
		codehost.GitHub: {
			{"fork", `{"forkee": {"full_name": "f1/llvm"}, "repository": {"full_name": "up/llvm"}}`},
			{"repository", `{"action": "created", "repository": {"full_name": "f2/llvm"}}`},
			{"push", `{"repository": {"full_name": "f3/llvm", "fork": true}}`},
		},
		codehost.GitLab: {
			{"Project Hook", `{"event_name": "project_create", "path_with_namespace": "f1/llvm"}`},
			{"System Hook", `{"event_name": "project_create", "path_with_namespace": "f2/llvm"}`},
		},
	} {
		t.Run(string(kind), func(t *testing.T) {
			f := newHostFixture(t, kind, "up/llvm")
			r := f.run(f.rule("forks_of: up/llvm"))
			r.await("up/llvm")
			forks := ""
			for i := range len(events) + 1 {
				path := fmt.Sprintf("f%d/llvm", i+1)
				f.host.Put(hosted{Path: path, Parent: "up/llvm", Dir: f.dir})
				if i < len(events) {
					r.post(events[i][0], events[i][1])
				} else {
					r.tick <- time.Time{}
				}
				forks += path + " "
				r.await(forks + "up/llvm")
			}
		})
	}
}

func TestAPushFetchesOneRepositoryIfItIsStillPublic(t *testing.T) {
	f := newHostFixture(t, codehost.GitHub, "acme/a", "acme/b")
	r := f.run(f.rule("org: acme", "branches: [main, 'new*']"))
	r.await("acme/a@main acme/b@main")
	f.host.Requests()
	const push = `{"repository": {"full_name": "acme/a"}}`

	sourcetest.Git(t, f.dir, "", "branch", "new", "main")
	r.post("push", push)
	r.await("acme/a@main acme/a@new acme/b@main")
	requests := f.host.Requests()
	if slices.ContainsFunc(requests, func(request string) bool { return !strings.Contains(request, "/acme/a") }) {
		t.Errorf("the push caused %q", requests)
	}

	f.host.Put(hosted{Path: "acme/a", Private: true, Dir: f.dir})
	r.post("push", push)
	r.await("acme/b@main")
	if requests := f.host.Requests(); strings.Contains(fmt.Sprint(requests), ".git/") {
		t.Errorf("the push to a private repository caused %q", requests)
	}
}

func TestOnlySomeSystemHooksArePushes(t *testing.T) {
	for name, want := range map[string]bool{
		"push": true, "tag_push": true, "repository_update": true, "project_rename": false, "user_failed_login": false,
	} {
		if e, err := parseEvent("System Hook", []byte(`{"event_name": "`+name+`"}`)); err != nil || e.isPush != want {
			t.Errorf("%s: got %+v, %v", name, e, err)
		}
	}
}
