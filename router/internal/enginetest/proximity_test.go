package enginetest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/engine"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/shard"
)

// proximityOrder lists the files of proximityRepos that refer to ir::walk, nearest first.
var proximityOrder = []string{
	"llvm/include/IR/Walk.h",
	"llvm/lib/IR/Use.cpp", "llvm/tools/IR/deep/Use.cpp",
	"llvm/lib/AIR/Use.cpp", "llvm/lib/Analysis/Use.cpp",
	"clang/lib/IR/Use.cpp", "llvm2/Use.cpp", "llvm/test/IR/Use.cpp",
}

func proximityRepos() repos {
	files := map[string]string{
		proximityOrder[0]:       "namespace ir { inline void walk() {} }\n",
		"llvm/lib/IR/Other.cpp": "struct Tree { void walk(); };\nvoid f(Tree t) { t.walk(); }\n",
		"llvm/lib/IR/walk.ll":   "call void @walk()\n",
	}
	for i, path := range proximityOrder[1:] {
		files[path] = fmt.Sprintf("#include \"IR/Walk.h\"\nvoid use%d() {\n  ir::walk();\n}\n", i)
	}
	return repos{"r": files}
}

// referencePaths follows the cursors from a request on, a page of one entry at a time, taking the engines in turn.
func referencePaths(t *testing.T, request api.ReferencesRequest, engines ...*engine.Engine) (paths []string) {
	t.Helper()
	request.Limit = 1
	for i := range 100 {
		page, err := engines[i%len(engines)].References(t.Context(), &request)
		check(t, err)
		for _, file := range page.Files {
			paths = append(paths, file.Path)
		}
		if page.Next == "" {
			return paths
		}
		request.Cursor = page.Next
	}
	t.Fatal("the pages do not end")
	return nil
}

func referencesTo(name string) api.ReferencesRequest {
	return api.ReferencesRequest{Subject: api.Subject{Symbol: name}}
}

func TestReferencesComeNearestFirst(t *testing.T) {
	for _, l := range []layout{{slices: 1}, {slices: 8}, {slices: 8, nodes: 3}} {
		r := newRig(t, l).put(proximityRepos()).serve()
		if got := referencePaths(t, referencesTo("ir::walk"), r.Engine); !slices.Equal(got, proximityOrder) {
			t.Errorf("%+v: got %v, want %v", l, got, proximityOrder)
		}
	}
}

// recordingCluster keeps the requests that pass through it, to be read once they are answered.
type recordingCluster struct {
	fanout.Cluster
	mu       sync.Mutex
	requests []wire.Request
}

func (c *recordingCluster) Gather(ctx context.Context, request *wire.Request) ([]*wire.Reply, []int, error) {
	c.mu.Lock()
	c.requests = append(c.requests, *request)
	c.mu.Unlock()
	return c.Cluster.Gather(ctx, request)
}

// takeFetches counts, by path, the requests for a file's whole text, and forgets all requests so far.
func (c *recordingCluster) takeFetches() map[string]int {
	fetches := map[string]int{}
	for _, request := range c.requests {
		if request.Inspect == nil {
			continue
		}
		for _, file := range request.Inspect.Files {
			if file.Text {
				fetches[file.Path]++
			}
		}
	}
	c.requests = nil
	return fetches
}

func TestAPageOfReferencesTakesOneRequestAndReadsEachFileOnce(t *testing.T) {
	// Two cores may both fetch a header that neither has found in the cache.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	r := newRig(t, layout{slices: 4}).put(proximityRepos()).serve()
	cluster := &recordingCluster{Cluster: r.fleet}
	e := engine.New(cluster)
	// A shard reads each file to search it, and the defining file also to show the symbol's line.
	files := proximityRepos()["r"]
	searchedBytes := len(files[proximityOrder[0]])
	once := map[string]int{}
	for path, text := range files {
		searchedBytes += len(text)
		if !strings.HasSuffix(path, ".ll") {
			once[path] = 1
		}
	}
	for _, want := range []map[string]int{once, {}} {
		page, err := e.References(t.Context(), new(referencesTo("ir::walk")))
		check(t, err)
		searches := 0
		for _, request := range cluster.requests {
			if request.AsSearch() != nil {
				searches++
			}
			describes := func(file wire.Inspection) bool { return len(file.UseLines) > 0 }
			if request.Inspect != nil && slices.ContainsFunc(request.Inspect.Files, describes) {
				t.Errorf("files are read again to describe them: %+v", request.Inspect.Files)
			}
		}
		if got := cluster.takeFetches(); !maps.Equal(got, want) {
			t.Errorf("fetched %v, want %v", got, want)
		}
		maxBytes := searchedBytes
		for path := range want {
			maxBytes += len(files[path])
		}
		if len(page.Files) != len(proximityOrder) || searches != 1 || page.Stats.BytesRead > int64(maxBytes) {
			t.Errorf("%d files took %d searches, and %d bytes of %d", len(page.Files), searches, page.Stats.BytesRead, maxBytes)
		}
	}
}

