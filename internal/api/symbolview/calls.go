package symbolview

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// A CallNode is a caller or a callee, with those that were reached through it.
type CallNode struct {
	Symbol
	// Call is its entry in the latest repo.
	Call     *api.Call
	Children []*CallNode
}

// CallTree merges a page of calls across repos, and nests it. A later page stays flat, because its parents are
// counted from the start of the first.
func CallTree(calls []api.Call, isFirstPage bool) []*CallNode {
	var roots []*api.Call
	children := map[*api.Call][]*api.Call{}
	for i := range calls {
		call := &calls[i]
		// Only what came earlier can be a parent, so no cycle forms.
		if isFirstPage && call.Parent != nil && *call.Parent >= 0 && *call.Parent < i {
			parent := &calls[*call.Parent]
			children[parent] = append(children[parent], call)
		} else {
			roots = append(roots, call)
		}
	}
	return mergeCalls(roots, children)
}

func mergeCalls(siblings []*api.Call, children map[*api.Call][]*api.Call) (nodes []*CallNode) {
	symbols := make([]api.Symbol, len(siblings))
	callOf := map[*api.Symbol]*api.Call{}
	for i, call := range siblings {
		symbols[i] = call.Symbol
		callOf[&symbols[i]] = call
	}
	type key struct {
		name, signature, directory, notes string
		depth                             int
	}
	groups := Group(symbols, func(found *api.Symbol) key {
		return key{found.Name, found.Signature, path.Dir(found.Raw()), callOf[found].Notes(), found.Depth}
	})
	for _, group := range groups {
		var members, below []*api.Call
		for _, repo := range group.Repos() {
			if call := callOf[group[repo]]; !slices.Contains(members, call) {
				members = append(members, call)
				below = append(below, children[call]...)
			}
		}
		_, latest := group.Latest()
		nodes = append(nodes, &CallNode{Symbol: group, Call: callOf[latest], Children: mergeCalls(below, children)})
	}
	return nodes
}

// FormatSites lists a call's sites, as in "use.cpp:3:32, 9:5". A path is left out if it is that of the site before,
// or for the first site that of the call's own symbol.
func FormatSites(call *api.Call) string {
	sites := make([]string, len(call.Sites))
	previous := call.Path
	for i, site := range call.Sites {
		sites[i] = strconv.Itoa(site.Line) + ":" + strconv.Itoa(site.Column)
		if site.Path != previous {
			sites[i] = site.Path + ":" + sites[i]
		}
		previous = site.Path
	}
	return strings.Join(sites, ", ")
}
