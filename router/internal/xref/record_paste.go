package xref

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen"
)

// parsed returns nil, and notes the need, if a TableGen file is not at hand.
// The cache has it by content alone, so it outlives generations; only a caller who sees the file knows its hash.
func (x *Index) parsed(file *File) *tablegen.File {
	program := x.programs[file.Blob]
	if program == nil {
		if program = x.cache.get(cacheKey{file: wire.FileID{Blob: file.Blob}}).program; program == nil {
			x.missingPrograms[file.Blob] = file.FileID
			return nil
		}
		x.programs[file.Blob] = program
	}
	return program
}

func (v *View) parsed(file *File) *tablegen.File {
	program := v.index.parsed(file)
	if program == nil {
		panic(&interruption{})
	}
	return program
}

func (x *Index) fetchPrograms(ctx context.Context) error {
	var asked []wire.Inspection
	for _, file := range x.missingPrograms {
		asked = append(asked, wire.Inspection{FileID: file, Text: true})
	}
	clear(x.missingPrograms)
	inspected, err := x.Inspect(ctx, asked)
	for i := range inspected {
		program := tablegen.Parse(inspected[i].Text)
		if x.programs[asked[i].Blob] = program; inspected[i].File.Repos != nil {
			x.cache.put(cacheKey{file: wire.FileID{Blob: asked[i].Blob}}, cached{program: program})
		}
	}
	return err
}

// pastedRecords finds the defs and defms that paste a name together, in any target.
func (v *View) pastedRecords(name string) []meaning {
	return v.remember(recordQuestion{name: name}, func() []meaning {
		return v.expandAll(name, v.hintsOf(name, tablegen.KeysFor(name)), false)
	})
}

// hintsOf returns the hints under some keys that a name fits.
func (v *View) hintsOf(name string, keys []string) (hints []Def) {
	for _, key := range keys {
		v.index.table(inTableGen(key)) // all in one round
	}
	for _, key := range keys {
		for _, d := range v.Lookup(inTableGen(key)) {
			if d.Flags&symbol.Hint != 0 && tablegen.Matches(cmp.Or(d.Type, d.Name), name) {
				hints = append(hints, d)
			}
		}
	}
	slices.SortStableFunc(hints, compareDefs)
	return hints
}

// expandAll runs the defs and defms at the places of some symbols, which are in order, and returns those that make a name.
func (v *View) expandAll(name string, starts []Def, withNamespace bool) []meaning {
	for _, d := range starts {
		if d.File.Repos.Intersects(v.repos) {
			v.index.parsed(d.File) // all in one round
		}
	}
	starts = v.Present(starts)
	var all []pasting
	for len(starts) > 0 {
		count := 1
		for count < len(starts) && starts[count].File.FileID == starts[0].File.FileID {
			count++
		}
		all, starts = append(all, v.expandIn(name, starts[:count], withNamespace)...), starts[count:]
	}
	return likeliest(all)
}

// A pasting is a meaning, with how much of the name was worked out.
type pasting struct {
	meaning
	isExact bool
	known   int
}

func (v *View) expandIn(name string, starts []Def, withNamespace bool) (pastings []pasting) {
	file, parsed := starts[0].File, v.parsed(starts[0].File)
	var among []*tablegen.Statement
	for _, d := range starts {
		if s := parsed.At(parsed.Line(d.Line).Start + d.Column - 1); s != nil {
			among = append(among, s)
		}
	}
	files := map[*tablegen.File]*File{parsed: file}
	library := func(namespace tablegen.Namespace, global string) *tablegen.File {
		wants := [...]symbol.Kind{tablegen.Values: symbol.Record, tablegen.Classes: symbol.Class, tablegen.Multiclasses: symbol.Multiclass}
		d := v.spelledNearest(file, global, wants[namespace])
		if d.Symbol == nil {
			return nil
		}
		files[v.parsed(d.File)] = d.File
		return v.parsed(d.File)
	}
	for _, origin := range parsed.Origins(name, among, library) {
		outer, _ := symbol.OfStatement(parsed, origin.Outer)
		p := pasting{meaning: meaning{Def: Def{&outer, file}}, isExact: origin.Pattern == name}
		p.sure = p.isExact && origin.IsCertain
		if origin.Inner != nil {
			p.known = len(origin.Pattern) - strings.Count(origin.Pattern, tablegen.Hole)
			if inner, _ := symbol.OfStatement(origin.InnerFile, origin.Inner); origin.Inner != origin.Outer {
				p.inner = Def{&inner, files[origin.InnerFile]}
			}
		}
		if withNamespace {
			p.namespace = origin.Field("Namespace")
		}
		pastings = append(pastings, p)
	}
	return pastings
}

// spelledNearest is the look-up that evaluating a name needs. It never evaluates another.
func (v *View) spelledNearest(user *File, name string, wants symbol.Kind) Def {
	for _, m := range v.nearest(user, v.spelled(name, wants)) {
		if m.Role == symbol.Definition && tablegen.NearnessOf(m.File.Path, user.Path, v.Outline(user).Includes()).IsVisible() {
			return m.Def
		}
	}
	return Def{}
}

// likeliest keeps what is known to make the name. Failing that, it keeps the patterns that say most of it.
func likeliest(pastings []pasting) (meanings []meaning) {
	most, hasSure := 0, map[*File]bool{}
	for _, p := range pastings {
		most, hasSure[p.File] = max(most, p.known), hasSure[p.File] || p.sure
	}
	for _, p := range pastings {
		// A name is defined once in a program, so a certain origin rules out the other arms of conditions.
		isRuledOut := !p.sure && hasSure[p.File]
		isRepeat := slices.ContainsFunc(meanings, func(m meaning) bool {
			return m.Place() == p.Place() && (m.inner.Symbol == nil || p.inner.Symbol == nil || m.inner.Place() == p.inner.Place())
		})
		if p.known == most && !isRuledOut && !isRepeat {
			meanings = append(meanings, p.meaning)
		}
	}
	return meanings
}
