package api

import (
	"cmp"
	"math/big"
	"path"
	"strings"
)

// Text returns a field's value, or else its expression. It is empty if the field could not be evaluated.
func (f *Field) Text() string { return cmp.Or(f.Value, f.Expression) }

// Hex returns a value of more than four bits as a number, if they are all known. Otherwise it is empty.
func (f *Field) Hex() string {
	const maxReadableBits = 4
	digits := strings.NewReplacer("{", "", "}", "", ",", "", " ", "").Replace(f.Value)
	if !strings.HasPrefix(f.Type, "bits<") || len(digits) <= maxReadableBits {
		return ""
	}
	number, isNumber := new(big.Int).SetString(digits, 2)
	if !isNumber {
		return ""
	}
	return "0x" + number.Text(16)
}

// Versions groups the entries that are one record in different repos, in the order of their first entries.
// If a repo has several records of a name, the base names of their roots tell them apart. Otherwise the name is
// enough, since a record may move to another root between releases.
func (r *Records) Versions() (groups [][]*Record) {
	isAmbiguous := map[string]bool{}
	seen := map[[2]string]bool{}
	for _, record := range r.Records {
		for _, repo := range record.Repos {
			key := [2]string{record.Name, repo}
			isAmbiguous[record.Name] = isAmbiguous[record.Name] || seen[key]
			seen[key] = true
		}
	}
	indices := map[[2]string]int{}
	for i := range r.Records {
		record := &r.Records[i]
		key := [2]string{record.Name}
		if isAmbiguous[record.Name] {
			key[1] = path.Base(record.Root)
		}
		if _, isKnown := indices[key]; !isKnown {
			indices[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indices[key]] = append(groups[indices[key]], record)
	}
	return groups
}

// MarkDifferences sets Differs on the fields. A value that could not be evaluated is not known to differ.
func (r *Records) MarkDifferences() {
	for _, versions := range r.Versions() {
		byName := map[string][]*Field{}
		for _, record := range versions {
			for i := range record.Fields {
				field := &record.Fields[i]
				byName[field.Name] = append(byName[field.Name], field)
			}
		}
		for _, fields := range byName {
			values := map[string]bool{}
			for _, field := range fields {
				values[field.Text()] = true
			}
			delete(values, "")
			for _, field := range fields {
				field.Differs = len(values) > 1 || len(fields) < len(versions)
			}
		}
	}
}
