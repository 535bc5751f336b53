package eval

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
)

// Declarations returns the places that declare the field which an assignment sets. The sources have no paths.
// A `let ... in` may have several, if the records under it have the field from different classes.
func Declarations(file *syntax.File, assignment *syntax.Statement, library Library) []syntax.Pos {
	const steps = 200_000
	d := declarationSearch{
		fragment: newFragment(library, steps), name: file.Source(assignment.Name), seen: map[*syntax.Statement]bool{},
	}
	d.search(assignment.Outer, d.top(file))
	return d.found
}

// A declarationSearch needs no values, so it visits each class and multiclass once.
type declarationSearch struct {
	*fragment
	name  string
	seen  map[*syntax.Statement]bool
	found []syntax.Pos
}

func (d *declarationSearch) search(statement *syntax.Statement, s *scope) {
	if d.seen[statement] || !d.evaluator.enter() {
		return
	}
	defer d.evaluator.leave()
	d.seen[statement] = true
	switch statement.Kind {
	case syntax.Class, syntax.Def:
		// The nearest declaration counts, as the one that a reader of the class would look for.
		if i := slices.IndexFunc(statement.Body, func(item *syntax.Statement) bool {
			return item.Kind == syntax.Field && s.source.Spells(item.Name, d.name)
		}); i >= 0 {
			d.found = append(d.found, s.pos(statement.Body[i].Name.Start))
			return
		}
	default:
		for _, inner := range slices.Concat(statement.Body, statement.Else) {
			d.search(inner, s)
		}
	}
	for i, parent := range statement.Parents {
		name := s.text(parent.Name)
		namespace := syntax.Classes
		if statement.Kind == syntax.Multiclass || statement.Kind == syntax.Defm && (i == 0 || !d.startsClasses(name, s)) {
			namespace = syntax.Multiclasses
		}
		if t := d.template(namespace, name, s); t != nil {
			d.search(t.Statement, t.scope)
		}
	}
}
