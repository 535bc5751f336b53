package api

import (
	"path"
	"slices"
)

// Versions groups the entries that are one record in different repos, in the order of their first entries.
// A root is known by its base name, because directories move between releases.
func (r *Records) Versions() [][]*Record {
	var groups [][]*Record
	for i := range r.Records {
		record := &r.Records[i]
		at := slices.IndexFunc(groups, func(group []*Record) bool {
			return group[0].Name == record.Name && path.Base(group[0].Root) == path.Base(record.Root)
		})
		if at < 0 {
			at = len(groups)
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], record)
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
				values[field.Value] = true
			}
			delete(values, "")
			for _, field := range fields {
				field.Differs = len(values) > 1 || len(fields) < len(versions)
			}
		}
	}
}
