package port

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	// maxUses bounds those of an answer.
	maxUses = 500_000
	// maxTextBytes bounds the text of a use's line.
	maxTextBytes = 300
	// maxNoted is how many files a note names.
	maxNoted = 10
)

// A change is what one use finds to be different.
type change struct {
	// kind is one of the values of api.PortChange.Change.
	kind   string
	breaks bool
	// isUncertain says that the use survives only as far as the types are known.
	isUncertain   bool
	detail        string
	before, after *api.Symbol
	// name stands for the symbol if there is neither.
	name string
}

// vagueness counts the sides that are not a definition.
func (c *change) vagueness() (count int) {
	for _, s := range []*api.Symbol{c.before, c.after} {
		if s != nil && s.Role != symbol.Definition.String() {
			count++
		}
	}
	return count
}

// siteOf picks the declaration that a user would look at: a type's definition, or else the one in a header or class.
func siteOf(d *sema.Declaration) *sema.Site {
	if !isTag(d) {
		for i := range d.Sites {
			if site := &d.Sites[i]; !site.IsDefinition && !symbol.IsSource(site.File.Path) {
				return site
			}
		}
	}
	return &d.Sites[0]
}

func signatureOf(d *sema.Declaration) string { return cxx.SignatureAt(d.Entity, siteOf(d)) }

// describe returns nil for nil. What a profile declares has neither a repo nor a place.
func (c *comparison) describe(d *sema.Declaration, repo *catalog.Repo) *api.Symbol {
	if d == nil {
		return nil
	}
	site := siteOf(d)
	s := &api.Symbol{
		Name: strings.Clone(d.Name), Kind: d.Kind.String(), Role: symbol.Declaration.String(),
		FilePath: api.NewFilePath(site.File.Path), Signature: strings.Clone(signatureOf(d)),
		Repos: []string{repo.Name}, Confidence: api.Resolved,
	}
	if site.IsDefinition {
		s.Role = symbol.Definition.String()
	}
	s.Line, s.Column = site.File.Position(site.Offset)
	s.FirstLine, _ = site.File.Position(site.Start)
	s.LastLine, _ = site.File.Position(max(site.Start, site.End-1))
	c.relocate(s, site, repo)
	if d.IsFallback || c.overlay.isConfig(site.File) {
		*s = api.Symbol{Name: s.Name, Kind: s.Kind, Role: s.Role, Repos: []string{}, Confidence: api.Resolved}
	}
	return s
}

// relocate gives a symbol in a file with your code a place that some repo has.
func (c *comparison) relocate(s *api.Symbol, site *sema.Site, repo *catalog.Repo) {
	f := c.overlay.byPath[site.File.Path]
	if repo == c.Onto {
		f = c.overlay.byNewPath[site.File.Path]
	}
	switch {
	case f == nil:
	case repo != c.Onto || f.after == f.FileID:
		s.Repos = []string{c.Repo.Name}
	default:
		shift := f.ontoLine(s.Line) - s.Line
		s.Line += shift
		s.FirstLine += shift
		s.LastLine = f.ontoLine(s.LastLine)
	}
}

func headerSymbol(name, file string, repo *catalog.Repo) *api.Symbol {
	return &api.Symbol{
		Name: strings.Clone(name), Kind: "header", Role: symbol.Definition.String(), FilePath: api.NewFilePath(file),
		Line: 1, Column: 1, Signature: `#include "` + name + `"`, Repos: []string{repo.Name}, Confidence: api.Resolved,
	}
}

// A changeKey is equal for the changes that make one entry.
type changeKey struct {
	kind, name          string
	breaks, isUncertain bool
	before, after       place
}

type place struct {
	name, path   string
	line, column int
}

func placeOf(s *api.Symbol) place {
	if s == nil {
		return place{}
	}
	if s.Kind == symbol.Class.String() {
		// Each translation unit may know a class by another forward declaration.
		return place{name: s.Name}
	}
	return place{s.Name, s.Raw(), s.Line, s.Column}
}

func (p place) compare(other place) int {
	return cmp.Or(
		strings.Compare(p.name, other.name), strings.Compare(p.path, other.path), p.line-other.line, p.column-other.column)
}

// An entry is a change with its uses. Of their changes it has the least vague one, and of those the first.
type entry struct {
	*change
	key   changeKey
	first api.Site
	uses  []api.PortUse
}

// A noteKind is a reason why something was not checked. It is the format of the note, for a list of names.
type noteKind string

const (
	notRead      noteKind = "Not checked, because no file of yours includes them or they could not be read: %s."
	cutShort     noteKind = "Checked only in part, because they pass a limit of the C++ front end: %s."
	notGenerated noteKind = "Names that now come from these generated headers, which the index lacks, were not checked: %s."
)

