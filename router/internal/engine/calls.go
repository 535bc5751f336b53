package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A callNode is a caller or a callee, in the repos where it has the same sites.
type callNode struct {
	match solve.Match
	// others are the same symbol in other versions of its file.
	others []solve.Match
	sites  []api.Site
	via    string
	// parent is -1 at depth 1.
	parent, depth int
}

// Calls returns the functions that call a subject, or that it calls. A function is listed wherever it is reached,
// but followed only from the first place, so recursion ends.
func (e *Engine) Calls(ctx context.Context, request *api.CallsRequest) (*api.Calls, error) {
	question := fmt.Sprintf("calls %v %q", request.Subject, request.Filter)
	page, err := newTreePage(request.At, question, request.Direction, request.Depth, request.Limit, request.Cursor)
	if err != nil {
		return nil, err
	}
	s, err := e.beginSymbols(ctx, page.at, request.Partial, request.Subject, request.Filter)
	if err != nil {
		return nil, err
	}
	w := &callWalk{subject: s, page: page, followed: map[solve.Location]*roaring.Bitmap{}}
	if err := w.run(ctx); err != nil {
		return nil, err
	}
	answer := &api.Calls{Symbols: []api.Call{}}
	if answer.Subjects, err = s.finish(ctx, s.listMatches(nil)); err != nil {
		return nil, err
	}
	from, to, next := page.cut(len(w.nodes), s.Coverage())
	list := &symbolList{}
	for i := from; i < to; i++ {
		node := &w.nodes[i]
		// Each node is a symbol of its own, so the index stands in for the parent's name.
		for _, m := range append(node.others, node.match) {
			list.add(&m, node.depth, fmt.Sprint(i))
		}
	}
	symbols, err := s.finish(ctx, list)
	if err != nil {
		return nil, err
	}
	for i, listed := range symbols {
		node := &w.nodes[from+i]
		call := api.Call{Symbol: listed, Sites: node.sites, Via: node.via}
		call.Symbol.Parent = ""
		if node.parent >= 0 {
			call.Parent = &node.parent
		}
		answer.Symbols = append(answer.Symbols, call)
	}
	answer.Next = next
	answer.Coverage = s.Coverage()
	return answer, nil
}

type callWalk struct {
	*subject
	page     *treePage
	nodes    []callNode
	followed map[solve.Location]*roaring.Bitmap
}

func (w *callWalk) run(ctx context.Context) error {
	for _, target := range w.targets {
		for i := range target.Matches {
			w.notFollowed(target.Matches[i])
		}
	}
	if err := w.expand(ctx, w.targets, -1, 1); err != nil {
		return err
	}
	for i := 0; i < len(w.nodes) && w.page.expands(w.nodes[i].depth, len(w.nodes)); i++ {
		if len(w.nodes) > w.maxSymbols {
			return api.Errorf(api.OverLimit, "the tree has over %d symbols; give a smaller depth, or a limit", w.maxSymbols)
		}
		var targets []*xref.Target
		for _, m := range append(slices.Clip(w.nodes[i].others), w.nodes[i].match) {
			if m = w.notFollowed(m); m.Repos.IsEmpty() || !cxx.IsFunction(&m) {
				continue
			}
			target, err := w.index.Of(ctx, &m)
			if err != nil {
				return err
			}
			if w.page.isOutward {
				w.dropFollowed(target, m.Location())
			}
			targets = append(targets, target)
		}
		if err := w.expand(ctx, targets, i, w.nodes[i].depth+1); err != nil {
			return err
		}
	}
	return nil
}

// notFollowed narrows a match to the repos where it has not been followed, and notes that it now is.
func (w *callWalk) notFollowed(m solve.Match) solve.Match {
	before := w.followed[m.Location()]
	if before == nil {
		before = roaring.New()
		w.followed[m.Location()] = before
	}
	m.Repos = roaring.AndNot(m.Repos, before)
	before.Or(m.Repos)
	return m
}

// dropFollowed applies notFollowed to a target's other matches: a call may lead to a declaration or to the definition.
func (w *callWalk) dropFollowed(target *xref.Target, reached solve.Location) {
	for i, m := range target.Matches {
		if m.Location() != reached {
			target.Matches[i] = w.notFollowed(m)
		}
	}
}

// expand appends the nodes one step from some targets.
func (w *callWalk) expand(ctx context.Context, targets []*xref.Target, parent, depth int) (err error) {
	var found []callNode
	if w.page.isOutward {
		found, err = w.callees(ctx, targets)
	} else if len(targets) > 0 {
		found, err = w.callersThroughBases(ctx, targets)
	}
	// Repos that show the same share a node.
	indexes := map[string]int{}
	for _, node := range found {
		m := &node.match
		key := fmt.Sprint(m.Entity.Name, m.File.Path, m.Line, m.Column, m.FirstLine, m.LastLine,
			m.Kind, m.Role, m.Resolved, node.via, node.sites)
		if i, isKnown := indexes[key]; isKnown {
			w.nodes[i].others = append(w.nodes[i].others, node.match)
			continue
		}
		node.parent = parent
		node.depth = depth
		indexes[key] = len(w.nodes)
		w.nodes = append(w.nodes, node)
	}
	return err
}

