package reposync

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/discovery/hosttest"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

type hosted = hosttest.Repository

const withPrivate = `include: ["*", "private/*"]`

// A hostFixture also has a code host, and a bare repository with the branches main and dev.
type hostFixture struct {
	*fixture
	host           *hosttest.Host
	dir, tokenFile string
}

// newHostFixture puts public repositories on the host.
func newHostFixture(t *testing.T, kind codehost.Kind, paths ...string) *hostFixture {
	t.Setenv("no_proxy", "*")
	f := &hostFixture{
		fixture: newFixture(t), host: hosttest.Start(t, kind),
		dir: sourcetest.Bare(t, "r"), tokenFile: hosttest.TokenFile(t, hosttest.Token),
	}
	sourcetest.Commit(t, f.dir, "main", "", map[string]string{"a": "a"})
	sourcetest.Git(t, f.dir, "", "branch", "dev", "main")
	for _, path := range paths {
		f.host.Put(hosted{Path: path, Dir: f.dir})
	}
	return f
}

// rule returns an entry of discover for the host, with some more keys.
func (f *hostFixture) rule(keys ...string) string {
	return fmt.Sprintf("{%s: '%s', token_file: '%s', %s}", f.host.Kind, f.host.URL, f.tokenFile, strings.Join(keys, ", "))
}

func (f *hostFixture) write(text string) *Syncer {
	f.Helper()
	must(f.T, os.WriteFile(f.options.ConfigFile, []byte(text), 0o600))
	syncer, err := New(f.options)
	must(f.T, err)
	return syncer
}

func discovering(rules ...string) string { return "discover: [" + strings.Join(rules, ",\n") + "]\n" }

// discover runs once, as a new process would. It checks the store's repos, and a part of what is wrong.
func (f *hostFixture) discover(repos, wrong string, rules ...string) *catalog.Generation {
	f.Helper()
	return f.syncFile(repos, wrong, discovering(rules...))
}

func (f *hostFixture) syncFile(repos, wrong, text string) *catalog.Generation {
	f.Helper()
	status, err := f.write(text).Once(f.Context())
	must(f.T, err)
	isWell := len(status.Failures)+len(status.Problems) == 0
	generation, got := f.latest()
	if got != repos || isWell != (wrong == "") || !strings.Contains(fmt.Sprint(status), wrong) {
		f.Fatalf("the store has %q, with %v; want %q, with %q", got, status, repos, wrong)
	}
	return generation
}

func TestDiscoveredReposHaveNamesBranchesAndLinks(t *testing.T) {
	for kind, layout := range map[codehost.Kind]string{
		codehost.GitHub: "blob", codehost.GitLab: "-/blob", codehost.Gitea: "src/commit",
	} {
		f := newHostFixture(t, kind, "acme/llvm", "acme/llvm-old", "acme/site", "up/llvm")
		f.host.SetMaxPage(2)
		f.host.Put(hosted{Path: "acme/llvm-empty", Dir: sourcetest.Bare(t, "empty")},
			hosted{Path: "ann/llvm", Parent: "up/llvm", Dir: f.dir})
		stored := f.discover("acme/llvm@dev ann/llvm up/llvm", "",
			f.rule("org: acme", `include: "llvm*"`, `skip: "*-old"`, `branches: "d*"`),
			f.rule("forks_of: up/llvm", "link: 'https://browse.invalid/{repo}/{path}'"))
		for name, want := range map[string]string{
			"acme/llvm@dev": f.host.URL + "/acme/llvm/" + layout + "/{revision}/{path}#L{line}",
			"ann/llvm":      "https://browse.invalid/ann/llvm/{path}",
		} {
			if got := stored.Repo(name).Link; got != want {
				t.Errorf("%s: the link of %s is %s", kind, name, got)
			}
		}
	}
}

func TestReposFollowTheHostAndTheFile(t *testing.T) {
	f := newHostFixture(t, codehost.GitHub, "acme/a", "acme/b", "acme/c")
	org := f.rule("org: acme")
	first := f.discover("acme/a acme/b acme/c", "", org)
	if again := f.discover("acme/a acme/b acme/c", "", org); again.Number != first.Number {
		t.Errorf("an idle sync left generation %d", again.Number)
	}
	f.host.Delete("acme/b")
	f.host.Rename("acme/c", "acme/d")
	f.discover("acme/a acme/d", "", org)
	f.discover("acme/a", "", f.rule("org: acme", "skip: d"))
	listed := "repos: [{name: mine, url: '" + f.host.URL + "/acme/a.git'}]"
	f.syncFile("mine", "", discovering(f.rule("org: acme", "skip: d"))+listed)
	f.discover("acme/a acme/d", "", org)
	f.discover("", "")
}

