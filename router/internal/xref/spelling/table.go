package spelling

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// A Kind says what sort of thing a spelling stands for.
type Kind uint8

// The kinds of item.
const (
	// Record is a def of TableGen.
	Record Kind = iota
	// Argument is one of a record's, for which its C++ class has accessors.
	Argument
	// Variable is a C++ variable, such as a cl::opt.
	Variable
	// Registered is the place where C++ code gives a name, such as that of a pass.
	Registered
)

// An Item is something that has spellings. Requests share it, so do not modify it.
type Item struct {
	Kind Kind
	// Name is its own: that of the record or the variable. For an anonymous record it is the first spelling.
	Name string
	// Class is the C++ class that a Registered name stands for, if any, or that has an Argument's accessors.
	Class        string
	Path         string
	Line, Column int
	Spellings    []Spelling

	rule *profile.RecordRule
}

// A Spelling is a word that stands for an item.
type Spelling struct {
	Word
	form *profile.Form
}

// NeedsScope reports whether a C++ name must be qualified to stand for the item.
func (s Spelling) NeedsScope() bool { return s.form.NeedsScope }

// ownName is the form that every named record has, and plainForm that of a spelling which nothing may follow.
var (
	ownName   = &profile.Form{Notation: profile.TableGen, Template: "{NAME}"}
	plainForm = &profile.Form{}
)

// A table finds items by their spellings. Nothing changes it once it is built.
type table struct {
	// entries has a C++ name under its last part.
	entries map[Word][]entry
	items   int
	// longest bounds the prefixes of a word that are worth trying.
	longest int
	bytes   int
}

type entry struct {
	item     *Item
	spelling int
}

// entryBytes estimates what a spelling takes besides its text, with its share of an item.
const entryBytes = 200

func (t *table) add(item *Item) {
	if t.entries == nil {
		t.entries = map[Word][]entry{}
	}
	t.items++
	for i, s := range item.Spellings {
		key := s.Word
		if key.Notation == profile.Cxx {
			_, key.Text = symbol.Split(key.Text)
		}
		t.entries[key] = append(t.entries[key], entry{item, i})
		t.longest = max(t.longest, len(s.Text))
		t.bytes += entryBytes + len(s.Text)
	}
}

// A fit is an item that a word may stand for.
type fit struct {
	*Item
	// doubt says why it is a guess, if it is one.
	doubt       string
	isSecondary bool
}

// lookup returns the items with the longest spelling that a word is, or starts with if the form allows that.
func (t *table) lookup(word Word) (fits []fit) {
	if word.Notation == profile.Cxx {
		return t.lookupCxx(word.Text)
	}
	for length := min(len(word.Text), t.longest); length > 0 && fits == nil; length-- {
		rest := word.Text[length:]
		for _, e := range t.entries[Word{word.Notation, word.Text[:length]}] {
			switch form := e.item.Spellings[e.spelling].form; {
			case rest == "" || form.Rest != nil && form.Rest.MatchString(rest):
				fits = append(fits, fit{Item: e.item, isSecondary: form.IsSecondary})
			case form.GuessedRest != nil && form.GuessedRest.MatchString(rest):
				fits = append(fits, fit{Item: e.item, doubt: "only its start, " + word.Text[:length] + ", is a known name"})
			}
		}
	}
	return fits
}

func (t *table) lookupCxx(text string) (fits []fit) {
	qualifier, name := symbol.Split(text)
	for _, e := range t.entries[Word{profile.Cxx, name}] {
		s := e.item.Spellings[e.spelling]
		scope, _ := symbol.Split(s.Text)
		agrees := symbol.EndsWith(scope, qualifier) || symbol.EndsWith(qualifier, scope)
		if agrees && (qualifier != "" || !s.form.NeedsScope) {
			fits = append(fits, fit{Item: e.item})
		}
	}
	return fits
}

func derivesFromAny(r *eval.Record, classes []string) bool {
	return len(classes) == 0 || slices.ContainsFunc(classes, r.IsA)
}

// recordTable spells all the records of a program that a rule is for.
func recordTable(records *eval.Records, rule *profile.RecordRule) *table {
	t := &table{}
	for _, r := range records.All() {
		if !derivesFromAny(r, rule.Classes) {
			continue
		}
		item := recordItem(r)
		item.rule = rule
		for i := range rule.Forms {
			item.addSpellings(r, &rule.Forms[i])
		}
		if len(item.Spellings) == 0 {
			continue
		}
		if item.Name == "" {
			item.Name = item.Spellings[0].Text
		} else {
			item.addSpellings(r, ownName)
		}
		t.add(item)
	}
	return t
}

func recordItem(r *eval.Record) *Item {
	item := &Item{Kind: Record, Name: r.Name(), Path: r.Pos().Path()}
	if strings.Contains(item.Name, tablegen.Hole) {
		item.Name = "" // It is made from the name of an anonymous defm.
	}
	item.Line, item.Column = r.Pos().Position()
	return item
}

func (item *Item) addSpellings(r *eval.Record, form *profile.Form) {
	subjects := value.List{r}
	if form.Each != "" {
		subjects, _ = r.Get(form.Each).(value.List)
	}
	for _, subject := range subjects {
		record, isRecord := subject.(*eval.Record)
		if !isRecord || !applies(form, record) {
			continue
		}
		for _, text := range spell(form.Template, record) {
			if form.Notation == profile.Cxx {
				text = strings.TrimPrefix(text, "::")
			}
			s := Spelling{Word{form.Notation, text}, form}
			isKnown := form.Notation != profile.Cxx || !strings.Contains(text, tablegen.Hole)
			if isKnown && len(item.Spellings) < maxExpansions && !slices.Contains(item.Spellings, s) {
				item.Spellings = append(item.Spellings, s)
			}
		}
	}
}

func applies(form *profile.Form, r *eval.Record) bool {
	gives := func(source string) bool { return spell(source, r) != nil }
	return (form.If == nil || slices.ContainsFunc(form.If, gives)) && !slices.ContainsFunc(form.Unless, gives)
}
