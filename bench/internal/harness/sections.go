package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Section is a part of a program that can be run alone.
type Section struct {
	Name, About string
	Run         func(context.Context) error
}

// Sections are in the order in which they run.
type Sections []Section

// Help has a line for each section.
func (all Sections) Help() string {
	var help strings.Builder
	for _, s := range all {
		fmt.Fprintf(&help, "\n  %-12s %s", s.Name, s.About)
	}
	return help.String()
}

// Choose returns the sections named in a comma-separated list, or all of them if the list is empty.
func (all Sections) Choose(list string) (Sections, error) {
	if list == "" {
		return all, nil
	}
	names := strings.Split(list, ",")
	for _, name := range names {
		if !slices.ContainsFunc(all, func(s Section) bool { return s.Name == name }) {
			return nil, fmt.Errorf("there is no section %q, only:%s", name, all.Help())
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(s Section) bool { return !slices.Contains(names, s.Name) }), nil
}
