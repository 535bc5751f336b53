//go:build integration

package web_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// busyService has definitions at once. References take a second try, and all else is too slow for more than a fork.
type busyService struct {
	fakeService
	references atomic.Int32
}

var errTooSlow = api.Errorf(api.TimedOut, "too slow")

func (*busyService) Repos(context.Context, *api.ReposRequest) (*api.Repos, error) {
	repos := &api.Repos{}
	for _, name := range []string{"v1", "v2", "v3"} {
		repos.Repos = append(repos.Repos, api.Repo{Name: name, IndexedAt: time.Unix(1, 0)})
	}
	return repos, nil
}

func (b *busyService) References(context.Context, *api.ReferencesRequest) (*api.Page, error) {
	if b.references.Add(1) == 1 {
		return nil, errTooSlow
	}
	use := api.File{
		FilePath: api.NewFilePath("user.cpp"), Repos: []string{"v1"}, Lines: []api.Line{{Line: 1, Text: "f();"}},
	}
	return &api.Page{Files: []api.File{use}}, nil
}

func (*busyService) Hierarchy(_ context.Context, request *api.HierarchyRequest) (*api.Hierarchy, error) {
	if request.Repo == "" {
		return nil, errTooSlow
	}
	return &api.Hierarchy{Derived: []api.Symbol{fakeFunction("Leaf", 1, request.Repo)}}, nil
}

func (*busyService) Compare(context.Context, *api.CompareRequest) (*api.Comparison, error) {
	return nil, errTooSlow
}

func (*busyService) Diff(_ context.Context, request *api.DiffRequest) (*api.Diff, error) {
	if request.View != api.ViewStat {
		return nil, errTooSlow
	}
	files := []api.FileDiff{{FilePath: api.NewFilePath("big.inc"), Status: api.Modified, Added: 9}}
	return &api.Diff{Base: request.Base, Files: files, Coverage: api.Coverage{Complete: true}}, nil
}

func TestBrowserKeepsWhatWasReadyBesideATimeout(t *testing.T) {
	t.Parallel()
	b := openTab(t, serveService(t, &busyService{}))
	const steps = ".notice .button"
	b.open("/symbol?name=f")
	b.await(texts(".sites .file, #references h3"), "a.cpp|a.cpp|user.cpp")
	b.await(texts("#hierarchy .detail"), "too slow")
	b.await(hrefs(steps), "/symbol?name=f&wait=hierarchy|/cluster")
	b.audit()
	b.follow(".notice [title=v2]", "/symbol?name=f&repo=v2&wait=hierarchy")
	b.await(texts(".hierarchy code"), "Leaf")

	b.open("/compare?symbol=f&filter=-is:test")
	b.await(texts(".detail")+" + ' ' + "+valueOfField("symbol"), "too slow f")
	b.follow(".notice [title=v1]", "/compare?filter=repo:v1+repo:v3+-is:test&symbol=f")

	b.open("/diff?base=v1&repo=v2")
	b.await(texts(".file-list a, .detail")+" + ' ' + "+valueOfField("base"), "big.inc|too slow v1")
	b.await(texts(steps), "Leave out generated files|Try again|See the cluster")
}

func TestBrowserKeepsTheFormBesideAnError(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, maintainedForks(), setup{}))
	for _, page := range []string{
		"/diff?base=toy-1", "/symbol?name=area", "/calls?name=area", "/includes?path=lib/Area.cpp", "/record?name=A",
		"/diagnostic?text=a+b", "/port?onto=toy-2", "/rebase?onto=toy-2", "/log?path=lib",
	} {
		b.open(page + "&repo=vendr")
		b.await(valueOfField("repo"), "vendr")
		b.await(texts(".notice.bad .forks a"), "1|2|vendor")
	}
	for _, page := range []string{"/compare?symbol=area", "/diff?repo=vendor", "/rebase?onto=toy-2&repo=vendor"} {
		b.open(page + "&filter=lang:nope")
		b.await(valueOfField("filter"), "lang:nope")
		b.awaitNewPage(func() { b.click(".notice .button") })
		b.await(valueOfField("filter")+" + "+texts(".notice"), "")
	}
	for page, want := range map[string]string{
		"/rebase?repo=vendor&onto=toy-2&filter=path:nope": "Nothing was merged.",
		"/calls?name=limti": "No definition was found.",
	} {
		b.open(page)
		b.await(texts("form.fields ~ .notice .empty"), want)
	}
	b.open("/port?repo=toy-1&base=toy-1&onto=toy-2")
	b.await(texts("#verdict b"), "Nothing was checked")
	b.open("/calls?name=limits")
	b.follow(".notice .button", "/calls?name=limit")
}

// inMissingSlice returns a file name that halfOfTheSlices does not serve.
func inMissingSlice(extension string) string {
	for i := 0; ; i++ {
		if name := fmt.Sprint("f", i, extension); catalog.SliceOf(name, 4)%2 == 1 {
			return name
		}
	}
}

func TestBrowserClaimsNothingAboutMissingSlices(t *testing.T) {
	t.Parallel()
	source, records := inMissingSlice(".c"), inMissingSlice(".td")
	b := openTab(t, serve(t, repos{
		"a": {source: "int lost() { return 1; }\nint f() { return lost(); }\n", records: "def Lost;\n"},
		"b": {source: "int lost() { return 2; }\n"},
	}, setup{peers: halfOfTheSlices}))
	for _, page := range []string{
		"/diff?base=a&repo=b", "/diff?base=a&repo=b&file=" + source, "/compare?path=" + source, "/compare?symbol=lost",
		"/symbol?name=lost", "/calls?name=lost", "/includes?repo=a&path=" + source, "/record?name=Lost",
		"/diagnostic?text=lost+cause", "/forks", "/fork?repo=a", "/changes?base=a&repo=b",
		"/port?base=a&repo=b&onto=a", "/rebase?base=a&repo=b&onto=a",
	} {
		b.open(page)
		said := b.value(texts("main .notice"))
		for notice := range strings.SplitSeq(said, "|") {
			if !strings.Contains(notice, "slice") || !strings.Contains(notice, "See the cluster") {
				t.Errorf("%s says: %s", page, b.value(texts("main")))
			}
		}
		b.await("/Absent|No file differs|is the same|Not defined/.test(document.body.textContent)", "false")
	}
	b.open("/patch")
	b.submitPatch("--- a/" + source + "\n+++ b/" + source + "\n@@ -1 +1 @@\n-int lost() { return 1; }\n+int lost();\n")
	b.await(texts(".notice strong, #verdict"), "Incomplete:")
}
