// Package eval evaluates TableGen, as its Programmer's Reference describes the language from LLVM 13 to 19.
//
// TableGen builds every record in the order of the text. This package works backwards from a question instead:
// it expands only the defms that can make a name, and evaluates only the last `let` of a field, and what that needs.
// What it cannot work out is value.Unknown, with a reason. It does not check that a program is valid.
//
// A Program is a root file with all its includes, and gives exact values. Expand and Origins run the same evaluator on
// one file, where much is missing, to find which names its records may have.
package eval

import (
	"context"
	"fmt"
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// An environment has the global names.
type environment interface {
	// template finds a class, a deftype or a multiclass. It may return nil.
	template(namespace syntax.Namespace, name string, from *scope) *template
	// startsClasses reports whether a defm's later parent is a class, and not one more multiclass.
	startsClasses(name string, from *scope) bool
	// global finds a record, a defvar or a defset. It may return nil.
	global(name string, from *scope) value.Value
	// record is what !cast finds. It may return nil.
	record(name string, from *scope) *Record
	// exists is !exists without the type. It returns a record, Unset if there is none, or Unknown.
	exists(name string, from *scope) value.Value
}

type limits struct{ depth, list, text int }

// An evaluator is not safe for concurrent use.
type evaluator struct {
	environment
	limits limits
	// isExact says that a missing class may change any field, and that passing any limit ends all work.
	isExact bool

	ctx   context.Context
	steps int
	depth int
	// at is what is being worked on, and failure the first limit that was passed.
	at      syntax.Pos
	failure error

	expressions map[location]*syntax.Expression
	types       map[location]*value.Type
	itemsByName map[*syntax.Statement]map[string][]*syntax.Statement
}

// A location is a span of a file.
type location struct {
	file *syntax.File
	span syntax.Span
}

func newEvaluator(env environment, limits limits, steps int) *evaluator {
	return &evaluator{
		environment: env, limits: limits, steps: steps, ctx: context.Background(),
		expressions: map[location]*syntax.Expression{},
		types:       map[location]*value.Type{},
		itemsByName: map[*syntax.Statement]map[string][]*syntax.Statement{},
	}
}

// Spend is part of value.Budget.
func (e *evaluator) Spend(steps int) bool {
	const checkShift = 12 // The context is checked once in 4,096 steps.
	before := e.steps
	e.steps -= steps
	if e.steps>>checkShift == before>>checkShift {
		return e.steps >= 0
	}
	if err := e.ctx.Err(); err != nil {
		e.fail(err)
	} else if e.steps < 0 {
		e.refuse("evaluation takes too many steps")
	}
	return e.steps >= 0
}

// exhaust gives up the steps that are left.
func (e *evaluator) exhaust() { e.steps = -1 }

// FitsList is part of value.Budget.
func (e *evaluator) FitsList(length int) bool {
	return length <= e.limits.list || e.refuse("a list or a range passes the limit of %d elements", e.limits.list)
}

// FitsString is part of value.Budget.
func (e *evaluator) FitsString(length int) bool {
	return length <= e.limits.text || e.refuse("a string passes the limit of %d bytes", e.limits.text)
}

// enter goes one level deeper, if it may. Then leave must follow.
func (e *evaluator) enter() bool {
	if e.depth == e.limits.depth {
		return e.refuse("recursion passes the limit of %d levels", e.limits.depth)
	}
	if !e.Spend(1) {
		return false
	}
	e.depth++
	return true
}

func (e *evaluator) leave() { e.depth-- }

// refuse notes that a limit was passed, and returns false.
func (e *evaluator) refuse(format string, arguments ...any) bool {
	if e.failure == nil {
		e.fail(&syntax.LimitError{Pos: e.at, Reason: fmt.Sprintf(format, arguments...)})
	}
	return false
}

func (e *evaluator) fail(err error) {
	if e.failure == nil {
		e.failure = err
	}
	if e.isExact {
		e.exhaust()
	}
}

// parse returns the expression in a span.
func (e *evaluator) parse(
	file *syntax.File, span syntax.Span, parse func(*syntax.File, syntax.Span) *syntax.Expression,
) *syntax.Expression {
	parsed := e.expressions[location{file, span}]
	if parsed == nil {
		// Parsing an instance's arguments again at each level of nesting is paid for here.
		if !e.Spend((span.End - span.Start) / 8) {
			return &syntax.Expression{}
		}
		parsed = parse(file, span)
		e.expressions[location{file, span}] = parsed
	}
	return parsed
}

func (e *evaluator) typeOf(span syntax.Span, s *scope) *value.Type {
	key := location{s.source.File, span}
	if t := e.types[key]; t != nil {
		return t
	}
	e.types[key] = &value.Type{} // A deftype of itself finds this.
	if !e.enter() {
		return &value.Type{}
	}
	defer e.leave()
	t := value.ParseType(strings.Join(strings.Fields(s.text(span)), ""), func(name string) *value.Type {
		// Asking a library about every type would load files for nothing.
		if !e.isExact && s.source.Global(syntax.Classes, name) == nil {
			return nil
		}
		if alias := e.template(syntax.Classes, name, s); alias != nil && alias.Kind == syntax.Deftype {
			return e.typeOf(alias.Value, alias.scope)
		}
		return nil
	})
	e.types[key] = t
	return t
}

// itemsNamed returns the fields and assignments of a name in a record's body or in a let, in order.
func (e *evaluator) itemsNamed(l *layer, name string) []*syntax.Statement {
	if len(l.items) == 0 {
		return nil
	}
	byName := e.itemsByName[l.items[0]]
	if byName == nil {
		byName = make(map[string][]*syntax.Statement, len(l.items))
		for _, item := range l.items {
			if item.Kind != syntax.Defvar {
				itemName := l.scope.text(item.Name)
				byName[itemName] = append(byName[itemName], item)
			}
		}
		e.itemsByName[l.items[0]] = byName
	}
	return byName[name]
}
