package tablegen

import (
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	td "github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

func inTableGen(name string) wire.Lookup { return wire.Lookup{Name: name, Syntax: symbol.TableGen} }

// resolve returns what a word outside a code block refers to.
func (v *view) resolve(file *solve.File, use *cuse.Use) []Referent {
	switch {
	case use.Form == cuse.Local:
		return v.declaredAt(file, use.Name, use.LocalLine, use.LocalColumn)
	case use.Form == cuse.Declared:
		return v.declaredAt(file, use.Name, use.Line, use.Column)
	case use.Form == cuse.Conditional:
		return nil
	case use.Wants == symbol.Field:
		return v.resolveField(file, use)
	case use.Wants == symbol.Record:
		if field := v.ownField(file, use.Name, use.Line); field.Symbol != nil {
			return []Referent{{Def: field, Resolved: true}}
		}
	}
	return v.global(file, use.Name, use.Wants)
}

func (v *view) declaredAt(file *solve.File, name string, line, column int) []Referent {
	for _, d := range v.inFileFrom(file, name, line, column) {
		if d.Line != line || d.Column != column {
			break
		}
		if d.Flags&symbol.Hint == 0 {
			return []Referent{{Def: d, Resolved: true}}
		}
	}
	return nil
}

func isGlobal(d solve.Def, kind symbol.Kind) bool {
	if d.Scope != "" || d.Flags&(symbol.Hint|symbol.Bound) != 0 {
		return false
	}
	switch d.Kind {
	case symbol.Typedef:
		return kind == symbol.Class
	case symbol.Variable:
		return kind == symbol.Record
	default:
		return kind == d.Kind && d.Type != symbol.DefmType
	}
}

// global finds the class, the multiclass or the value that a file means by a name.
func (v *view) global(from *solve.File, name string, kind symbol.Kind) []Referent {
	return v.memoize(memoKey{name, kind, from.FileID}, func() []Referent {
		all := v.literalGlobals(name, kind)
		switch best := v.nearest(from, all); {
		case len(best) > 0 && best[0].Resolved:
			return best
		case kind == symbol.Record:
			all = append(all, v.pastedRecords(name)...)
		case kind == symbol.Multiclass:
			// After its multiclasses, a defm may list classes.
			all = append(all, v.literalGlobals(name, symbol.Class)...)
		}
		return v.nearest(from, all)
	})
}

// literalGlobals returns the globals whose name is written out, in all the selected repos.
func (v *view) literalGlobals(name string, kind symbol.Kind) (referents []Referent) {
	for _, d := range v.Lookup(inTableGen(name)) {
		if isGlobal(d, kind) {
			referents = append(referents, Referent{Def: d, Resolved: true})
		}
	}
	return referents
}

// nearest keeps the referents nearest to a file. They stay resolved if they are visible and all in one file.
func (v *view) nearest(from *solve.File, referents []Referent) (best []Referent) {
	includes := v.Outline(from).Includes()
	visibility := map[*solve.File]td.Visibility{}
	for _, r := range referents {
		visibility[r.File] = td.VisibilityOf(r.File.Path, from.Path, includes)
	}
	// A class that is declared nearby may be defined further away in the same project.
	isForwardDeclared := func(r Referent) bool {
		return r.Flags&symbol.Empty != 0 && slices.ContainsFunc(referents, func(o Referent) bool {
			return o.Flags&symbol.Empty == 0 && visibility[o.File] > td.Shared && v.Within(o.File.Repos)
		})
	}
	sorted := slices.Clone(referents)
	slices.SortStableFunc(sorted, func(a, b Referent) int { return int(visibility[b.File] - visibility[a.File]) })
	for _, r := range sorted {
		if len(best) > 0 && visibility[r.File] < visibility[best[0].File] {
			break
		}
		if (!r.File.Test || from.Test) && v.Within(r.File.Repos) && !isForwardDeclared(r) {
			best = append(best, r)
		}
	}
	isAmbiguous := SpansFiles(best)
	for i := range best {
		best[i].Resolved = best[i].Resolved && !isAmbiguous && visibility[best[i].File].IsVisible()
	}
	return best
}
