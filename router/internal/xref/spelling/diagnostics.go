package spelling

import (
	"cmp"
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/xref/diagnostic"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen/program"
)

// A Diagnostic is a record whose format can print a message.
type Diagnostic struct {
	Hit
	diagnostic.Definition
	Fit diagnostic.Fit
	// CxxName is how the code that emits it names it.
	CxxName string
}

// A diagnosticTable has the diagnostics of one program. Nothing changes it once it is built.
type diagnosticTable struct {
	records       []diagnosticRecord
	substitutions map[string]*diagnostic.Format
	bytes         int
}

type diagnosticRecord struct {
	*Item
	diagnostic.Definition
	cxxName string
}

// formatBytesFactor estimates the size of a parsed format for each byte of its text.
const formatBytesFactor = 4

func newDiagnosticTable(records *eval.Records) *diagnosticTable {
	rule := &profile.Diagnostics
	t := &diagnosticTable{substitutions: map[string]*diagnostic.Format{}}
	for _, r := range records.All() {
		var text string
		switch {
		case r.IsA(rule.SubstitutionClass):
			text = spellOne(rule.Substitution, r)
			t.substitutions[r.Name()] = diagnostic.ParseFormat(text)
		case r.Name() != "" && derivesFromAny(r, rule.Classes):
			text = spellOne(rule.Format, r)
			definition := diagnostic.Definition{
				Format: diagnostic.ParseFormat(text), Severity: severityOf(r), Group: spellOne(rule.Group, r),
			}
			definition.Printed = cmp.Or(rule.DefaultSeverities[spellOne(rule.DefaultSeverity, r)], definition.Severity)
			if definition.Severity != diagnostic.Warning {
				definition.Printed = definition.Severity
			}
			t.records = append(t.records, diagnosticRecord{recordItem(r), definition, spellOne(rule.Spelling, r)})
		}
		t.bytes += entryBytes + formatBytesFactor*len(text)
	}
	return t
}

func severityOf(r *eval.Record) string {
	for _, class := range r.Classes() {
		if severity := profile.Diagnostics.Severities[class]; severity != "" {
			return severity
		}
	}
	return ""
}

// Diagnostics returns those that can print a message, best first.
// In each program it takes the first of the readings that any diagnostic fits.
func (f *Finder) Diagnostics(
	ctx context.Context, readings []diagnostic.Message, repos *roaring.Bitmap,
) ([]Diagnostic, error) {
	rule := &profile.Diagnostics.RecordRule
	programs, err := f.searchPrograms(ctx, rule, anyOf([][]string{rule.Markers}), repos)
	if err != nil {
		return nil, err
	}
	fitting := make([][]Diagnostic, len(programs))
	err = program.InParallel(ctx, len(programs), func(i int) (err error) {
		p := &programs[i]
		t, isCached := f.Cache.diagnostics.Get(p.Key)
		if !isCached {
			if err := p.Run(ctx, func(records *eval.Records) { t = newDiagnosticTable(records) }); err != nil {
				return err
			}
			f.Cache.diagnostics.Add(p.Key, t, t.bytes)
		}
		for j := 0; j < len(readings) && fitting[i] == nil && err == nil; j++ {
			fitting[i], err = t.fitting(ctx, &readings[j], p)
		}
		return err
	})
	found := slices.Concat(fitting...)
	slices.SortStableFunc(found, func(a, b Diagnostic) int { return a.Fit.Compare(b.Fit) })
	return found, err
}

func (t *diagnosticTable) fitting(
	ctx context.Context, message *diagnostic.Message, p *program.Loaded,
) (found []Diagnostic, _ error) {
	substitutions := func(name string) *diagnostic.Format { return t.substitutions[name] }
	for i := range t.records {
		r := &t.records[i]
		if fit, fits := r.Fit(message, substitutions); fits {
			hit := Hit{Item: r.Item, File: p.File(r.Path), Repos: p.Repos, program: p}
			found = append(found, Diagnostic{Hit: hit, Definition: r.Definition, Fit: fit, CxxName: r.cxxName})
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// Emitters returns the C++ files outside tests that name a diagnostic.
func (f *Finder) Emitters(ctx context.Context, name string, repos *roaring.Bitmap) ([]*solve.File, error) {
	word := &query.Text{Pattern: name, Word: true, In: query.InCode}
	return f.search(ctx, &query.Query{Filters: filters("C++", false), Expr: word}, repos)
}
