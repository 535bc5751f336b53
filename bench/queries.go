package main

import (
	_ "embed"
	"fmt"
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

// loadQueries returns the queries whose kind, or whose text for Tine, matches an expression.
func loadQueries(expression string) ([]query, error) {
	chosen, err := regexp.Compile(expression)
	if err != nil {
		return nil, err
	}
	var queries []query
	if err := yaml.Unmarshal(queriesYAML, &queries); err != nil {
		return nil, err
	}
	queries = slices.DeleteFunc(queries, func(q query) bool {
		return !chosen.MatchString(q.Kind) && !chosen.MatchString(q.Tine)
	})
	if len(queries) == 0 {
		return nil, fmt.Errorf("no query matches %q", expression)
	}
	return queries, nil
}

// sampleQueries returns a rare word, a common word and a regexp, for sections too slow to run every query.
func sampleQueries() ([]query, error) {
	return loadQueries(`^(SDTCisSameAs|SmallVector|/get.*Cost.*)$`)
}
