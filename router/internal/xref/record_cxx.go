package xref

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen"
)

// The line between TableGen's records and the C++ that is generated from them.

// recordNamesOf returns the names that TableGen's back ends make into a C++ name, the name itself first.
func recordNamesOf(name, scope string) []string {
	names := []string{name}
	if slices.Contains(strings.Split(scope, "::"), "Intrinsic") {
		return []string{"int_" + name}
	}
	for _, suffix := range []string{"RegClassID", "RegClass"} {
		if class, found := strings.CutSuffix(name, suffix); found && class != "" {
			names = append(names, class)
		}
	}
	if option, found := strings.CutPrefix(name, "OPT_"); found && option != "" {
		names = append(names, option)
	}
	return names
}

// recordsWithNamespaces returns the records of a name, spelled out or pasted, each with its namespace.
func (v *View) recordsWithNamespaces(name string) []meaning {
	return v.remember(recordQuestion{name: name, wants: symbol.Namespace}, func() []meaning {
		starts := v.hintsOf(name, tablegen.KeysFor(name))
		for _, m := range v.spelled(name, symbol.Record) {
			starts = append(starts, m.Def)
		}
		starts = slices.DeleteFunc(starts, func(d Def) bool { return d.Kind != symbol.Record || d.File.Test })
		slices.SortStableFunc(starts, compareDefs)
		return v.expandAll(name, starts, true)
	})
}

// recordsBehind returns the records that a C++ name in a scope may be generated from. file has the name, if that is known.
func (v *View) recordsBehind(name, scope, file string) []meaning {
	scopes := strings.Split(scope, "::")
	fit := func(m meaning) int {
		folder := path.Base(path.Dir(m.File.Path))
		switch {
		case m.namespace != "" && slices.Contains(scopes, m.namespace), slices.Contains(scopes, "Intrinsic"):
			return 3
		case slices.Contains(scopes, folder) || strings.HasPrefix(path.Base(file), folder+"Gen"):
			return 2
		// A target's enums start with what all targets share. Records with no namespace, such as diagnostics, are shared too.
		case (m.namespace == "" || file != "") && tablegen.NearnessOf(m.File.Path, file, nil).IsVisible():
			return 1
		case m.namespace == "" && strings.HasPrefix(name, "OPT_"):
			return 1
		}
		return 0
	}
	for _, recordName := range recordNamesOf(name, scope) {
		var best []meaning
		bestFit := 1
		for _, m := range v.recordsWithNamespaces(recordName) {
			if fit(m) > bestFit {
				best, bestFit = nil, fit(m)
			}
			if fit(m) == bestFit {
				m.sure = m.sure && bestFit > 1
				best = append(best, m)
			}
		}
		isTie := slices.ContainsFunc(best, func(m meaning) bool { return m.File.Path != best[0].File.Path })
		for i := range best {
			best[i].sure = best[i].sure && !isTie
		}
		if len(best) > 0 {
			return best
		}
	}
	return nil
}

// preferVisible keeps the records nearest to the file that uses them, if it sees any. Each tool has its own OPT_help.
func preferVisible(records []meaning, user string) []meaning {
	grade := func(m meaning) tablegen.Nearness { return tablegen.NearnessOf(m.File.Path, user, nil) }
	best := tablegen.Unrelated
	for _, m := range records {
		best = max(best, grade(m))
	}
	if user == "" || !best.IsVisible() {
		return records
	}
	return slices.DeleteFunc(records, func(m meaning) bool { return grade(m) < best })
}

func (m *Match) isGeneratedName() bool {
	return m.File.Syntax == symbol.CFamily && m.File.Generated &&
		(m.Kind == symbol.Enumerator || m.Kind == symbol.Variable && strings.HasSuffix(m.Name, "RegClass"))
}

func (t *Target) nextRank() (next int) {
	for i := range t.Matches {
		next = max(next, t.Matches[i].Rank+1)
	}
	return next
}

