package xref

// This file links TableGen records with the C++ that is generated from them.

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	td "github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen"
)

// A cxxName is a C++ name that may be generated from a record.
type cxxName struct {
	name, scope string
	// file is the path of the generated file, or "" if the repo does not have it.
	file string
	// isTyped says that a user wrote the name, so its qualifier need not be a scope of C++ at all.
	isTyped bool
}

func cxxNameOf(name string, m solve.Match) cxxName {
	scope, _ := symbol.Split(m.Entity.Name)
	return cxxName{name: name, scope: scope, file: m.File.Path}
}

// An evidence is a reason to think that a C++ name comes from a record. Higher is stronger.
type evidence int

const (
	noEvidence evidence = iota
	sharedRecord
	sameTarget
	sameNamespace
)

func (n cxxName) evidenceFor(record tablegen.Referent) evidence {
	scopes := strings.Split(n.scope, "::")
	target := profile.TargetOf(record.File.Path)
	hasNamespace := record.Namespace != ""
	switch {
	case hasNamespace && slices.Contains(scopes, record.Namespace), profile.IsRecordScope(n.scope):
		return sameNamespace
	case slices.Contains(scopes, target), profile.IsGeneratedFor(n.file, target):
		return sameTarget
	case (!hasNamespace || n.file != "") && td.VisibilityOf(record.File.Path, n.file, nil).IsVisible():
		// A target's enums start with the records that all targets share.
		// Records with no namespace are shared too.
		return sharedRecord
	case !hasNamespace && profile.IsGlobalRecord(n.name):
		return sharedRecord
	}
	return noEvidence
}

// sourceRecords returns the records that a C++ name is most likely generated from.
func (r *Resolver) sourceRecords(v *solve.View, n cxxName) []tablegen.Referent {
	for _, recordName := range profile.RecordNames(n.name, n.scope) {
		var best []tablegen.Referent
		strongest := sharedRecord
		for _, record := range r.tablegen.Records(v, recordName) {
			switch e := n.evidenceFor(record); {
			case e == sharedRecord && n.isTyped && !profile.IsGlobalRecord(n.name) && !isScopeBeside(v, n.scope, record):
			case e > strongest:
				strongest = e
				best = []tablegen.Referent{record}
			case e == strongest:
				best = append(best, record)
			}
		}
		if strongest == sharedRecord || tablegen.SpansFiles(best) {
			for i := range best {
				best[i].Resolved = false
			}
		}
		if len(best) > 0 {
			return best
		}
	}
	return nil
}

// preferVisible keeps the records nearest to the file that uses them, if any is visible from it.
// Each tool has its own OPT_help, for example.
func preferVisible(records []tablegen.Referent, usedIn string) []tablegen.Referent {
	visibility := func(r tablegen.Referent) td.Visibility { return td.VisibilityOf(r.File.Path, usedIn, nil) }
	best := td.Unrelated
	for _, record := range records {
		best = max(best, visibility(record))
	}
	if usedIn == "" || !best.IsVisible() {
		return records
	}
	return slices.DeleteFunc(records, func(r tablegen.Referent) bool { return visibility(r) < best })
}

// AddSourceRecords adds the records that a target's generated C++ comes from, after its other matches.
// In a repo without the generated file, it finds them by the qualifier, or by a prefix or suffix such as OPT_.
// It puts first what any other name stands for that nothing defines, such as an operation's class.
func (r *Resolver) AddSourceRecords(ctx context.Context, t *Target) error {
	if len(t.sources) > 0 {
		return nil
	}
	defer t.finish()
	isDecorated := len(profile.RecordNames(t.Name, "")) > 1
	if t.Qualifier != "" || isDecorated {
		err := t.add(ctx, t.Unresolved(), func(v *solve.View) []solve.Match {
			name := cxxName{name: t.Name, scope: t.Qualifier, isTyped: t.usedIn == "" && t.Qualifier != ""}
			records := r.sourceRecords(v, name)
			return tablegen.Matches(v, preferVisible(records, t.usedIn), 0)
		})
		if err != nil {
			return err
		}
	}
	if err := r.addRecordsOfGenerated(ctx, t); err != nil {
		return err
	}
	return t.addAmbiguous(ctx, func(profile.Notation) bool { return true })
}

