package xref

// This file finds the uses of a target that has several spellings.
//
// A generated name has no declaration for the C++ front end to find, so its uses are classified by their text: a use
// refers to the target if looking it up leads there. Records in TableGen, and C++ variables and classes, are resolved
// in the usual way, each as a part of the target.

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

// A Term is a whole word that the lines with some of a target's uses have.
type Term struct {
	Text string
	// Languages are those of the files. None means wherever an ordinary name may be used.
	Languages []string
	InStrings bool
	// IsSpelling means that the text is not the name of a symbol, so a file that defines such a name is no nearer.
	IsSpelling bool
	// Besides, if set, is another word that the file has.
	Besides string
}

type spelledUses struct {
	terms []Term
	parts []*part
	// ownRepos are those where the target's name is an ordinary one.
	ownRepos *roaring.Bitmap
}

// A part is a record, a variable or a class that a source leads to, or the accessor of an argument.
type part struct {
	Target
	// listedAs is its entity among the whole target's matches.
	listedAs solve.Entity
	// class is the C++ class of an accessor, and rivals are the accessors of all classes with its last name.
	class  string
	rivals []spelling.Hit
}

// linkSpellings prepares a search for all the spellings of the target, if it has any other than its name.
func (t *Target) linkSpellings(ctx context.Context) error {
	err := t.addSpelledRecords(ctx)
	if err == nil && len(t.sources) == 0 && t.machineWord == nil {
		// A bare name asks for the lines that have it. Only a pass's name is never in code.
		err = t.addAmbiguous(ctx, func(n profile.Notation) bool { return !t.NameOnly || n == profile.Pass })
	}
	if err != nil || len(t.sources) == 0 && t.machineWord == nil {
		return err
	}
	t.uses = &spelledUses{ownRepos: roaring.AndNot(t.Repos, t.spelledRepos())}
	if !t.uses.ownRepos.IsEmpty() {
		t.uses.addTerm(Term{Text: t.Name})
	}
	if t.machineWord != nil {
		t.uses.addTerm(Term{Text: t.machineWord.text, Languages: profile.Usages[profile.MIR].Languages})
	}
	var bareNames []spelling.Word
	for i := range t.sources {
		t.addParts(&t.sources[i])
		bareNames = t.uses.addSpellings(t.sources[i].Spellings, bareNames)
	}
	for _, p := range t.uses.parts {
		p.finish()
		_, class := symbol.Split(p.class)
		if p.rivals, err = t.resolver.Spellings.FindAccessors(ctx, symbol.Join(class, p.Name), p.Repos); err != nil {
			return err
		}
	}
	// Other records may generate the same names, and be nearer to a use.
	rivals, err := t.resolver.Spellings.Find(ctx, bareNames, t.spelledRepos())
	t.tables = append(t.tables, rivals...)
	return err
}

// addSpelledRecords makes sources of the records that a place in TableGen names, if they have other spellings.
func (t *Target) addSpelledRecords(ctx context.Context) error {
	if t.usedIn == "" || t.usedAt != nil || len(t.sources) > 0 || t.machineWord != nil {
		return nil
	}
	var hits []spelling.Hit
	for _, m := range t.Matches {
		if m.Kind != symbol.Record || m.Scope != "" || !m.Resolved {
			continue
		}
		tables, err := t.resolver.Spellings.FindIn(ctx, m.File.Path, m.Repos)
		if err != nil {
			return err
		}
		t.tables = append(t.tables, tables...)
		for _, hit := range tables.Lookup(spelling.Word{Notation: profile.TableGen, Text: t.Name}) {
			if hit.File.Path == m.File.Path {
				hits = append(hits, hit)
			}
		}
	}
	return t.addHits(ctx, hits, nil, false)
}

func (u *spelledUses) addTerm(term Term) {
	isSame := func(other Term) bool {
		return other.Text == term.Text && other.Besides == term.Besides && slices.Equal(other.Languages, term.Languages)
	}
	if !slices.ContainsFunc(u.terms, isSame) {
		u.terms = append(u.terms, term)
	}
}

// addSpellings adds the terms of some spellings, and appends the C++ names that may be used without a qualifier.
func (u *spelledUses) addSpellings(spellings []spelling.Spelling, bareNames []spelling.Word) []spelling.Word {
	for _, s := range spellings {
		usage, isUsed := profile.Usages[s.Notation]
		if !isUsed || !strings.HasPrefix(s.Text, usage.Prefix) {
			continue
		}
		scope, text := symbol.Split(s.Text)
		if s.NeedsScope() {
			_, innermost := symbol.Split(scope)
			text = symbol.Join(innermost, text)
		} else if bare := (spelling.Word{Notation: profile.Cxx, Text: text}); s.Notation == profile.Cxx {
			if !slices.Contains(bareNames, bare) {
				bareNames = append(bareNames, bare)
			}
		}
		u.addTerm(Term{Text: text, Languages: usage.Languages, InStrings: usage.InStrings, IsSpelling: true})
	}
	return bareNames
}

