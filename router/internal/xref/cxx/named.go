package cxx

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// SplitName separates what a user may paste with a name. It drops template arguments, and returns the parameter list.
func SplitName(text string) (name, parameters string) {
	var bare strings.Builder
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case depth == 0 && isOperatorAt(text, i):
			end := i + len("operator()")
			if !strings.HasPrefix(text[i:], "operator()") {
				end = i + strings.IndexByte(text[i:]+"(", '(')
			}
			return bare.String() + strings.TrimSpace(text[i:end]), strings.TrimSpace(text[end:])
		case c == '(' && depth == 0:
			return strings.TrimSpace(bare.String()), text[i:]
		case c == '<':
			depth++
		case c == '>' && depth > 0:
			depth--
		case depth == 0:
			bare.WriteByte(c)
		}
	}
	return bare.String(), ""
}

func isOperatorAt(text string, i int) bool {
	rest, found := strings.CutPrefix(text[i:], "operator")
	return found && (i == 0 || text[i-1] == ':') && rest != "" && strings.ContainsAny(rest[:1], " ()[]<>=+-*/%&|^!~,\"")
}

// Named returns the symbols with a name whose scope ends in a qualifier, which may be empty.
func (r *Resolver) Named(ctx context.Context, name, qualifier string, repos *roaring.Bitmap) ([]solve.Match, error) {
	found, err := r.index.Lookup(ctx, wire.Lookup{Name: name})
	if err != nil {
		return nil, err
	}
	plain, floating := namedCandidates(found[0], qualifier, repos)
	matches, err := r.index.MatchEach(ctx, plain, repos, func(v *solve.View, d solve.Def) (solve.Match, bool) {
		m, exists := r.Match(v, d)
		return m, exists && hasQualifier(&m, qualifier)
	})
	if err != nil {
		return nil, err
	}
	// What a macro makes takes a translation unit to find, so it is sought only where it may add something.
	wanted := repos
	if qualifier != "" {
		wanted = roaring.AndNot(repos, reposOf(matches))
		members, err := r.membersNamed(ctx, name, qualifier, wanted)
		if err != nil {
			return nil, err
		}
		matches = append(matches, members...)
		wanted.AndNot(reposOf(members))
	}
	made, err := r.madeByMacros(ctx, name, floating, wanted)
	made = slices.DeleteFunc(made, func(m solve.Match) bool { return !hasQualifier(&m, qualifier) })
	return append(matches, made...), err
}

// namedCandidates picks the symbols that may have a qualifier. The floating ones take a translation unit to place.
func namedCandidates(named []solve.Def, qualifier string, repos *roaring.Bitmap) (plain, floating []solve.Def) {
	_, owner := symbol.Split(qualifier)
	for _, d := range named {
		_, own := symbol.Split(d.Scope)
		isInOwner := qualifier == "" || own == owner
		switch {
		case d.File.Syntax != symbol.CFamily || d.Flags&symbol.Imported != 0 || !d.File.Repos.Intersects(repos):
		case floats(d) || d.Flags&symbol.Hint != 0 && isInOwner:
			floating = append(floating, d)
		case isInOwner || d.Kind == symbol.Enumerator && d.Type == owner || d.Qualifier != "" && owner == "":
			plain = append(plain, d)
		}
	}
	return plain, floating
}

func hasQualifier(m *solve.Match, qualifier string) bool {
	scope, _ := symbol.Split(m.Entity.Name)
	// An enumerator's Type is its enum, which the scope leaves out.
	return symbol.EndsWith(scope, qualifier) ||
		m.Kind == symbol.Enumerator && qualifier != "::" && symbol.EndsWith(symbol.Join(scope, m.Type), qualifier)
}

// floats says whether a symbol is in whichever scope its file is included in.
func floats(d solve.Def) bool {
	isGlobal := d.Namespace == "" && d.Qualifier == "" && d.Kind != symbol.Macro && d.Kind != symbol.Namespace
	return isGlobal && symbol.IsFragment(d.File.Path) || d.Flags&symbol.Fragment != 0
}

// maxMacroSites bounds the places, for each repo, that are expanded to find a name.
const maxMacroSites = 6

