package xref

// This file resolves the words of machine IR, which are the names of records.

import (
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen"
)

// A machineWord is an instruction, a register or a register class, as machine IR writes it.
type machineWord struct {
	text string
	// recordNames are those that it may stand for.
	recordNames []string
}

// addMachineRecords makes the target the records that a word of machine IR names.
func (t *Target) addMachineRecords(ctx context.Context, text string) error {
	t.machineWord = &machineWord{text, []string{text}}
	if text == strings.ToLower(text) {
		// Registers and their classes are written in lower case. Outlines lack the pasted ones, which are in upper case.
		names, err := t.resolver.Spellings.Source.RecordsFolding(ctx, text)
		if err != nil {
			return err
		}
		if upper := strings.ToUpper(text); !slices.Contains(names, upper) {
			names = append(names, upper)
		}
		t.machineWord.recordNames = names
	}
	outcomes, err := solve.One(ctx, t.resolver.Index, t.Repos, func(v *solve.View) []namedRecord {
		return t.machineRecords(v, t.usedIn)
	})
	if i := slices.IndexFunc(outcomes, func(o solve.Outcome[[]namedRecord]) bool { return o.Results[0] != nil }); i >= 0 {
		t.Name = outcomes[i].Results[0][0].name
	}
	if err != nil {
		return err
	}
	return t.add(ctx, t.Repos, func(v *solve.View) (matches []solve.Match) {
		for _, record := range t.machineRecords(v, t.usedIn) {
			matches = append(matches, tablegen.Matches(v, []tablegen.Referent{record.Referent}, 0)...)
		}
		return matches
	})
}

type namedRecord struct {
	tablegen.Referent
	name string
}

// machineRecords returns what the target's word means in a file.
// It prefers the records of the LLVM target that one of the file's folders is named after.
func (t *Target) machineRecords(v *solve.View, usedIn string) (records []namedRecord) {
	for _, name := range t.machineWord.recordNames {
		for _, record := range t.resolver.tablegen.Records(v, name) {
			records = append(records, namedRecord{record, name})
		}
	}
	folders := foldersOf(usedIn)
	for _, isPreferred := range []func(namedRecord) bool{
		func(r namedRecord) bool { return slices.Contains(folders, profile.TargetOf(r.File.Path)) },
		func(r namedRecord) bool { return r.Namespace != "" },
	} {
		if slices.ContainsFunc(records, isPreferred) {
			records = slices.DeleteFunc(records, func(r namedRecord) bool { return !isPreferred(r) })
		}
	}
	if slices.ContainsFunc(records, func(r namedRecord) bool { return r.File.Path != records[0].File.Path }) {
		for i := range records {
			records[i].Resolved = false
		}
	}
	return records
}

func (t *Target) classifyMachineWord(v *solve.View, file *solve.File) solve.Classification {
	for _, record := range t.machineRecords(v, file.Path) {
		if entity := record.Entity(v); t.HasEntity(v, entity) {
			return solve.Classification{Refers: true, Resolved: record.Resolved, Entity: entity}
		}
	}
	return solve.Classification{}
}
