package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/query"
)

// A row maps the names in a file's first line to one later line's fields.
type row map[string]string

// errNoRows is the error for a table that has only its header.
var errNoRows = errors.New("no rows")

func readLines(truth fs.FS, file string) ([]string, error) {
	text, err := fs.ReadFile(truth, file)
	return strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' || c == '\r' }), err
}

func readRows(truth fs.FS, file string) ([]row, error) {
	lines, err := readLines(truth, file)
	if err != nil {
		return nil, err
	}
	if len(lines) < 2 {
		return nil, fmt.Errorf("%s has %w", file, errNoRows)
	}
	header := strings.Split(lines[0], "\t")
	rows := make([]row, len(lines)-1)
	for i, line := range lines[1:] {
		fields := strings.Split(line, "\t")
		if len(fields) != len(header) {
			return nil, fmt.Errorf("%s:%d has %d fields, not %d", file, i+2, len(fields), len(header))
		}
		rows[i] = row{}
		for j, name := range header {
			rows[i][name] = fields[j]
		}
	}
	return rows, nil
}

// place returns PATH:LINE from the columns whose names start with a prefix.
func (r row) place(prefix string) string { return r[prefix+"path"] + ":" + r[prefix+"line"] }

// subject returns the parameters that ask about the place in the columns whose names start with a prefix.
func (r row) subject(repo, prefix string) url.Values {
	return url.Values{
		"repo": {repo}, "path": {r[prefix+"path"]}, "line": {r[prefix+"line"]}, "column": {r[prefix+"column"]},
	}
}

func placeOf(s *api.Symbol) string { return s.Path + ":" + strconv.Itoa(s.Line) }

// groupBy groups rows by a key, in the order in which the keys first appear.
func groupBy(rows []row, key func(row) string) (groups [][]row) {
	indexes := map[string]int{}
	for _, r := range rows {
		i, known := indexes[key(r)]
		if !known {
			i = len(groups)
			indexes[key(r)] = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}

func byEntity(r row) string { return r.place("decl_") + ":" + r["decl_column"] }

// pathFilter returns the filter that selects exactly these files.
func pathFilter(files []string) string {
	terms := make([]string, len(files))
	for i, file := range files {
		terms[i] = query.ExactPath(file)
	}
	return "(" + strings.Join(terms, " OR ") + ")"
}
