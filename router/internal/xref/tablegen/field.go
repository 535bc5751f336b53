package tablegen

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	td "github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/tdscan"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// fieldIn finds a field of a class or a record, or else in the nearest class above it that declares one.
func (v *view) fieldIn(owner solve.Def, name string) solve.Def {
	const maxClasses = 400
	queue := []solve.Def{owner}
	for i := 0; i < len(queue) && i < maxClasses; i++ {
		class := queue[i]
		for _, d := range v.inFileFrom(class.File, name, class.FirstLine, 0) {
			if d.Line > class.LastLine {
				break
			}
			if d.Kind == symbol.Field && d.Scope == class.QualifiedName() {
				return d
			}
		}
		for _, parent := range v.parents(class, nil) {
			isParent := func(d solve.Def) bool { return d.Location() == parent.Location() }
			if parent.Resolved && !slices.ContainsFunc(queue, isParent) {
				queue = append(queue, parent.Def)
			}
		}
	}
	return solve.Def{}
}

// ownField finds a field of the class or the def that a line is in.
func (v *view) ownField(file *solve.File, name string, line int) solve.Def {
	if !slices.ContainsFunc(v.Lookup(inTableGen(name)), func(d solve.Def) bool { return d.Kind == symbol.Field }) {
		return solve.Def{}
	}
	if owners := tdscan.RecordsAround(v.Outline(file), line); len(owners) > 0 {
		return v.fieldIn(solve.Def{Symbol: &owners[0], File: file}, name)
	}
	return solve.Def{}
}

// objectOf returns the class or the record that a chain of names such as info.Type has its fields from.
func (v *view) objectOf(file *solve.File, chain []cuse.Step, line int) solve.Def {
	name := chain[len(chain)-1].Text
	var holder solve.Def
	if len(chain) == 1 {
		holder = v.valueNamed(file, name, line)
	} else if object := v.objectOf(file, chain[:len(chain)-1], line); object.Symbol != nil {
		holder = v.fieldIn(object, name)
	}
	if holder.Symbol == nil || holder.Kind == symbol.Record {
		return holder
	}
	class := holder.Type
	if list, isElement := strings.CutPrefix(class, symbol.ElementOf); isElement {
		holder = v.valueNamed(file, list, holder.Line)
		if holder.Symbol == nil {
			return solve.Def{}
		}
		class = strings.TrimSuffix(strings.TrimPrefix(holder.Type, "list<"), ">")
	}
	if class == "" {
		return solve.Def{}
	}
	return resolvedDefinition(v.global(holder.File, class, symbol.Class))
}

// valueNamed finds the argument, the variable, the field or the record that a name stands for on a line.
func (v *view) valueNamed(file *solve.File, name string, line int) solve.Def {
	if name == "" {
		return solve.Def{}
	}
	if bound := tdscan.BoundAt(v.Outline(file), name, line); bound != nil {
		return solve.Def{Symbol: bound, File: file}
	}
	if field := v.ownField(file, name, line); field.Symbol != nil {
		return field
	}
	return resolvedDefinition(v.global(file, name, symbol.Record))
}

func resolvedDefinition(referents []Referent) solve.Def {
	for _, r := range referents {
		if r.Resolved && r.Role == symbol.Definition {
			if r.inner.Symbol != nil {
				return r.inner
			}
			return r.Def
		}
	}
	return solve.Def{}
}

// resolveField resolves a field after a dot or a let.
func (v *view) resolveField(file *solve.File, use *cuse.Use) []Referent {
	var field solve.Def
	if objects := use.Path[:len(use.Path)-1]; len(objects) == 0 {
		// Only a name that several classes declare is worth parsing the file for.
		if len(v.visibleFields(file, use.Name)) > 1 {
			if declarations := v.fieldsOfLet(file, use); len(declarations) > 0 {
				return declarations
			}
		}
		field = v.ownField(file, use.Name, use.Line)
	} else if object := v.objectOf(file, objects, use.Line); object.Symbol != nil {
		field = v.fieldIn(object, use.Name)
	}
	if field.Symbol != nil {
		return []Referent{{Def: field, Resolved: true}}
	}
	return v.visibleFields(file, use.Name)
}

// fieldsOfLet finds the field that a let sets, in the classes of the records that the let applies to.
func (v *view) fieldsOfLet(file *solve.File, use *cuse.Use) (referents []Referent) {
	library, parsed := v.libraryOf(file)
	assignment := statementAt(parsed, use.Line, use.Column)
	if assignment == nil || assignment.Kind != syntax.Assignment || !parsed.Spells(assignment.Name, use.Name) {
		return nil
	}
	declarations := eval.Declarations(parsed, assignment, library.find)
	for _, pos := range declarations {
		line, column := pos.Position()
		for _, r := range v.declaredAt(library.files[pos.Source.File], use.Name, line, column) {
			r.Resolved = len(declarations) == 1
			referents = append(referents, r)
		}
	}
	return referents
}

// visibleFields returns all the fields of a name that a file may see. Visibility does not choose among them.
func (v *view) visibleFields(from *solve.File, name string) []Referent {
	return v.memoize(memoKey{name, symbol.Field, from.FileID}, func() (referents []Referent) {
		includes := v.Outline(from).Includes()
		visibility := func(d solve.Def) td.Visibility { return td.VisibilityOf(d.File.Path, from.Path, includes) }
		for _, d := range v.Lookup(inTableGen(name)) {
			if d.Kind == symbol.Field && visibility(d).IsVisible() && v.Within(d.File.Repos) {
				referents = append(referents, Referent{Def: d})
			}
		}
		slices.SortStableFunc(referents, func(a, b Referent) int { return int(visibility(b.Def) - visibility(a.Def)) })
		// Another project's headers only count if this project has no such field.
		if len(referents) > 0 && visibility(referents[0].Def) > td.Shared {
			referents = slices.DeleteFunc(referents, func(r Referent) bool { return visibility(r.Def) == td.Shared })
		}
		if len(referents) == 1 {
			referents[0].Resolved = true
		}
		return referents
	})
}
