package cxx

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Candidate is some lines of a file on which any of some names is written.
type Candidate struct {
	File  *solve.File
	Repos *roaring.Bitmap
	Lines []*wire.Line
}

// An Occurrence is one name on a candidate's line, with all that the front end made of it.
type Occurrence struct {
	Name         string
	Line, Column int

	uses     []sema.Use
	analysis *analysis
}

// A Partition has the occurrences of a candidate in some of its repos.
type Partition struct {
	Repos       *roaring.Bitmap
	Occurrences []Occurrence
}

// A Search finds what some names mean in one batch of candidates after another.
type Search struct {
	resolver *Resolver
	names    []string
	privacy  *Privacy
	filter   prefilter
	// options are what all its tasks have in common.
	options task
	units   int
	// declaring, if set, are the repos that have the subjects. Only there do the options narrow the search.
	declaring *roaring.Bitmap
}

// maxScopeNames bounds the classes that a file is checked for before it is analysed.
const maxScopeNames = 32

// NewSearch starts a search for some subjects. The privacy may be nil.
func (r *Resolver) NewSearch(
	ctx context.Context, names []string, subjects []*solve.MatchSet, privacy *Privacy,
) (*Search, error) {
	s := &Search{resolver: r, names: names, privacy: privacy, filter: newPrefilter(subjects)}
	var files, owners []string
	areMembers := true
	for _, subject := range subjects {
		areMembers = areMembers && !subject.NameOnly && len(subject.Matches) > 0
		for i := range subject.Matches {
			m := &subject.Matches[i]
			// Any other name can be declared again, or used without a declaration, wherever it is needed.
			areMembers = areMembers && m.File.Syntax == symbol.CFamily && (isMember(m.Def) || m.Kind == symbol.Method)
			files = append(files, path.Base(m.File.Path))
			owners = append(owners, ownerOf(m))
			s.options.query.FindsConstructors = s.options.query.FindsConstructors || isConstructor(m)
		}
	}
	if !areMembers {
		return s, nil
	}
	s.declaring = roaring.New()
	for _, subject := range subjects {
		s.declaring.Or(subject.MatchedRepos())
	}
	slices.Sort(files)
	slices.Sort(owners)
	s.options.query.Requires = slices.Compact(files)
	s.options.owners = slices.Compact(owners)
	var err error
	s.options.scopes, err = r.namesBelow(ctx, s.options.owners, maxScopeNames)
	return s, err
}

// namesBelow returns the names of some classes, of all that derive from them and of their aliases, or nil past a limit.
func (r *Resolver) namesBelow(ctx context.Context, classes []string, limit int) ([]string, error) {
	names := slices.Clone(classes)
	for next := 0; next < len(names) && len(names) <= limit; {
		var lookups []wire.Lookup
		for ; next < len(names); next++ {
			lookups = append(lookups, wire.Lookup{Name: names[next], Kind: wire.LookupDerived})
		}
		found, err := r.index.Lookup(ctx, lookups...)
		if err != nil {
			return nil, err
		}
		for _, d := range slices.Concat(found...) {
			if len(names) <= limit && d.File.Syntax == symbol.CFamily && !slices.Contains(names, d.Name) {
				names = append(names, d.Name)
			}
		}
	}
	if len(names) > limit {
		return nil, nil
	}
	return names, nil
}

// ownerOf returns the last part of a match's scope.
func ownerOf(m *solve.Match) string {
	scope, _ := symbol.Split(m.Entity.Name)
	_, owner := symbol.Split(scope)
	return owner
}

func isConstructor(m *solve.Match) bool {
	return m.Name == ownerOf(m) && m.Entity.Category == symbol.Other && m.File.Syntax == symbol.CFamily
}

// Units returns how many translation units the search has analysed.
func (s *Search) Units() int { return s.units }

// Analyze resolves the names of some candidates. For each it returns partitions of its repos.
func (s *Search) Analyze(ctx context.Context, candidates []Candidate) ([][]Partition, error) {
	var tasks []task
	var owners []int
	partitions := make([][]Partition, len(candidates))
	for i, c := range candidates {
		passing := s.filter.passing(c.Lines)
		t := s.options
		t.file = c.File
		t.repos = c.Repos
		t.offsets = func(source *sema.Source) []int32 { return offsetsOn(source, passing, s.names) }
		if len(passing) == 0 {
			partitions[i] = []Partition{{Repos: c.Repos}}
			continue
		}
		for _, main := range s.privacy.mainsOf(c.File.Path) {
			within := t
			within.main = main
			within.repos = roaring.And(t.repos, main.Repos)
			t.repos = roaring.AndNot(t.repos, main.Repos)
			tasks = append(tasks, within)
			owners = append(owners, i)
		}
		if s.declaring != nil {
			lacking := task{file: t.file, repos: roaring.AndNot(t.repos, s.declaring), offsets: t.offsets}
			t.repos = roaring.And(t.repos, s.declaring)
			tasks = append(tasks, lacking)
			owners = append(owners, i)
		}
		tasks = append(tasks, t)
		owners = append(owners, i)
	}
	results, err := s.resolver.analyzeAll(ctx, tasks)
	for i, analyses := range results {
		for _, a := range analyses {
			s.units += len(a.environments)
			partitions[owners[i]] = append(partitions[owners[i]], Partition{a.repos, a.occurrences(s.names)})
		}
	}
	return partitions, err
}

func (p *Privacy) mainsOf(path string) []*solve.File {
	if p == nil {
		return nil
	}
	return p.mains[path]
}

// offsetsOn takes the shard's word for where the names are,
// unless it showed a line only in part or with bytes replaced.
func offsetsOn(source *sema.Source, lines []*wire.Line, names []string) (offsets []int32) {
	for _, line := range lines {
		start, end := source.Line(line.Number)
		if strings.TrimRight(source.Text[start:end], "\r\n") == line.Text {
			for _, match := range line.Ranges {
				offsets = append(offsets, start+int32(match[0]))
			}
			continue
		}
		for _, offset := range source.Names(start, end) {
			if slices.Contains(names, source.Text[offset:token.WordEnd(source.Text, int(offset))]) {
				offsets = append(offsets, offset)
			}
		}
	}
	for i, offset := range offsets {
		if source.Text[offset] == '~' {
			offsets[i]++
		}
	}
	return offsets
}

func (a *analysis) occurrences(names []string) (occurrences []Occurrence) {
	for start := 0; start < len(a.uses); {
		first := &a.uses[start]
		end := start + 1
		for end < len(a.uses) && a.uses[end].Offset == first.Offset {
			end++
		}
		o := Occurrence{Name: first.Name, uses: a.uses[start:end], analysis: a}
		o.Line, o.Column = a.source.Position(first.Offset)
		if !slices.Contains(names, o.Name) {
			// The name of a destructor is that of its class too, and a list's argument may make another name.
			o.Name = a.source.Text[first.Offset:token.WordEnd(a.source.Text, int(first.Offset))]
		} else if strings.HasPrefix(o.Name, "~") {
			o.Column--
		}
		occurrences = append(occurrences, o)
		start = end
	}
	return occurrences
}
