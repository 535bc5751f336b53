package main

import (
	_ "embed"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

//go:embed queries.yaml
var queriesYAML []byte

// A query is one search, written in each program's syntax.
type query struct {
	Kind    string   `yaml:"kind"`
	Tine    string   `yaml:"tine"`
	Zoekt   string   `yaml:"zoekt"`
	Ripgrep []string `yaml:"ripgrep"`
}

// comparable says whether Tine and Zoekt must find the same lines.
func (q query) comparable() bool { return q.Kind != "definition" }

// mayScan says whether the query is of a kind that trigrams narrow down badly.
func (q query) mayScan() bool {
	return q.Kind == "two letters" || q.Kind == "expression" || q.Kind == "no literal"
}

// isPlain says whether the query is one identifier or phrase, and nothing else.
func (q query) isPlain() bool {
	return !q.mayScan() && !slices.Contains([]string{"alternation", "boolean", "filtered", "definition"}, q.Kind)
}

// selectedBy says whether an expression matches the query's kind, or its text for Tine.
func (q query) selectedBy(selected *regexp.Regexp) bool {
	return selected.MatchString(q.Kind) || selected.MatchString(q.Tine)
}

// loadQueries returns those of the chosen queries that an expression selects.
func loadQueries(selected *regexp.Regexp) ([]query, error) {
	var queries []query
	if err := yaml.Unmarshal(queriesYAML, &queries); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(queries, func(q query) bool { return !q.selectedBy(selected) }), nil
}

// sampleQueries returns a rare word, a common word and a regexp, for sections too slow to run every query.
func sampleQueries() ([]query, error) {
	return loadQueries(regexp.MustCompile(`^(SDTCisSameAs|SmallVector|/get.*Cost.*)$`))
}