// A changeSet gathers the changes of all files. It is safe for concurrent use.
type changeSet struct {
	mu      sync.Mutex
	entries map[changeKey]*entry
	files   map[string]*ownFile
	uses    int
	notes   map[noteKind]map[string]bool
}

func newChangeSet() *changeSet {
	return &changeSet{
		entries: map[changeKey]*entry{}, files: map[string]*ownFile{}, notes: map[noteKind]map[string]bool{},
	}
}

func (s *changeSet) note(kind noteKind, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.notes[kind] == nil {
		s.notes[kind] = map[string]bool{}
	}
	s.notes[kind][strings.ToValidUTF8(name, "\uFFFD")] = true
}

func (s *changeSet) add(f *ownFile, source *sema.Source, uses []use) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.uses += len(uses); s.uses > maxUses {
		return api.Errorf(api.OverLimit, "the answer has over %d uses; select less of your code with a filter", maxUses)
	}
	for _, u := range uses {
		s.files[f.Path] = f
		listed := api.PortUse{Site: api.Site{FilePath: api.NewFilePath(f.Path)}}
		listed.Line, listed.Column = source.Position(u.offset)
		start, end := source.Line(listed.Line)
		line := strings.TrimRight(source.Text[start:min(end, start+maxTextBytes)], "\r\n")
		listed.Text = strings.Clone(strings.ToValidUTF8(line, "\uFFFD"))
		c := u.change
		key := changeKey{c.kind, c.name, c.breaks, c.isUncertain, placeOf(c.before), placeOf(c.after)}
		e := s.entries[key]
		if e == nil {
			e = &entry{key: key}
			s.entries[key] = e
		}
		if e.change == nil || cmp.Or(c.vagueness()-e.vagueness(), compareSites(listed.Site, e.first)) < 0 {
			e.change = c
			e.first = listed.Site
		}
		e.uses = append(e.uses, listed)
	}
	return nil
}

func compareSites(a, b api.Site) int {
	return cmp.Or(strings.Compare(a.Raw(), b.Raw()), a.Line-b.Line, a.Column-b.Column)
}

// compareEntries puts what breaks first. Of that, headers come first, since a compiler stops at one that is missing.
// Then come the changes with the most uses.
func compareEntries(a, b *entry) int {
	rank := func(e *entry) int {
		switch {
		case e.breaks && e.before != nil && e.before.Kind == "header":
			return 0
		case e.breaks:
			return 1
		case e.isUncertain:
			return 2
		case e.kind == api.Deprecated:
			return 3
		}
		return 4
	}
	return cmp.Or(
		rank(a)-rank(b), len(b.uses)-len(a.uses), a.key.before.compare(b.key.before), a.key.after.compare(b.key.after),
		strings.Compare(a.kind, b.kind), strings.Compare(a.name, b.name))
}

// fill puts the changes and the notes into an answer.
func (s *changeSet) fill(ctx context.Context, answer *api.Port, index *solve.Index) error {
	entries := slices.Collect(maps.Values(s.entries))
	broken := map[string]bool{}
	for _, e := range entries {
		slices.SortFunc(e.uses, func(a, b api.PortUse) int { return compareSites(a.Site, b.Site) })
		e.uses = slices.CompactFunc(e.uses, func(a, b api.PortUse) bool { return a.Raw() == b.Raw() && a.Line == b.Line })
		for i := range e.uses {
			listed := &e.uses[i]
			outline, err := index.Outline(ctx, s.files[listed.Raw()].File)
			if err != nil {
				return err
			}
			listed.In = outline.Enclosing(listed.Line)
			if e.breaks {
				broken[listed.Raw()] = true
			}
		}
	}
	slices.SortFunc(entries, compareEntries)
	answer.BrokenFiles = len(broken)
	answer.Changes = make([]api.PortChange, len(entries))
	for i, e := range entries {
		named := cmp.Or(e.before, e.after, &api.Symbol{Name: e.name, Kind: symbol.Other.String()})
		answer.Changes[i] = api.PortChange{
			Symbol: named.Name, Kind: named.Kind, Change: e.kind, Breaks: e.breaks, Uncertain: e.isUncertain,
			Detail: e.detail, Before: inSomeRepo(e.before), After: inSomeRepo(e.after), Uses: e.uses,
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(s.notes)) {
		names := slices.Sorted(maps.Keys(s.notes[kind]))
		if len(names) > maxNoted {
			names = append(names[:maxNoted], fmt.Sprintf("and %d more", len(names)-maxNoted))
		}
		answer.Notes = append(answer.Notes, fmt.Sprintf(string(kind), strings.Join(names, ", ")))
	}
	return nil
}

// inSomeRepo returns nil for a symbol of the standard library, or of the build's configuration.
func inSomeRepo(s *api.Symbol) *api.Symbol {
	if s == nil || len(s.Repos) == 0 {
		return nil
	}
	return s
}
