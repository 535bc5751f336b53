package symbolview

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func drawCalls(nodes []*CallNode) string {
	var drawn []string
	for _, node := range nodes {
		text := node.Call.Name + "@" + strings.Join(node.Repos(), ",")
		if len(node.Children) > 0 {
			text += "(" + drawCalls(node.Children) + ")"
		}
		drawn = append(drawn, text)
	}
	return strings.Join(drawn, " ")
}

func TestCallTree(t *testing.T) {
	call := func(name string, parent *int, repos ...string) api.Call {
		return api.Call{Symbol: api.Symbol{Name: name, Repos: repos}, Parent: parent}
	}
	via := call("f", nil, "v3")
	via.Via = "Base::m"
	for _, c := range []struct {
		name        string
		calls       []api.Call
		isFirstPage bool
		want        string
	}{
		{
			"the repos of a function merge, and so do their callers",
			[]api.Call{call("f", nil, "v1"), call("f", nil, "v2"), call("g", new(0), "v1"), call("g", new(1), "v2")},
			true, "f@v1,v2(g@v1,v2)",
		},
		{
			"overloads keep their own callers",
			[]api.Call{call("f", nil, "v1"), call("f", nil, "v1"), call("g", new(1), "v1"), call("h", new(2), "v1")},
			true, "f@v1 f@v1(g@v1(h@v1))",
		},
		{"a virtual call stays apart", []api.Call{call("f", nil, "v1"), via}, true, "f@v1 f@v3"},
		{"a later page is flat", []api.Call{call("f", new(7), "v1"), call("g", new(0), "v1")}, false, "f@v1 g@v1"},
		{"a parent must come earlier", []api.Call{call("f", new(0), "v1"), call("g", new(9), "v1")}, true, "f@v1 g@v1"},
	} {
		if got := drawCalls(CallTree(c.calls, c.isFirstPage)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestSitesNameEachFileOnce(t *testing.T) {
	site := func(path string, line int) api.Site {
		return api.Site{FilePath: api.NewFilePath(path), Line: line, Column: 2}
	}
	call := &api.Call{
		Symbol: api.Symbol{FilePath: api.NewFilePath("a.c")},
		Sites:  []api.Site{site("a.c", 1), site("b.inc", 3), site("b.inc", 4), site("a.c", 5)},
	}
	if got, want := FormatSites(call), "1:2, b.inc:3:2, 4:2, a.c:5:2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