func (t *Target) addParts(s *source) {
	for _, m := range s.matches {
		p := &part{Target: Target{resolver: t.resolver, Name: m.Name, Repos: m.Repos, isExact: true}, listedAs: m.Entity}
		term := Term{Text: m.Name, Languages: profile.Usages[profile.Cxx].Languages}
		switch {
		case s.Kind == spelling.Argument:
			p.Name = t.Name
			p.class = s.Class
			term.Text = t.Name
			_, term.Besides = symbol.Split(s.Class)
		case s.Kind == spelling.Record && s.Spellings[len(s.Spellings)-1].Notation == profile.TableGen:
			p.Name = s.Name
			term = Term{Text: s.Name, Languages: []string{"TableGen"}}
			// A use of a pasted name resolves to its defm, whose own line has only a part of the name.
			m.Entity.Name = m.QualifiedName()
			t.uses.addTerm(Term{Text: m.Name, Languages: term.Languages})
		case m.Kind != symbol.Variable && m.Kind != symbol.Class:
			continue
		}
		t.uses.addTerm(term)
		t.uses.addPart(p, m)
	}
}

func (u *spelledUses) addPart(p *part, m solve.Match) {
	if i := slices.IndexFunc(u.parts, func(other *part) bool { return other.listedAs == p.listedAs }); i >= 0 {
		p = u.parts[i]
		p.Repos = roaring.Or(p.Repos, m.Repos)
	} else {
		u.parts = append(u.parts, p)
	}
	p.Matches = append(p.Matches, m)
}

// ownRepos returns those in which the target's name is resolved as any other is.
func (t *Target) ownRepos() *roaring.Bitmap {
	if t.uses == nil {
		return t.Repos
	}
	return t.uses.ownRepos
}

// IsSpelled reports whether LinkRecords has found that the target's uses have other text than its name.
func (t *Target) IsSpelled() bool { return t.uses != nil }

// Terms returns what to search for to find the target's uses.
func (t *Target) Terms() []Term {
	if t.uses == nil {
		return []Term{{Text: t.Name}}
	}
	return t.uses.terms
}

// Names returns the bare names whose uses must be described or analysed.
func (t *Target) Names() []string {
	names := []string{t.Name}
	if t.uses != nil {
		for _, p := range t.uses.parts {
			names = append(names, p.Name)
		}
	}
	return names
}

// MayBeNamedBy reports whether Classify could accept a use.
func (t *Target) MayBeNamedBy(use *Use) bool { return t.uses != nil || t.Name == use.Name }

// Resolves reports whether it takes more than its line to classify a name in a file.
func (t *Target) Resolves(name string, file *solve.File) bool {
	if name == t.Name && t.ownRepos().Intersects(file.Repos) {
		return true
	}
	return t.uses != nil && slices.ContainsFunc(t.uses.parts, func(p *part) bool {
		isInItsLanguage := file.Syntax == symbol.TableGen || p.class != "" || p.Matches[0].File.Syntax == file.Syntax
		return p.Name == name && isInItsLanguage && p.Repos.Intersects(file.Repos)
	})
}

func (t *Target) classifySpelled(v *solve.View, file *solve.File, use *Use) solve.Classification {
	if !v.Within(t.Repos) {
		return solve.Classification{}
	}
	if t.machineWord != nil && slices.Contains(use.Words, spelling.Word{Notation: profile.MIR, Text: t.machineWord.text}) {
		return t.classifyMachineWord(v, file)
	}
	if v.Within(t.uses.ownRepos) {
		if use.Name != t.Name {
			return solve.Classification{}
		}
		return t.classify(v, file, use)
	}
	for i := range t.sources {
		if m := &t.sources[i].matches[0]; m.Location() == file.At(use.Line, use.Column) && v.Within(m.Repos) {
			return solve.Classification{
				Refers: true, Resolved: m.Resolved, Reason: m.Reason, Role: symbol.Definition, Kind: m.Kind, Entity: m.Entity,
			}
		}
	}
	for _, p := range t.uses.parts {
		if p.Name != use.Name || !v.Within(p.Repos) {
			continue
		}
		if c := p.classify(v, file, use); c.Refers {
			c.Entity = p.listedAs
			return c
		}
	}
	return t.classifyWords(v, file, use)
}

func (p *part) classify(v *solve.View, file *solve.File, use *Use) solve.Classification {
	switch {
	case p.class == "" && (p.Matches[0].File.Syntax == file.Syntax || file.Syntax == symbol.TableGen):
		return p.Target.classify(v, file, use)
	case p.class == "" || use.Analyzed == nil:
		return solve.Classification{}
	}
	return p.classifyAccessor(v, file, use)
}

// classifyWords looks up the words of a use, as a request for their definition would.
func (t *Target) classifyWords(v *solve.View, file *solve.File, use *Use) solve.Classification {
	for _, word := range use.Words {
		for _, hit := range bestHits(v, t.tables.Lookup(word), foldersOf(file.Path), word.Notation == profile.Cxx) {
			i := slices.IndexFunc(t.sources, func(s source) bool { return s.ID() == hit.ID() && v.Within(s.Repos) })
			if i < 0 {
				continue
			}
			c := solve.Classification{Refers: true, Reason: cmp.Or(hit.Doubt, t.sources[i].Doubt)}
			c.Resolved = c.Reason == ""
			c.Entity = t.sources[i].matches[0].Entity
			switch {
			case use.Declares:
				c.Role = symbol.Declaration
				c.Kind = symbol.Function
			case word.Notation == profile.Cxx && !strings.Contains(word.Text, "::") && isFar(hit.File.Path, file.Path):
				c.Resolved = false
				c.Reason = "the name has no qualifier, and the file is far from the record's"
			}
			return c
		}
	}
	return solve.Classification{}
}

func isFar(definer, user string) bool {
	return strings.Contains(definer, "/") && spelling.Nearness(definer, foldersOf(user)) == 0
}