func TestNoBadListingRemovesARepo(t *testing.T) {
	const all = "acme/a acme/b private/acme/c"
	f := newHostFixture(t, codehost.GitLab, "acme/a", "acme/b")
	f.host.Put(hosted{Path: "acme/c", Private: true, Dir: f.dir})
	f.host.SetMaxPage(1)
	org := f.rule("org: acme", withPrivate)
	first := f.discover(all, "", org)

	for cause, fault := range map[string]hosttest.Fault{
		"500": hosttest.Fail("", 500, "down"), "401": hosttest.Fail("", 401, "expired"),
		"404": hosttest.Fail("", 404, "no group"), "the second page": hosttest.Fail("page=2", 500, "the second page"),
		"rate limit": func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		},
	} {
		f.host.SetFault(fault)
		f.discover(all, cause, org)
	}
	f.host.SetFault(nil)
	f.host.Unlist("acme/a", "acme/b", "acme/c")
	f.discover(all, "lists no repository", org)
	f.host.Unlist("acme/b", "acme/c")
	f.discover(all, "", org)
	f.host.Unlist()
	f.discover(all, "404", f.rule("org: acne", withPrivate))
	must(t, os.Remove(f.tokenFile))
	if last := f.discover(all, "cannot read the token_file", org); last.Number != first.Number {
		t.Errorf("generation %d after %d", last.Number, first.Number)
	}
}

func TestAPartialListingOfARewrittenEntryRemovesNoRepo(t *testing.T) {
	f := newHostFixture(t, codehost.GitHub, "acme/a", "acme/b")
	f.host.SetMaxPage(1)
	f.discover("acme/a acme/b", "", f.rule("org: acme"))
	f.host.SetFault(hosttest.Fail("page=2", 500, "down"))
	for range 2 {
		f.discover("acme/a acme/b", "down", f.rule("org: Acme"))
	}
	f.host.SetFault(nil)
	f.host.Unlist("acme/b")
	f.discover("acme/a acme/b", "", f.rule("org: Acme"))
	f.host.Delete("acme/b")
	f.discover("acme/a", "", f.rule("org: ACME"))
}

func TestAnEntryThatCannotBeListedKeepsItsReposFromALaterOne(t *testing.T) {
	f := newHostFixture(t, codehost.GitHub, "up/llvm")
	f.host.Put(hosted{Path: "acme/llvm", Parent: "up/llvm", Dir: f.dir})
	rules := []string{f.rule("org: acme", "branches: '*'"), f.rule("forks_of: up/llvm", "branches: main")}
	const all = "acme/llvm@dev acme/llvm@main up/llvm@main"
	f.discover(all, "", rules...)
	f.host.SetFault(hosttest.Fail("/orgs/", 500, "down"))
	f.discover(all, "down", rules...)
}

func TestAHostCannotReplaceARepoFromElsewhere(t *testing.T) {
	f := newHostFixture(t, codehost.Gitea, "acme/a", "acme/b")
	f.sync("acme/a", "", "{name: acme/a, path: "+t.TempDir()+"}")
	f.options.ConfigFile += ".other"
	stored := f.discover("acme/a acme/b", "repos from elsewhere have the names acme/a", f.rule("org: acme"))
	if revision := stored.Repo("acme/a").Revision; revision != "" {
		t.Errorf("the directory was replaced by commit %s", revision)
	}
}

func TestAnEntryThatGivesNoRepoSaysWhy(t *testing.T) {
	f := newHostFixture(t, codehost.GitHub, "acme/a")
	f.host.Put(hosted{Path: "closed/b", Private: true, Dir: f.dir})
	f.discover("", "include and skip leave none", f.rule("org: acme", "include: b"))
	f.discover("", "a branch or tag that the patterns match", f.rule("org: acme", "branches: mian"))
	f.discover("", HowToIncludePrivate, f.rule("org: closed"))
}

func TestProblemsArePublishedInTheFormatOfTheStore(t *testing.T) {
	for _, format := range []int{1, 2} {
		f := newHostFixture(t, codehost.GitHub, "acme/a")
		must(t, catalog.Commit(t.Context(), f.options.Store, &catalog.Generation{Format: format, Number: 1}))
		published := func() (text string) {
			objects, err := f.options.Store.List(t.Context(), syncstatus.Folder, "")
			must(t, err)
			for _, object := range objects {
				data, err := store.ReadAll(t.Context(), f.options.Store, object.Name)
				must(t, err)
				text += string(data)
			}
			return text
		}
		f.discover("acme/a", "", f.rule("org: acme"))
		f.host.SetFault(hosttest.Fail("", 500, "down"))
		f.discover("acme/a", "down", f.rule("org: acme"))
		want := map[int]string{1: `{"format":1,"failures":{"acme/a":"its code host cannot`, 2: `"repos":["acme/a"]`}[format]
		if got := published(); !strings.Contains(got, want) || strings.Contains(got, "problems") != (format > 1) {
			t.Errorf("format %d has %s", format, got)
		}

		must(t, os.WriteFile(f.options.ConfigFile, []byte("discover: ["), 0o600))
		must(t, PublishMistake(t.Context(), f.options))
		if got := published(); strings.Contains(got, "tine.yaml:1") != (format > 1) {
			t.Errorf("after a mistake, format %d has %s", format, got)
		}

		f.host.SetFault(nil)
		f.discover("acme/a", "", f.rule("org: acme"))
		if got := published(); got != "" {
			t.Errorf("format %d still has %s", format, got)
		}
	}
}