func TestAShardDescribesOnlyWhatIsAskedFor(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.c": "int x;\nint y = x;\nint z = x;\n", "b.td": "def x;\n"})
	cluster := &recordingCluster{Cluster: r.fleet}
	_, err := engine.New(cluster).References(t.Context(), new(referencesTo("x")))
	check(t, err)
	isReferences := func(r wire.Request) bool { return r.References != nil }
	request := cluster.requests[slices.IndexFunc(cluster.requests, isReferences)]
	for _, c := range []struct {
		describe *wire.DescribeOptions
		want     map[string]int
	}{
		{nil, map[string]int{"a.c": 0, "b.td": 0}},
		{&wire.DescribeOptions{}, map[string]int{"a.c": 3, "b.td": 1}},
		{&wire.DescribeOptions{Lines: 2}, map[string]int{"a.c": 2, "b.td": 1}},
		{&wire.DescribeOptions{Except: []symbol.Syntax{symbol.CFamily}}, map[string]int{"a.c": 0, "b.td": 1}},
	} {
		request.References.Describe = c.describe
		replies, _, err := r.fleet.Gather(t.Context(), &request)
		check(t, err)
		got := map[string]int{}
		for _, entry := range replies[0].References.Entries {
			got[entry.Source.File.Path] = entry.Source.DescribedLines
			if len(entry.Source.Uses) != entry.Source.DescribedLines {
				t.Errorf("%+v: got %+v", c.describe, entry.Source)
			}
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%+v: described %v, want %v", c.describe, got, c.want)
		}
	}

	for _, bad := range []wire.ReferencesRequest{
		{Tiers: make(wire.Proximity, 1)},
		{Names: []string{"x"}},
		{Names: []string{"x"}, Tiers: make(wire.Proximity, wire.MaxProximityTiers+1)},
	} {
		bad.Files = 1
		request.References = &bad
		_, _, err := r.fleet.Gather(t.Context(), &request)
		wantProblem(t, err, api.BadRequest, "a references request needs")
	}
}

func wantProblem(t *testing.T, err error, problem api.Problem, detail string) {
	t.Helper()
	got, ok := errors.AsType[*api.Error](err)
	if !ok || got.Problem != problem || !strings.Contains(got.Detail, detail) {
		t.Errorf("got %v, want %v with %q", err, problem, detail)
	}
}

// olderShard behaves as a shard from before wire.ProtocolReferences.
type olderShard struct{ wire.Shard }

func (s olderShard) Watch(ctx context.Context, request *wire.WatchRequest) (*wire.Inventory, error) {
	inventory, err := s.Shard.Watch(ctx, request)
	if err == nil {
		inventory.Protocol = 0
	}
	return inventory, err
}

func (s olderShard) Ask(ctx context.Context, request *wire.Request) (*wire.Reply, error) {
	if request.References != nil {
		return nil, api.Errorf(api.Internal, "unknown field")
	}
	return s.Shard.Ask(ctx, request)
}

// engineOfOlderShard serves the rig's store a second time.
func (r *rig) engineOfOlderShard() *engine.Engine {
	peers := membership.SingleNode(olderShard{r.startNode(shard.Config{})})
	cluster, err := fanout.Start(r.t.Context(), fanout.Config{Store: r.store, Peers: peers})
	check(r.t, err)
	r.t.Cleanup(cluster.Close)
	return engine.New(cluster)
}

func TestAnOlderShardGivesTheSameReferences(t *testing.T) {
	r := newRig(t, layout{slices: 4}).put(proximityRepos()).serve()
	older := r.engineOfOlderShard()
	for name, ask := range map[string]func(*engine.Engine) (any, error){
		"references": func(e *engine.Engine) (any, error) { return sortedReferences(t, e, "") },
		"filtered":   func(e *engine.Engine) (any, error) { return sortedReferences(t, e, "path:llvm/ -is:test") },
		"ref: term": func(e *engine.Engine) (any, error) {
			counts, err := e.Count(t.Context(), &api.CountRequest{Query: "ref:ir::walk path:lib/"})
			if err != nil {
				return nil, err
			}
			return counts.Repos, nil
		},
		"unreferenced": func(e *engine.Engine) (any, error) {
			return e.Outline(t.Context(), &api.OutlineRequest{Repo: "r", Path: "llvm/lib/IR/Other.cpp", Unreferenced: true})
		},
	} {
		want, err := ask(r.Engine)
		check(t, err)
		if got, err := ask(older); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v\nwant %+v", name, got, err, want)
		}
	}
}

func sortedReferences(t *testing.T, e *engine.Engine, filter string) ([]api.File, error) {
	request := referencesTo("ir::walk")
	request.Filter = filter
	page, err := e.References(t.Context(), &request)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(page.Files, func(a, b api.File) int { return strings.Compare(a.Path, b.Path) })
	return page.Files, nil
}

func TestCursorsAcrossAnUpgrade(t *testing.T) {
	r := newRig(t, layout{slices: 4}).put(proximityRepos()).serve()
	older := r.engineOfOlderShard()
	request := referencesTo("ir::walk")

	want := referencePaths(t, request, older)
	if slices.Equal(want, proximityOrder) || len(want) != len(proximityOrder) {
		t.Fatalf("the fallback should give the same files in another order: %v", want)
	}
	if got := referencePaths(t, request, older, r.Engine); !slices.Equal(got, want) {
		t.Errorf("paging that began on an older shard gives %v, want %v", got, want)
	}

	byPath := request
	byPath.Sort = api.SortPath
	want = slices.Sorted(slices.Values(proximityOrder))
	if got := referencePaths(t, byPath, r.Engine, older); !slices.Equal(got, want) {
		t.Errorf("paging by path gives %v, want %v", got, want)
	}

	request.Limit = 1
	page, err := r.References(t.Context(), &request)
	check(t, err)
	request.Cursor = page.Next
	_, err = older.References(t.Context(), &request)
	wantProblem(t, err, api.BadCursor, "start again from the first page")
}