// LeadToRecords adds, after a target's generated enumerators, the records that they come from.
// In a repo that lacks the generated file, the qualifier alone leads to them, or a prefix or suffix such as OPT_.
func (x *Index) LeadToRecords(ctx context.Context, t *Target) error {
	defer t.Finish()
	if t.Qualifier != "" || len(recordNamesOf(t.Name, "")) > 1 {
		err := x.addFound(ctx, t, t.Unresolved(), func(v *View) []Match {
			return v.matchesOf(preferVisible(v.recordsBehind(t.Name, t.Qualifier, ""), t.usedIn), 0)
		})
		if err != nil {
			return err
		}
	}
	return x.addGenerators(ctx, t)
}

// JoinRecords widens a target for references: a record and its generated enumerator are then one subject.
func (x *Index) JoinRecords(ctx context.Context, t *Target) error {
	defer t.Finish()
	if !t.Everything && slices.ContainsFunc(t.Matches, func(m Match) bool { return m.Kind == symbol.Record && m.Scope == "" }) {
		return x.addGenerated(ctx, t)
	}
	return x.addGenerators(ctx, t)
}

func (x *Index) addGenerators(ctx context.Context, t *Target) error {
	after := t.nextRank()
	for _, generated := range slices.Clone(t.Matches) {
		if !generated.isGeneratedName() {
			continue
		}
		err := x.addFound(ctx, t, generated.Repos, func(v *View) []Match {
			scope, _ := symbol.Split(generated.Entity.Name)
			matches := v.matchesOf(v.recordsBehind(t.Name, scope, generated.File.Path), after)
			for i := range matches {
				matches[i].Sure = matches[i].Sure && generated.Sure
			}
			return matches
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A recordNamespace is what C++ qualifies a record's name with in some repos. It is empty if that is not known.
type recordNamespace struct {
	name  string
	repos *roaring.Bitmap
}

// qualifierIn returns what a use in C++ that resolves to nothing must be qualified with, if anything.
func (t *Target) qualifierIn(v *View) (qualifier string, isRecord bool) {
	for _, namespace := range t.recordNamespaces {
		if v.Within(namespace.repos) {
			return namespace.name, true
		}
	}
	return t.Qualifier, false
}

// mayBeInCodeBlock says whether a bare word in the C++ of a TableGen file may name the target.
// Such code is pasted into some class of the file's own target, so it may use any member that is near.
func (t *Target) mayBeInCodeBlock(v *View, file *File) bool {
	return slices.ContainsFunc(t.Matches, func(m Match) bool {
		return m.File.Syntax == symbol.CFamily && m.Entity.Path == "" && m.Kind != symbol.Enumerator && !m.File.Test &&
			tablegen.NearnessOf(m.File.Path, file.Path, nil).IsVisible() && v.Within(m.Repos)
	})
}

// addGenerated adds the enumerators of a target's record, and its namespace for the repos that have none.
func (x *Index) addGenerated(ctx context.Context, t *Target) error {
	isOurs := func(v *View, m meaning) bool { return t.has(v, v.identify(m.Def).Entity) }
	outcomes, err := Solve(ctx, x, []Job[[]meaning]{{Repos: t.Repos, Steps: 1, Run: func(v *View, _ int) []meaning {
		return slices.DeleteFunc(slices.Clone(v.recordsWithNamespaces(t.Name)), func(m meaning) bool { return !isOurs(v, m) })
	}}})
	if err != nil {
		return err
	}
	for _, outcome := range outcomes[0] {
		if records := outcome.Results[0]; len(records) > 0 {
			t.recordNamespaces = append(t.recordNamespaces, recordNamespace{records[0].namespace, outcome.Repos})
		}
	}
	after := t.nextRank()
	return x.addFound(ctx, t, t.Repos, func(v *View) (matches []Match) {
		for _, d := range v.named(t.Name).defs {
			if !d.File.Generated || d.Kind != symbol.Enumerator || !v.Within(d.File.Repos) {
				continue
			}
			m, exists := v.Matched(d)
			scope, _ := symbol.Split(m.Entity.Name)
			records := v.recordsBehind(t.Name, scope, d.File.Path)
			if at := slices.IndexFunc(records, func(record meaning) bool { return isOurs(v, record) }); exists && at >= 0 {
				m.Sure, m.Rank = records[at].sure, after
				matches = append(matches, m)
			}
		}
		return matches
	})
}
