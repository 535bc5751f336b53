package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// An exactSet is a directory of exact truth, as exact/README.md describes it, and the repo that it is about.
type exactSet struct {
	name, repo                               string
	files                                    []string
	uses, references, callers, calls, writes []row
	// forward has a class's forward declarations, by its definition.
	forward map[place][]place
}

func readExactSet(name, repo string, truth fs.FS) (*exactSet, error) {
	files, err := readLines(truth, "files.txt")
	if err != nil {
		return nil, err
	}
	set := &exactSet{name: name, repo: repo, files: files, forward: map[place][]place{}}
	var forward []row
	for file, rows := range map[string]*[]row{
		"uses.tsv": &set.uses, "forward.tsv": &forward, "references.tsv": &set.references,
		"callers.tsv": &set.callers, "calls.tsv": &set.calls, "writes.tsv": &set.writes,
	} {
		*rows, err = readRows(truth, file)
		// Some code has no forward declaration, or assigns to no field.
		if err != nil && (file == "uses.tsv" || !errors.Is(err, errNoRows)) {
			return nil, err
		}
	}
	for _, r := range forward {
		for _, definition := range r.places("definition") {
			set.forward[definition] = r.places("places")
		}
	}
	return set, nil
}

// exactSets is a flag that adds a set each time that it is given.
type exactSets []*exactSet

func (*exactSets) String() string { return "" }

func (sets *exactSets) Set(value string) error {
	repo, directory, ok := strings.Cut(value, "=")
	if !ok {
		return errors.New("want REPO=DIRECTORY")
	}
	set, err := readExactSet(filepath.Base(directory), repo, os.DirFS(directory))
	if err != nil {
		return err
	}
	*sets = append(*sets, set)
	return nil
}

// A place is where a name is. Its Column is 0 if any column of the line will do.
type place struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p place) String() string {
	if p.Column == 0 {
		return fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.Path, p.Line, p.Column)
}

func (p place) isAt(places []place) bool {
	return slices.Contains(places, p) || slices.Contains(places, place{Path: p.Path, Line: p.Line})
}

// parsePlace reads PATH:LINE:COLUMN or PATH:LINE. A malformed place has line 0, where no answer is.
func parsePlace(text, defaultPath string) place {
	path, position, _ := strings.Cut(text, ":")
	if path == "" {
		path = defaultPath
	}
	line, column, _ := strings.Cut(position, ":")
	p := place{Path: path}
	p.Line, _ = strconv.Atoi(line)
	p.Column, _ = strconv.Atoi(column)
	return p
}

// at returns the place in the columns whose names start with a prefix.
func (r row) at(prefix string) place { return parsePlace(r.place(prefix)+":"+r[prefix+"column"], "") }

func (r row) places(column string) (places []place) {
	for text := range strings.FieldsSeq(r[column]) {
		places = append(places, parsePlace(text, r["path"]))
	}
	return places
}

func (r row) sites() (sites []place) {
	for text := range strings.FieldsSeq(r["sites"]) {
		sites = append(sites, parsePlace(":"+text, r["path"]))
	}
	return sites
}

// linesOf returns the lines that some rows list in the given columns.
func linesOf(rows []row, columns ...string) map[place]bool {
	lines := map[place]bool{}
	for _, r := range rows {
		for _, column := range columns {
			for number := range strings.FieldsFuncSeq(r[column], func(c rune) bool { return c == ',' }) {
				lines[parsePlace(":"+number, r["path"])] = true
			}
		}
	}
	return lines
}
