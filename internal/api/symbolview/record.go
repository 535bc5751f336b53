package symbolview

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tine-search/tine/internal/api"
)

// A Record is one TableGen record across repos.
type Record struct {
	Name string
	// Versions has each repo's entry.
	Versions map[string]*api.Record
	// Fields are in the order of the latest repo, followed by those that it lacks.
	Fields []Field
}

// A Field is one field of a Record, with its values by how many repos have each.
type Field struct {
	Name, Type string
	Values     []Value
	Differs    bool
	// Absent are the repos whose record lacks the field.
	Absent []string
}

// A Value maps each repo that gives a field one value to the field there.
type Value map[string]*api.Field

// Records merges the entries that are one record in different repos. If some fields were asked for, it leaves out the
// records that have none of them, unless that is all. Unknown are those fields that no record has.
func Records(answer *api.Records, asked []string) (records []Record, unknown []string) {
	for _, versions := range answer.Versions() {
		record := Record{Name: versions[0].Name, Versions: map[string]*api.Record{}}
		for _, version := range versions {
			for _, repo := range version.Repos {
				record.Versions[repo] = cmp.Or(record.Versions[repo], version)
			}
		}
		record.mergeFields()
		records = append(records, record)
	}
	hasNoField := func(record Record) bool { return len(record.Fields) == 0 }
	if len(asked) > 0 && slices.ContainsFunc(records, func(record Record) bool { return !hasNoField(record) }) {
		records = slices.DeleteFunc(records, hasNoField)
	}
	for _, name := range asked {
		hasField := func(record Record) bool {
			return slices.ContainsFunc(record.Fields, func(field Field) bool { return field.Name == name })
		}
		if len(records) > 0 && !slices.ContainsFunc(records, hasField) {
			unknown = append(unknown, name)
		}
	}
	return records, unknown
}

// Repos returns the repos that have the record, sorted.
func (r *Record) Repos() []string { return slices.Sorted(maps.Keys(r.Versions)) }

// Latest returns the record in the latest repo that has it.
func (r *Record) Latest() (repo string, version *api.Record) {
	repo = Latest(r.Repos())
	return repo, r.Versions[repo]
}

func (r *Record) mergeFields() {
	repos := r.Repos()
	latest, _ := r.Latest()
	byName := map[string]int{}
	for _, repo := range append([]string{latest}, repos...) {
		fields := r.Versions[repo].Fields
		for i := range fields {
			at, isKnown := byName[fields[i].Name]
			if !isKnown {
				at = len(r.Fields)
				byName[fields[i].Name] = at
				r.Fields = append(r.Fields, Field{Name: fields[i].Name, Type: fields[i].Type})
			}
			r.Fields[at].add(repo, &fields[i])
		}
	}
	for i := range r.Fields {
		field := &r.Fields[i]
		slices.SortStableFunc(field.Values, func(a, b Value) int { return len(b) - len(a) })
		for _, repo := range repos {
			if !slices.ContainsFunc(field.Values, func(value Value) bool { return value[repo] != nil }) {
				field.Absent = append(field.Absent, repo)
			}
		}
	}
}

func (f *Field) add(repo string, found *api.Field) {
	f.Differs = f.Differs || found.Differs
	for _, value := range f.Values {
		if value.text() == found.Text() {
			value[repo] = found
			return
		}
	}
	f.Values = append(f.Values, Value{repo: found})
}

// IsUniform reports whether every repo with the record has one value, so that a display need not name them.
func (f *Field) IsUniform() bool { return len(f.Values) == 1 && len(f.Absent) == 0 }

func (v Value) text() string {
	for _, field := range v {
		return field.Text()
	}
	return ""
}

// Repos returns the repos that have the value, sorted.
func (v Value) Repos() []string { return slices.Sorted(maps.Keys(v)) }

// Latest returns the field in the latest repo that has the value.
func (v Value) Latest() (repo string, field *api.Field) {
	repo = Latest(v.Repos())
	return repo, v[repo]
}

// A Diagnostic is one name with one format, wherever each repo defines it.
type Diagnostic struct {
	Symbol
	Format, Severity string
	// Spelling is the name whose references emit it.
	Spelling string
}

// Diagnostics merges the entries that differ only in their places.
func Diagnostics(found []api.Diagnostic) (merged []Diagnostic) {
	byKey := map[[3]string]Symbol{}
	for i := range found {
		entry := &found[i]
		key := [3]string{entry.Name, entry.Format, entry.Severity}
		if byKey[key] == nil {
			byKey[key] = Symbol{}
			merged = append(merged, Diagnostic{byKey[key], entry.Format, entry.Severity, cmp.Or(entry.Spelling, entry.Name)})
		}
		for _, repo := range entry.Repos {
			byKey[key][repo] = cmp.Or(byKey[key][repo], &entry.Symbol)
		}
	}
	return merged
}