// LinkRecords widens a target for finding references, so that it holds a record with its generated enumerator,
// and all the spellings of either.
func (r *Resolver) LinkRecords(ctx context.Context, t *Target) error {
	defer t.finish()
	if err := t.linkSpellings(ctx); err != nil || len(t.sources) > 0 && t.ownRepos().IsEmpty() {
		return err
	}
	isRecord := func(m solve.Match) bool { return m.Kind == symbol.Record && m.Scope == "" }
	if t.NameOnly || !slices.ContainsFunc(t.Matches, isRecord) {
		return r.addRecordsOfGenerated(ctx, t)
	}
	if err := r.addRecordNamespaces(ctx, t); err != nil {
		return err
	}
	return r.addEnumeratorsOfRecords(ctx, t)
}

func isGeneratedFromRecord(m solve.Match) bool {
	if m.File.Syntax != symbol.CFamily || !m.File.Generated {
		return false
	}
	return m.Kind == symbol.Enumerator || m.Kind == symbol.Variable && profile.IsRecordVariable(m.Name)
}

func (r *Resolver) addRecordsOfGenerated(ctx context.Context, t *Target) error {
	rank := t.nextRank()
	for _, generated := range slices.Clone(t.Matches) {
		if !isGeneratedFromRecord(generated) {
			continue
		}
		err := t.add(ctx, generated.Repos, func(v *solve.View) []solve.Match {
			matches := tablegen.Matches(v, r.sourceRecords(v, cxxNameOf(t.Name, generated)), rank)
			for i := range matches {
				matches[i].Resolved = matches[i].Resolved && generated.Resolved
			}
			return matches
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Resolver) addEnumeratorsOfRecords(ctx context.Context, t *Target) error {
	rank := t.nextRank()
	return t.add(ctx, t.Repos, func(v *solve.View) (matches []solve.Match) {
		for _, d := range v.Lookup(wire.Lookup{Name: t.Name}) {
			if !d.File.Generated || d.Kind != symbol.Enumerator || !v.Within(d.File.Repos) {
				continue
			}
			m, exists := r.match(v, d)
			own := t.ownRecords(v, r.sourceRecords(v, cxxNameOf(t.Name, m)))
			if exists && len(own) > 0 {
				m.Resolved = own[0].Resolved
				m.Rank = rank
				matches = append(matches, m)
			}
		}
		return matches
	})
}

// ownRecords returns the records that are among the target's matches.
func (t *Target) ownRecords(v *solve.View, records []tablegen.Referent) []tablegen.Referent {
	var own []tablegen.Referent
	for _, record := range records {
		if t.HasEntity(v, record.Entity(v)) {
			own = append(own, record)
		}
	}
	return own
}

// A recordNamespace is the C++ namespace of a record in a set of repos. The name is empty if it is not known.
type recordNamespace struct {
	name  string
	repos *roaring.Bitmap
}

// addRecordNamespaces notes how C++ qualifies the target's record, for repos without the generated enumerator.
func (r *Resolver) addRecordNamespaces(ctx context.Context, t *Target) error {
	outcomes, err := solve.One(ctx, r.Index, t.Repos, func(v *solve.View) []tablegen.Referent {
		return t.ownRecords(v, r.tablegen.Records(v, t.Name))
	})
	for _, outcome := range outcomes {
		if records := outcome.Results[0]; len(records) > 0 {
			t.recordNamespaces = append(t.recordNamespaces, recordNamespace{records[0].Namespace, outcome.Repos})
		}
	}
	return err
}

// cxxQualifier returns the qualifier, if any, that an undeclared name in C++ needs in order to refer to the target.
func (t *Target) cxxQualifier(v *solve.View) (qualifier string, isRecord bool) {
	for _, namespace := range t.recordNamespaces {
		if v.Within(namespace.repos) {
			return namespace.name, true
		}
	}
	return t.Qualifier, false
}

// visibleInCodeBlock reports whether an unqualified name in the C++ of a TableGen file may refer to the target.
// Such code is pasted into some class of the file's own LLVM target, so it may use any member declared nearby.
func (t *Target) visibleInCodeBlock(v *solve.View, file *solve.File) bool {
	return slices.ContainsFunc(t.Matches, func(m solve.Match) bool {
		if m.File.Syntax != symbol.CFamily || m.Entity.Path != "" || m.Kind == symbol.Enumerator || m.File.Test {
			return false
		}
		return td.VisibilityOf(m.File.Path, file.Path, nil).IsVisible() && v.Within(m.Repos)
	})
}