func (w *callWalk) callees(ctx context.Context, targets []*xref.Target) (nodes []callNode, _ error) {
	for _, target := range targets {
		for i := range target.Matches {
			caller := &target.Matches[i]
			if !cxx.IsFunction(caller) || caller.Role != symbol.Definition {
				continue
			}
			callees, err := w.index.Cxx.Callees(ctx, caller)
			if err != nil {
				return nil, err
			}
			for _, callee := range callees {
				m, passes := w.filterMatch(callee.Match, w.filter.Filters)
				if !passes {
					continue
				}
				node := callNode{match: m}
				for _, site := range callee.Sites {
					place := api.Site{FilePath: api.NewFilePath(site.Path), Line: site.Line, Column: site.Column}
					node.sites = append(node.sites, place)
				}
				nodes = append(nodes, node)
			}
		}
	}
	return nodes, nil
}

// callersThroughBases adds the callers of the methods that the targets override, since those calls may reach them.
func (w *callWalk) callersThroughBases(ctx context.Context, targets []*xref.Target) ([]callNode, error) {
	listed := listedSites{}
	nodes, err := w.callers(ctx, targets, "", listed)
	var names []string
	bases := map[string][]*xref.Target{}
	for i := 0; i < len(targets) && err == nil; i++ {
		var overridden []solve.Relative
		// A bare name means the overridden methods too, whose callers are then listed already.
		if !targets[i].NameOnly {
			overridden, err = w.index.Cxx.Overridden(ctx, targets[i].Matches)
		}
		for j := 0; j < len(overridden) && err == nil; j++ {
			var base *xref.Target
			base, err = w.index.Of(ctx, &overridden[j].Match)
			name := overridden[j].Entity.Name
			if bases[name] == nil {
				names = append(names, name)
			}
			bases[name] = append(bases[name], base)
		}
	}
	for i := 0; i < len(names) && err == nil; i++ {
		var more []callNode
		more, err = w.callers(ctx, bases[names[i]], names[i], listed)
		nodes = append(nodes, more...)
	}
	return nodes, err
}

// callers groups the calls of some targets by the function that they are in, nearest file first.
func (w *callWalk) callers(
	ctx context.Context, targets []*xref.Target, via string, listed listedSites,
) (nodes []callNode, _ error) {
	s := &subject{resolver: w.resolver, targets: targets, filter: w.filter, question: w.question}
	if err := s.findPrivateFiles(ctx); err != nil {
		return nil, err
	}
	const allLines = 1 << 20
	options := wire.SearchRequest{Files: callerFiles, Lines: allLines, NoSymbols: true}
	var last wire.Key
	search := s.newReferenceSearch(options, lineFilter{uses: []string{api.UseCall}})
	search.classifier.showsEnclosing = true
	for f, err := range search.files(ctx) {
		if err != nil {
			return nil, err
		}
		// Versions of one path may share nodes, so a page never ends among them.
		if f.key.Path != last.Path && w.page.limit > 0 && !w.page.expands(0, len(w.nodes)+countFunctions(nodes)) {
			break
		}
		last = f.key
		for _, node := range callersIn(f, via) {
			nodes = append(nodes, listed.take(node)...)
		}
	}
	return nodes, nil
}

// listedSites has the repos in which each call is listed. A guess may fit both a method and one that it overrides.
type listedSites map[solve.Location]*roaring.Bitmap

// take lists a caller's sites, and returns it with the new ones only, in several parts if its repos differ in that.
func (l listedSites) take(caller callNode) []callNode {
	parts := []callNode{{match: caller.match, via: caller.via}}
	for _, site := range caller.sites {
		location := caller.match.File.At(site.Line, site.Column)
		before := cmp.Or(l[location], roaring.New())
		l[location] = roaring.Or(before, caller.match.Repos)
		var split []callNode
		for _, part := range parts {
			with := part
			with.match.Repos = roaring.AndNot(part.match.Repos, before)
			if !with.match.Repos.IsEmpty() {
				// The part with the site goes on in the same array, so the other must copy it before it grows.
				with.sites = append(part.sites, site) //nolint:gocritic // The other is clipped.
				part.sites = slices.Clip(part.sites)
			}
			part.match.Repos = roaring.And(part.match.Repos, before)
			split = append(split, with, part)
		}
		parts = slices.DeleteFunc(split, func(part callNode) bool { return part.match.Repos.IsEmpty() })
	}
	return slices.DeleteFunc(parts, func(part callNode) bool { return len(part.sites) == 0 })
}

// callerFiles is how many files are classified at a time.
const callerFiles = 32

// countFunctions is a lower bound on the nodes that are left once those which show the same are merged.
func countFunctions(nodes []callNode) int {
	type function struct{ path, name string }
	functions := map[function]bool{}
	for i := range nodes {
		functions[function{nodes[i].match.File.Path, nodes[i].match.Entity.Name}] = true
	}
	return len(functions)
}

func callersIn(f *fileReferences, via string) (nodes []callNode) {
	indexes := map[solve.Location]int{}
	for _, line := range f.lines {
		for _, u := range line.uses {
			if u.use.Analyzed == nil {
				continue
			}
			m, isInFunction := u.use.Analyzed.Enclosing()
			if !isInFunction {
				continue
			}
			i, isKnown := indexes[m.Location()]
			if !isKnown {
				i = len(nodes)
				indexes[m.Location()] = i
				m.Repos = f.repos
				m.Resolved = u.Resolved
				m.Reason = u.Reason
				nodes = append(nodes, callNode{match: m, via: via})
			}
			if u.Resolved {
				nodes[i].match.Resolved = true
			}
			site := api.Site{FilePath: api.NewFilePath(f.key.Path), Line: line.number, Column: u.use.Column}
			nodes[i].sites = append(nodes[i].sites, site)
		}
	}
	return nodes
}
