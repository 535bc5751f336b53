package xref

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen"
)

// fieldIn finds a field of a class or a record, or else in the nearest class above it that declares one.
func (v *View) fieldIn(owner Def, name string) Def {
	const mostClasses = 400
	queue := []Def{owner}
	for i := 0; i < len(queue) && i < mostClasses; i++ {
		class := queue[i]
		for _, d := range v.InFile(class.File, name) {
			if d.Kind == symbol.Field && d.Scope == class.QualifiedName() && class.FirstLine <= d.Line && d.Line <= class.LastLine {
				return d
			}
		}
		for _, parent := range v.parentsOf(class) {
			if parent.sure && !slices.ContainsFunc(queue, func(d Def) bool { return d.Place() == parent.Place() }) {
				queue = append(queue, parent.Def)
			}
		}
	}
	return Def{}
}

// ownField finds a field of the class or the def that a line is in.
func (v *View) ownField(file *File, name string, line int) Def {
	if !slices.ContainsFunc(v.Lookup(inTableGen(name)), func(d Def) bool { return d.Kind == symbol.Field }) {
		return Def{}
	}
	if owners := v.Outline(file).RecordsAround(line); len(owners) > 0 {
		return v.fieldIn(Def{&owners[0], file}, name)
	}
	return Def{}
}

// objectOf returns the class or the record that a chain of names such as info.Type has its fields from.
func (v *View) objectOf(file *File, chain []cuse.Step, line int) Def {
	name := chain[len(chain)-1].Text
	var holder Def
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
		if holder = v.valueNamed(file, list, holder.Line); holder.Symbol == nil {
			return Def{}
		}
		class = strings.TrimSuffix(strings.TrimPrefix(holder.Type, "list<"), ">")
	}
	if class == "" {
		return Def{}
	}
	return onlyOne(v.global(holder.File, class, symbol.Class))
}

// valueNamed finds the argument, the variable, the field or the record that a name stands for on a line.
func (v *View) valueNamed(file *File, name string, line int) Def {
	if name == "" {
		return Def{}
	}
	if bound := v.Outline(file).BoundAt(name, line); bound != nil {
		return Def{bound, file}
	}
	if field := v.ownField(file, name, line); field.Symbol != nil {
		return field
	}
	return onlyOne(v.global(file, name, symbol.Record))
}

func onlyOne(meanings []meaning) Def {
	for _, m := range meanings {
		if m.sure && m.Role == symbol.Definition {
			if m.inner.Symbol != nil {
				return m.inner
			}
			return m.Def
		}
	}
	return Def{}
}

// fieldMeanings resolves a field after a dot or a let.
func (v *View) fieldMeanings(file *File, use *cuse.Use) (meanings []meaning) {
	var field, guess Def
	if objects := use.Path[:len(use.Path)-1]; len(objects) == 0 {
		if field = v.ownField(file, use.Name, use.Line); field.Symbol == nil {
			guess = v.fieldOfNext(file, use)
		}
	} else if object := v.objectOf(file, objects, use.Line); object.Symbol != nil {
		field = v.fieldIn(object, use.Name)
	}
	if field.Symbol != nil {
		return []meaning{{Def: field, sure: true}}
	}
	meanings = slices.Clone(v.visibleFields(file, use.Name))
	if guess.Symbol != nil {
		slices.SortStableFunc(meanings, func(a, b meaning) int { return rank(a.Place() == guess.Place()) - rank(b.Place() == guess.Place()) })
	}
	return meanings
}

// fieldOfNext takes the first record after `let ... in` for a sample of those that it applies to.
func (v *View) fieldOfNext(file *File, use *cuse.Use) Def {
	const reach = 12
	for _, next := range v.Outline(file).Between(use.Line, use.Line+reach) {
		if len(next.Bases) > 0 && len(v.visibleFields(file, use.Name)) > 1 {
			return v.fieldIn(Def{&next, file}, use.Name)
		}
	}
	return Def{}
}

// visibleFields returns all the fields of a name that a file may see. Nearness does not choose among them.
func (v *View) visibleFields(user *File, name string) []meaning {
	return v.remember(recordQuestion{name, symbol.Field, user.FileID}, func() (meanings []meaning) {
		includes := v.Outline(user).Includes()
		grade := func(d Def) tablegen.Nearness { return tablegen.NearnessOf(d.File.Path, user.Path, includes) }
		for _, d := range v.Lookup(inTableGen(name)) {
			if d.Kind == symbol.Field && grade(d).IsVisible() && v.Within(d.File.Repos) {
				meanings = append(meanings, meaning{Def: d})
			}
		}
		slices.SortStableFunc(meanings, func(a, b meaning) int { return int(grade(b.Def) - grade(a.Def)) })
		// Another project's headers only count if this project has no such field.
		if len(meanings) > 0 && grade(meanings[0].Def) > tablegen.Shared {
			meanings = slices.DeleteFunc(meanings, func(m meaning) bool { return grade(m.Def) == tablegen.Shared })
		}
		if len(meanings) == 1 {
			meanings[0].sure = true
		}
		return meanings
	})
}
