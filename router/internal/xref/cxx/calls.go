package cxx

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// maxBodyNames bounds the names on the lines of a function whose callees are listed.
const maxBodyNames = 200_000

// A Callee is a function that another calls by name.
type Callee struct {
	// Match is its definition if the caller's translation unit has that, and else its declaration.
	solve.Match
	Sites []solve.Location
}

// IsFunction says whether a match is a C or C++ function.
func IsFunction(m *solve.Match) bool {
	return m.File.Syntax == symbol.CFamily && (m.Kind == symbol.Function || m.Kind == symbol.Method)
}

// Callees returns what a function's definition calls, in the order of the first calls.
// Its member initializers and its lambdas are part of it.
func (r *Resolver) Callees(ctx context.Context, definition *solve.Match) (callees []Callee, _ error) {
	isTooLong := false
	namesInBody := func(source *sema.Source) (offsets []int32) {
		start, _ := source.Line(definition.FirstLine)
		_, end := source.Line(definition.LastLine)
		for offset := range source.EachName(start, end) {
			if isTooLong = len(offsets) == maxBodyNames; isTooLong {
				return nil
			}
			offsets = append(offsets, offset)
		}
		return offsets
	}
	analyses, err := r.analyze(ctx, &task{file: definition.File, repos: definition.Repos, offsets: namesInBody})
	if isTooLong {
		return nil, api.Errorf(api.OverLimit, "the lines of %s in %s have over the limit of %d names; search their text",
			definition.Entity.Name, definition.File.Path, maxBodyNames)
	}
	for _, a := range analyses {
		callees = append(callees, a.callees(definition)...)
	}
	return callees, err
}

func (a *analysis) callees(caller *solve.Match) (callees []Callee) {
	indexes := map[*sema.Entity]int{}
	byName := map[string][]int{}
	for i := range a.uses {
		use := &a.uses[i]
		if use.Access != sema.Call || len(use.Entities) == 0 || !use.IsWritten || !a.isWithin(use, caller) {
			continue
		}
		e := use.Entities[0]
		m, isInRepo := a.matchAt(e, &e.Sites[0], use.Confidence)
		if !isInRepo || !IsFunction(&m) {
			continue
		}
		at, isListed := indexes[e]
		if !isListed {
			// Another arm of an #if is another translation unit, with entities of its own.
			if same := slices.IndexFunc(byName[e.Name], func(i int) bool { return callees[i].Exact.Is(e) }); same >= 0 {
				at = byName[e.Name][same]
			} else {
				at = len(callees)
				byName[e.Name] = append(byName[e.Name], at)
				callees = append(callees, Callee{Match: m})
			}
			indexes[e] = at
		}
		if m.Resolved {
			callees[at].Match = m
		}
		// The uses are in order, so a repeat follows the site itself.
		sites := callees[at].Sites
		if site := caller.File.At(a.source.Position(use.Offset)); len(sites) == 0 || sites[len(sites)-1] != site {
			callees[at].Sites = append(callees[at].Sites, site)
		}
	}
	return callees
}

// isWithin leaves out the other functions on the caller's lines: its neighbours, and those of its local classes.
func (a *analysis) isWithin(use *sema.Use, caller *solve.Match) bool {
	return use.Enclosing != nil && slices.ContainsFunc(use.Enclosing.Sites, func(site sema.Site) bool {
		line, column := site.File.Position(site.Offset)
		return site.File.Path == caller.File.Path && line == caller.Line && column == caller.Column
	})
}

// Complete returns all the declarations of the one entity that a match declares.
func (r *Resolver) Complete(ctx context.Context, m *solve.Match) (matches []solve.Match, _ error) {
	results, err := r.analyzeSites(ctx, []site{siteOf(m.Def, m.Repos)}, task{})
	for _, a := range slices.Concat(results...) {
		for use := range a.declared {
			if !standsFor(m, use.Entities[0]) {
				continue
			}
			found, err := r.withDefinitions(ctx, a, use.Entities[0], use.Confidence)
			if err != nil {
				return nil, err
			}
			matches = append(matches, found...)
			break
		}
	}
	return matches, err
}