// madeByMacros expands the places where outlines hint that a macro or an include declares a name.
// It also tries the names that a prefix is pasted to.
func (r *Resolver) madeByMacros(
	ctx context.Context, name string, hints []solve.Def, repos *roaring.Bitmap,
) (matches []solve.Match, _ error) {
	pasted, err := r.pastedHints(ctx, name, repos)
	if err != nil {
		return nil, err
	}
	hints = slices.Concat(hints, pasted)
	slices.SortStableFunc(hints, func(a, b solve.Def) int { return hintPenalty(a) - hintPenalty(b) })
	var sites []site
	var defs []solve.Def
	quota := newQuota(repos, maxMacroSites)
	for _, d := range hints {
		isHint := d.Flags&symbol.Hint != 0
		if t := siteOf(d, quota.take(d.File.Repos)); !t.repos.IsEmpty() && (!isHint || !d.File.Test) {
			sites = append(sites, t)
			defs = append(defs, d)
			if isHint {
				continue
			}
			matches = append(matches, asWritten(d, roaring.AndNot(roaring.And(d.File.Repos, repos), t.repos))...)
		} else if !isHint {
			matches = append(matches, asWritten(d, roaring.And(d.File.Repos, repos))...)
		}
	}
	results, err := r.analyzeSites(ctx, sites, task{allContexts: true})
	for i, analyses := range results {
		for _, a := range analyses {
			found := a.declarationsNamed(name)
			if len(found) == 0 && defs[i].Flags&symbol.Hint == 0 {
				found = asWritten(defs[i], a.repos)
			}
			matches = append(matches, found...)
		}
	}
	return matches, err
}

func hintPenalty(d solve.Def) int {
	switch {
	case d.File.Test:
		return 2
	case d.Kind == symbol.Other && !floats(d):
		return 1
	}
	return 0
}

// asWritten returns a symbol with the scope that its own file gives it.
func asWritten(d solve.Def, repos *roaring.Bitmap) []solve.Match {
	if repos.IsEmpty() {
		return nil
	}
	entity := solve.Entity{Name: d.QualifiedName(), Syntax: symbol.CFamily, Category: solve.CategoryOf(d.Kind)}
	return []solve.Match{{Def: d, Entity: entity, Kind: d.Kind, Role: d.Role, Repos: repos, Resolved: true}}
}

// declarationsNamed returns what the analysed place declares under a name, outside any function.
func (a *analysis) declarationsNamed(name string) (matches []solve.Match) {
	for use := range a.declared {
		e := use.Entities[0]
		isRepeat := slices.ContainsFunc(matches, func(m solve.Match) bool { return m.Entity.Name == e.Name })
		at := slices.IndexFunc(e.Sites, func(s sema.Site) bool {
			return s.Offset == use.Offset && s.File.Path == a.source.Path
		})
		if use.Name != name || e.IsLocal || isRepeat || at < 0 {
			continue
		}
		if m, isInRepo := a.matchAt(e, &e.Sites[at], use.Confidence); isInRepo {
			matches = append(matches, byName(m))
		}
	}
	return matches
}

// byName makes a match stand for all the overloads of its name.
func byName(m solve.Match) solve.Match {
	m.Exact = nil
	m.Entity.Overload = ""
	return m
}

// A quota lets each repo be taken a few times.
type quota struct{ left []*roaring.Bitmap }

func newQuota(repos *roaring.Bitmap, times int) *quota {
	q := &quota{}
	for range times {
		q.left = append(q.left, repos.Clone())
	}
	return q
}

// take returns those of some repos that have a turn left, and uses it up.
func (q *quota) take(repos *roaring.Bitmap) *roaring.Bitmap {
	taken := roaring.New()
	for _, left := range q.left {
		now := roaring.AndNot(roaring.And(left, repos), taken)
		left.AndNot(now)
		taken.Or(now)
	}
	return taken
}

// maxPrefixBytes bounds the ways to cut a name, as each takes a lookup.
const maxPrefixBytes = 24

