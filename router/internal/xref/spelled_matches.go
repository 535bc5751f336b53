package xref

import (
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

var itemKinds = map[spelling.Kind]symbol.Kind{
	spelling.Record: symbol.Record, spelling.Argument: symbol.Field, spelling.Variable: symbol.Variable,
	spelling.Registered: symbol.Other,
}

// MatchOf returns a hit as a match. A record has its own name, even if a defm or a paste made it.
func (r *Resolver) MatchOf(v *solve.View, hit *spelling.Hit) solve.Match {
	d := defOf(v, hit)
	m, _ := r.match(v, d)
	if hit.Kind != spelling.Variable {
		m.Entity.Name = hit.Name
	}
	m.Resolved = hit.Doubt == ""
	m.Reason = hit.Doubt
	return m
}

// defOf returns the outline's symbol for a hit, or makes one up if the outline has none.
func defOf(v *solve.View, hit *spelling.Hit) solve.Def {
	if hit.Kind == spelling.Record || hit.Kind == spelling.Variable {
		for _, s := range v.Outline(hit.File).OnLine(hit.Line) {
			// An outline places a quoted name after its quote.
			if s.Flags&symbol.Hint == 0 && (s.Column == hit.Column || s.Column == hit.Column+1) {
				return solve.Def{Symbol: &s, File: hit.File}
			}
		}
	}
	s := &symbol.Symbol{
		Name: hit.Name, Kind: itemKinds[hit.Kind], Role: symbol.Definition,
		Line: hit.Line, Column: hit.Column, FirstLine: hit.Line, LastLine: hit.Line,
	}
	return solve.Def{Symbol: s, File: hit.File}
}

func (r *Resolver) matchesOf(v *solve.View, hit *spelling.Hit) []solve.Match {
	matches := []solve.Match{r.MatchOf(v, hit)}
	if hit.Kind != spelling.Registered || hit.Class == "" {
		return matches
	}
	classes := classesNamed(v, hit.Class, hit.File)
	for _, d := range classes {
		m, _ := r.match(v, d)
		m.Resolved = len(classes) == 1
		matches = append(matches, m)
	}
	return matches
}

// classesNamed returns the definitions of a class that a file may mean: its own, or else those in headers.
func classesNamed(v *solve.View, name string, from *solve.File) []solve.Def {
	var own, shared []solve.Def
	for _, d := range v.Lookup(wire.Lookup{Name: name, Kind: wire.LookupTypes, Syntax: symbol.CFamily}) {
		switch {
		case d.Kind != symbol.Class || d.Role != symbol.Definition:
		case d.File.FileID == from.FileID:
			own = append(own, d)
		case !d.File.Test && (!symbol.IsSource(d.File.Path) || symbol.IsFragment(from.Path)):
			shared = append(shared, d)
		}
	}
	if own != nil {
		return own
	}
	shared = v.FilterByRepos(shared)
	inSource := func(d solve.Def) bool { return symbol.IsSource(d.File.Path) }
	if inHeaders := slices.DeleteFunc(slices.Clone(shared), inSource); len(inHeaders) > 0 {
		return inHeaders
	}
	return shared
}
