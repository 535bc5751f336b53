package cxx

import (
	"context"
	"slices"
	"sort"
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
	// IsCut says that the file has more such lines, which will not be asked about. The last one is then a guess.
	IsCut bool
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
	// ShowsEnclosing must be set if Occurrence.Enclosing will be called.
	ShowsEnclosing bool

	resolver *Resolver
	names    []string
	privacy  *Privacy
	filter   prefilter
	// options are what all its tasks have in common.
	options task
	// members is set if the subjects are all members. It applies only in the declaring repos, which have them.
	members   *memberFilter
	declaring *roaring.Bitmap
}

// NewSearch starts a search for some subjects. The privacy may be nil.
func (r *Resolver) NewSearch(
	ctx context.Context, names []string, subjects []*solve.MatchSet, privacy *Privacy,
) (s *Search, err error) {
	s = &Search{resolver: r, names: names, privacy: privacy, filter: newPrefilter(subjects), declaring: roaring.New()}
	s.options.hidesEntities = true
	s.options.query.OnlyWritten = true
	for _, subject := range subjects {
		s.declaring.Or(subject.MatchedRepos())
		for i := range subject.Matches {
			m := &subject.Matches[i]
			// One overload, or a member of a class without a name, may be told from another only by where it is.
			s.options.hidesEntities = s.options.hidesEntities && m.Exact == nil
			s.options.query.FindsConstructors = s.options.query.FindsConstructors || isConstructor(m)
		}
	}
	if s.members, err = r.newMemberFilter(ctx, subjects); s.members != nil {
		s.options.query.Requires = s.members.requires()
	}
	return s, err
}

// Screen drops, of each candidate, the lines that cannot refer to the subjects. It fetches no file.
func (s *Search) Screen(ctx context.Context, candidates []Candidate) error {
	var doubtful []*Candidate
	var files []*solve.File
	for i := range candidates {
		c := &candidates[i]
		c.Lines = s.filter.passing(c.Lines)
		if s.members == nil || !isSubset(c.Repos, s.declaring) {
			continue
		}
		if s.members.dropDeclarations(c); len(c.Lines) > 0 && s.members.needsScope(c) {
			doubtful = append(doubtful, c)
			files = append(files, c.File)
		}
	}
	if len(doubtful) == 0 {
		return nil
	}
	haveScope, err := s.resolver.source.Mention(ctx, files, s.members.scopes)
	for i := range haveScope {
		if !haveScope[i] {
			doubtful[i].Lines = nil
		}
	}
	return err
}

// climb looks up the classes by which the candidates' names may be ruled out.
func (s *Search) climb(ctx context.Context, candidates []Candidate) error {
	if s.members == nil || s.members.graph == nil || len(s.members.graph.seen) > maxGraphNames {
		return nil
	}
	var names []string
	for i := range candidates {
		names = append(names, s.members.namesToClimb(&candidates[i])...)
	}
	return s.resolver.climb(ctx, s.members.graph, names)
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

// Analyze resolves the names of some candidates. For each it returns partitions of its repos.
func (s *Search) Analyze(ctx context.Context, candidates []Candidate) ([][]Partition, error) {
	// A stream brings a long file in parts, and each would parse the same functions again.
	var files []Candidate
	fileOf := make([]int, len(candidates))
	for i, c := range candidates {
		last := len(files) - 1
		if last >= 0 && files[last].File.FileID == c.File.FileID && files[last].Repos.Equals(c.Repos) {
			files[last].Lines = slices.Concat(files[last].Lines, c.Lines)
		} else {
			files = append(files, c)
		}
		fileOf[i] = len(files) - 1
	}
	ofFiles, err := s.analyzeFiles(ctx, files)
	if err != nil {
		return nil, err
	}
	partitions := make([][]Partition, len(candidates))
	for i, c := range candidates {
		for _, p := range ofFiles[fileOf[i]] {
			partitions[i] = append(partitions[i], p.within(c.Lines[0].Number, c.Lines[len(c.Lines)-1].Number))
		}
	}
	return partitions, nil
}

func (p Partition) within(firstLine, lastLine int) Partition {
	before := func(line int) int {
		return sort.Search(len(p.Occurrences), func(i int) bool { return p.Occurrences[i].Line >= line })
	}
	return Partition{p.Repos, p.Occurrences[before(firstLine):before(lastLine+1)]}
}

func (s *Search) analyzeFiles(ctx context.Context, candidates []Candidate) ([][]Partition, error) {
	if err := s.climb(ctx, candidates); err != nil {
		return nil, err
	}
	var tasks []task
	var owners []int
	scans := make([]*lineScan, len(candidates))
	for i := range candidates {
		scans[i] = &lineScan{lines: candidates[i].Lines, names: s.names}
		for _, t := range s.tasksOf(&candidates[i], scans[i]) {
			tasks = append(tasks, t)
			owners = append(owners, i)
		}
	}
	analyze := s.resolver.analyzeAll
	if s.options.hidesEntities && !s.ShowsEnclosing {
		analyze = s.resolver.analyzeVersions
	}
	results, err := analyze(ctx, tasks)
	partitions := make([][]Partition, len(candidates))
	for i, analyses := range results {
		for _, a := range analyses {
			guesses := scans[owners[i]].guesses(a.source, candidates[owners[i]].IsCut)
			occurrences := append(a.occurrences(s.names), guesses...)
			if len(guesses) > 0 {
				slices.SortStableFunc(occurrences, func(a, b Occurrence) int { return a.Line - b.Line })
			}
			partitions[owners[i]] = append(partitions[owners[i]], Partition{a.repos, occurrences})
		}
	}
	return partitions, err
}

// tasksOf divides a candidate's repos by how its file is to be read.
func (s *Search) tasksOf(c *Candidate, scan *lineScan) (tasks []task) {
	t := s.options
	t.file = c.File
	t.repos = c.Repos
	t.members = s.members
	t.lines = c.Lines
	t.offsets = scan.offsetsIn
	for _, main := range s.privacy.mainsOf(c.File.Path) {
		within := t
		within.main = main
		within.repos = roaring.And(t.repos, main.Repos)
		t.repos = roaring.AndNot(t.repos, main.Repos)
		tasks = append(tasks, within)
	}
	if s.members != nil {
		lacking := t
		lacking.repos = roaring.AndNot(t.repos, s.declaring)
		lacking.members = nil
		lacking.query.Requires = nil
		t.repos = roaring.And(t.repos, s.declaring)
		tasks = append(tasks, lacking)
	}
	return slices.DeleteFunc(append(tasks, t), func(t task) bool { return t.repos.IsEmpty() })
}

func (p *Privacy) mainsOf(path string) []*solve.File {
	if p == nil {
		return nil
	}
	return p.mains[path]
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
