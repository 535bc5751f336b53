// Package cxx resolves C and C++ names by heuristics, from outlines and the shards' descriptions of uses.
//
// Only package xref imports it, and all that the two exchange is the plain data of package solve.
package cxx

import (
	"context"
	"path"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Resolver serves one request. It is not safe for concurrent use.
type Resolver struct {
	index    *solve.Index
	views    map[*solve.View]*view
	outlines map[*outline.Reader]*fileOutline
}

// NewResolver returns a resolver that reads from an index.
func NewResolver(index *solve.Index) *Resolver {
	return &Resolver{index: index, views: map[*solve.View]*view{}, outlines: map[*outline.Reader]*fileOutline{}}
}

// Match works out the entity, kind and role of a symbol. It returns false for a hint that declares nothing.
func (x *Resolver) Match(v *solve.View, d solve.Def) (solve.Match, bool) { return x.view(v).matched(d) }

// Candidates returns the symbols with a name in all languages, and the hints that macros may paste into that name.
func (x *Resolver) Candidates(ctx context.Context, name string, repos *roaring.Bitmap) ([]solve.Def, error) {
	return x.defsNamed(ctx, name, "", repos)
}

// A view adds the resolver's memos to a solve.View.
type view struct {
	*solve.View
	resolver *Resolver

	contexts   map[contextKey]*scope
	identities map[solve.Def]*identity
	overridden map[solve.Location][]link
	anchors    map[*table]map[string][]solve.Def
	// active are the definitions that are being followed, so that a cycle ends. effort counts them all.
	active  []*symbol.Symbol
	effort  int
	attempt int
}

func (x *Resolver) view(base *solve.View) *view {
	v := x.views[base]
	if v == nil {
		v = &view{
			View: base, resolver: x,
			contexts: map[contextKey]*scope{}, identities: map[solve.Def]*identity{},
			overridden: map[solve.Location][]link{}, anchors: map[*table]map[string][]solve.Def{},
		}
		x.views[base] = v
	}
	if v.attempt != base.Attempt() {
		v.attempt = base.Attempt()
		v.active = v.active[:0]
		v.effort = 0
	}
	return v
}

// solveOne is solve.One for a rule of this package.
func solveOne[Result any](
	ctx context.Context, x *Resolver, repos *roaring.Bitmap, rule func(*view) Result,
) ([]solve.Outcome[Result], error) {
	return solve.One(ctx, x.index, repos, func(v *solve.View) Result { return rule(x.view(v)) })
}

func (x *Resolver) matchEach(
	ctx context.Context, defs []solve.Def, repos *roaring.Bitmap, rule func(*view, solve.Def) (solve.Match, bool),
) ([]solve.Match, error) {
	return x.index.MatchEach(ctx, defs, repos, func(v *solve.View, d solve.Def) (solve.Match, bool) {
		return rule(x.view(v), d)
	})
}

func (x *Resolver) relation(links func(*view, solve.Def) []link) solve.Relation {
	return solve.Relation{Match: x.Match, Above: func(v *solve.View, d solve.Def) (above []solve.Link) {
		for _, l := range links(x.view(v), d) {
			above = append(above, solve.Link{Def: l.Def, Resolved: l.sure})
		}
		return above
	}}
}

func (v *view) matched(d solve.Def) (solve.Match, bool) {
	id := v.identify(d)
	m := solve.Match{Def: d, Entity: id.Entity, Kind: id.kind, Role: id.role, Repos: v.Repos(), Resolved: true}
	return m, len(id.scopes) > 0
}

// A table indexes the answer to a lookup. It is never changed once made.
type table struct {
	defs []solve.Def
	// byScope has the C symbols whose scope is settled, and unsettled has those with a qualifier, by its last component.
	byScope, unsettled map[string][]solve.Def
	// fragments are the C symbols whose scope may be decided by the file that includes theirs.
	fragments, macros []solve.Def
}

func newTable(defs []solve.Def) *table {
	t := &table{defs: defs}
	if len(defs) == 0 {
		return t
	}
	t.byScope = map[string][]solve.Def{}
	t.unsettled = map[string][]solve.Def{}
	for _, d := range defs {
		switch {
		case d.File.Syntax != symbol.CFamily:
		case d.Kind == symbol.Macro:
			t.macros = append(t.macros, d)
		case d.Qualifier != "":
			_, owner := symbol.Split(d.Qualifier)
			t.unsettled[owner] = append(t.unsettled[owner], d)
		case floats(d):
			t.fragments = append(t.fragments, d)
		default:
			t.byScope[d.Scope] = append(t.byScope[d.Scope], d)
		}
	}
	return t
}

func (v *view) table(lookup wire.Lookup) *table { return solve.Derive(v.SymbolSet(lookup), newTable) }

func namedLookup(name string) wire.Lookup { return wire.Lookup{Name: name} }

func (v *view) named(name string) *table { return v.table(namedLookup(name)) }

// A fileOutline is an outline, with what has been read of it.
type fileOutline struct {
	reader *outline.Reader
	usings []symbol.Using
	// included has the paths that the file includes, by their base names, once they have been needed.
	included map[string][]string
	// includers are the hints of the includes, once hasIncluders.
	includers    []symbol.Symbol
	hasIncluders bool
}

func (v *view) outline(file *solve.File) *fileOutline {
	reader := v.Outline(file)
	o := v.resolver.outlines[reader]
	if o == nil {
		o = &fileOutline{reader: reader, usings: reader.Usings()}
		v.resolver.outlines[reader] = o
	}
	return o
}

func (o *fileOutline) includes() map[string][]string {
	if o.included == nil {
		paths := o.reader.Includes()
		o.included = make(map[string][]string, len(paths))
		for _, include := range paths {
			o.included[path.Base(include)] = append(o.included[path.Base(include)], include)
		}
	}
	return o.included
}

const (
	// deepest and mostEffort bound the definitions that one step follows, in a chain and in all. Real code needs a tenth.
	deepest    = 96
	mostEffort = 20_000
)

// enter says whether a definition may be followed. If so, the caller calls leave.
// A template may be entered a few times over, as in Vector<Vector<int>>.
func (v *view) enter(s *symbol.Symbol) bool {
	const mostRepeats = 3
	repeats := 0
	for _, active := range v.active {
		if active == s {
			repeats++
		}
	}
	if v.effort++; repeats >= mostRepeats || len(v.active) >= deepest || v.effort > mostEffort {
		return false
	}
	v.active = append(v.active, s)
	return true
}

func (v *view) leave() { v.active = v.active[:len(v.active)-1] }
