package spelling

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen/program"
)

// Tables are what a Finder found, in the order of their answers.
type Tables []boundTable

// A boundTable is a table with the repos that have it, and either the program or the C++ file that it is of.
type boundTable struct {
	*table
	repos   *roaring.Bitmap
	program *program.Loaded
	file    *solve.File
}

// A Hit is an item that a word stands for in some repos.
type Hit struct {
	*Item
	File  *solve.File
	Repos *roaring.Bitmap
	// Doubt says why it is a guess, if it is one.
	Doubt string
	// IsSecondary means that any other hit comes first.
	IsSecondary bool

	program *program.Loaded
}

// Location returns where the item's name is.
func (h *Hit) Location() solve.Location { return h.File.At(h.Line, h.Column) }

// An ItemID is equal for the hits of one item, whichever programs they came from. A defm makes several in one place.
type ItemID struct {
	solve.Location
	name string
}

// ID identifies the hit's item.
func (h *Hit) ID() ItemID { return ItemID{h.Location(), h.Name} }

// Lookup returns what some words stand for in each of the tables. One item may come more than once.
func (tables Tables) Lookup(words ...Word) (hits []Hit) {
	for _, t := range tables {
		for _, word := range words {
			for _, key := range t.keys(word) {
				for _, f := range t.lookup(key) {
					hit := Hit{Item: f.Item, File: t.file, Repos: t.repos, Doubt: f.doubt, IsSecondary: f.isSecondary}
					hit.program = t.program
					if t.program != nil {
						hit.File = t.program.File(f.Path)
					}
					hits = append(hits, hit)
				}
			}
		}
	}
	return hits
}

// keys returns what a table has a word under. Code registers a flag without its dashes and its value.
func (t *boundTable) keys(word Word) (keys []Word) {
	if t.program != nil || word.Notation == profile.Cxx {
		return []Word{word}
	}
	for _, rule := range profile.Registrations {
		if rule.Notation != word.Notation {
			continue
		}
		if groups := rule.Key.FindStringSubmatch(word.Text); groups != nil {
			keys = append(keys, Word{word.Notation, groups[1]})
		}
	}
	return slices.Compact(keys)
}

// FindAccessors returns the arguments of records that a qualified C++ name is a generated accessor of.
func (f *Finder) FindAccessors(ctx context.Context, name string, repos *roaring.Bitmap) (hits []Hit, _ error) {
	class, method := symbol.Split(name)
	if class == "" {
		return nil, nil
	}
	owner := Word{profile.Cxx, class}
	var tables Tables
	for _, rule := range profile.RecordRules {
		if terms := anyOf(recordSearches(rule, []Word{owner})); terms != nil && rule.Members != nil {
			found, err := f.recordTables(ctx, rule, terms, repos)
			if err != nil {
				return nil, err
			}
			tables = append(tables, found...)
		}
	}
	for _, hit := range tables.Lookup(owner) {
		var argument *Item
		err := hit.program.Run(ctx, func(records *eval.Records) { argument = hit.argumentFor(records, method) })
		if err != nil {
			return nil, err
		}
		if argument != nil {
			hit.Item = argument
			hit.File = hit.program.File(argument.Path)
			hits = append(hits, hit)
		}
	}
	return hits, nil
}

// argumentFor returns the argument of the item's record that a method is generated for, or nil.
func (item *Item) argumentFor(records *eval.Records, method string) *Item {
	r := records.Named(item.Name)
	if r == nil {
		return nil
	}
	for _, member := range item.rule.Members {
		for _, field := range member.Fields {
			for _, argument := range argumentsOf(r.Get(field)) {
				isMethod := func(template string) bool { return slices.Contains(spellName(template, argument.Name), method) }
				if slices.ContainsFunc(member.Templates, isMethod) {
					return item.argumentItem(argument.Name, argument.Pos)
				}
			}
		}
	}
	return nil
}

// argumentsOf returns the named arguments of a dag, or the records of a list by their Name.
func argumentsOf(v value.Value) (arguments []value.Argument) {
	switch v := v.(type) {
	case *value.Dag:
		arguments = slices.Clone(v.Arguments)
	case value.List:
		for _, element := range v {
			if r, isRecord := element.(*eval.Record); isRecord {
				arguments = append(arguments, value.Argument{Name: spellOne("{"+profile.ArgumentField+"}", r), Pos: r.Pos()})
			}
		}
	}
	return slices.DeleteFunc(arguments, func(a value.Argument) bool { return a.Name == "" })
}

func (item *Item) argumentItem(name string, at syntax.Pos) *Item {
	argument := &Item{Kind: Argument, Name: symbol.Join(item.Name, name), Path: at.Path()}
	argument.Line, argument.Column = at.Position()
	if i := slices.IndexFunc(item.Spellings, func(s Spelling) bool { return s.Notation == profile.Cxx }); i >= 0 {
		argument.Class = item.Spellings[i].Text
	}
	return argument
}

// Nearness counts the folders of a file that are among some hints: the folders of the file that uses one of its names,
// and the tools that the line runs.
func Nearness(path string, hints []string) (count int) {
	folders := strings.Split(path, "/")
	folders = folders[:len(folders)-1]
	for i, folder := range folders {
		if slices.Contains(hints, folder) && !slices.Contains(folders[:i], folder) {
			count++
		}
	}
	return count
}