// pastedHints returns the arguments of lists that some macro's prefix makes into a name.
func (r *Resolver) pastedHints(ctx context.Context, name string, repos *roaring.Bitmap) (hints []solve.Def, _ error) {
	if repos.IsEmpty() {
		return nil, nil
	}
	var prefixes []wire.Lookup
	for cut := 1; cut < min(len(name), maxPrefixBytes+1); cut++ {
		prefixes = append(prefixes, wire.Lookup{Name: symbol.PrefixOf(name[:cut])})
	}
	pasters, err := r.index.Lookup(ctx, prefixes...)
	for i := len(pasters) - 1; i >= 0 && err == nil; i-- {
		if len(pasters[i]) == 0 {
			continue
		}
		var arguments [][]solve.Def
		if arguments, err = r.index.Lookup(ctx, wire.Lookup{Name: name[i+1:]}); err != nil {
			break
		}
		for _, d := range arguments[0] {
			isItsList := func(paster solve.Def) bool {
				return paster.File.Path == d.File.Path || paster.Type != "" && strings.HasSuffix(d.File.Path, paster.Type)
			}
			if d.Flags&symbol.Hint != 0 && d.File.Repos.Intersects(repos) && slices.ContainsFunc(pasters[i], isItsList) {
				hints = append(hints, d)
			}
		}
	}
	return hints, err
}

// maxOwners bounds the classes of one name, for each repo, whose members are looked up.
const maxOwners = 4

// membersNamed looks a name up in the classes and enums that a qualifier names. That finds inherited members too.
func (r *Resolver) membersNamed(
	ctx context.Context, name, qualifier string, repos *roaring.Bitmap,
) (matches []solve.Match, _ error) {
	outer, owner := symbol.Split(qualifier)
	if repos.IsEmpty() || owner == "" {
		return nil, nil
	}
	found, err := r.index.Lookup(ctx, wire.Lookup{Name: owner, Kind: wire.LookupTypes})
	if err != nil {
		return nil, err
	}
	var sites []site
	quota := newQuota(repos, maxOwners)
	for _, d := range found[0] {
		if d.File.Syntax == symbol.CFamily && d.Role == symbol.Definition && !d.File.Test && symbol.EndsWith(d.Scope, outer) {
			sites = append(sites, siteOf(d, quota.take(d.File.Repos)))
		}
	}
	results, err := r.analyzeSites(ctx, sites, task{query: sema.Query{Member: name}})
	for _, a := range slices.Concat(results...) {
		for use := range a.declared {
			for _, e := range use.Members {
				complete, err := r.withDefinitions(ctx, a, e, use.Confidence)
				if err != nil {
					return nil, err
				}
				for _, m := range complete {
					matches = append(matches, byName(m))
				}
			}
		}
	}
	return matches, err
}

// Overload narrows the matches of a name to the function with a list of parameters, such as "(const Twine &) const".
// Without const it means the function that is not const, if there is one.
func (r *Resolver) Overload(
	ctx context.Context, matches []solve.Match, parameters string,
) (narrowed []solve.Match, ok bool, _ error) {
	wanted, ok := parser.ParseParameters(parameters)
	if !ok {
		return nil, false, nil
	}
	var sites []site
	for i := range matches {
		if m := &matches[i]; m.File.Syntax == symbol.CFamily && (m.Kind == symbol.Function || m.Kind == symbol.Method) {
			sites = append(sites, siteOf(m.Def, m.Repos))
		}
	}
	results, err := r.analyzeSites(ctx, sites, task{})
	var constTwins []solve.Match
	for _, a := range slices.Concat(results...) {
		for use := range a.declared {
			found := a.matches(use.Entities[0], use.Confidence)
			switch declared, fits := parametersFit(found, wanted); {
			case use.Name != matches[0].Name || !fits:
			case declared.IsConst == wanted.IsConst:
				narrowed = append(narrowed, found...)
			case declared.IsConst:
				constTwins = append(constTwins, found...)
			}
		}
	}
	have := reposOf(narrowed)
	for _, m := range constTwins {
		if m.Repos = roaring.AndNot(m.Repos, have); !m.Repos.IsEmpty() {
			narrowed = append(narrowed, m)
		}
	}
	return narrowed, true, err
}

// parametersFit says whether any declaration of a function writes its parameters' types as they are wanted.
func parametersFit(declarations []solve.Match, wanted parser.ParameterList) (parser.ParameterList, bool) {
	for i := range declarations {
		m := &declarations[i]
		for rest := m.Signature; strings.Contains(rest, m.Name); {
			_, rest, _ = strings.Cut(rest, m.Name)
			if declared, ok := parser.ParseParameters(rest); ok && declared.Types == wanted.Types {
				return declared, true
			}
		}
	}
	return parser.ParameterList{}, false
}
