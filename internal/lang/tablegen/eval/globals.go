package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// recordSteps is what a record or a postponed statement is charged, for its memory.
const recordSteps = 32

// globals is the environment of a whole program.
//
// Its table of records fills as names are asked for. A defm is postponed under its NAME, which is part of nearly
// every name that it makes, and a loop under the empty name.
type globals struct {
	*evaluator
	expander  expander
	templates [syntax.Multiclasses + 1]map[string]*template
	variables map[string]*variable
	records   map[string]*Record
	// statements are the top-level defs, defms, loops and ifs, and order is that of the last top-level statement.
	statements []topLevel
	order      int
	// lacksParent is set if a top-level statement derives from what is not defined.
	lacksParent bool

	// postponed has the work that is not done, by NAME, and queue has it and maybe more, in any order.
	postponed map[string][]*work
	queue     []*work
	// current is the order of the work in progress, or zero. All work up to the order doneUpTo is done.
	current, doneUpTo int
	// firstUncertain is the order of the first statement whose records are not all known, or zero.
	firstUncertain int
}

type topLevel struct {
	*syntax.Statement
	scope *scope
}

// A variable is a global defvar or a defset.
type variable struct {
	binding
	set *syntax.Statement
	// end is the order of a defset's last statement.
	end int
}

type work struct {
	order int
	// run is nil once it has started.
	run func()
}

func newGlobals() *globals {
	g := &globals{variables: map[string]*variable{}, records: map[string]*Record{}, postponed: map[string][]*work{}}
	g.templates[syntax.Classes] = map[string]*template{}
	g.templates[syntax.Multiclasses] = map[string]*template{}
	g.evaluator = newEvaluator(g, limits{depth: maxDepth, list: maxListItems, text: maxTextBytes}, 0)
	g.isExact = true
	g.expander = expander{evaluator: g.evaluator, visit: g.add, schedule: g.postpone}
	return g
}

// declare notes the names that top-level statements define, and returns the scope after them.
func (g *globals) declare(statements []*syntax.Statement, s *scope) *scope {
	for _, statement := range statements {
		g.at = s.pos(statement.Whole.Start)
		if !g.Spend(recordSteps / 4) {
			break
		}
		g.order++
		now := s.setting
		now.order = g.order
		s = g.declareOne(statement, s.with(now))
	}
	return s
}

func (g *globals) declareOne(statement *syntax.Statement, s *scope) *scope {
	g.checkParents(statement, s)
	switch statement.Kind {
	case syntax.Class, syntax.Deftype:
		g.declareTemplate(syntax.Classes, statement, s)
	case syntax.Multiclass:
		g.declareTemplate(syntax.Multiclasses, statement, s)
	case syntax.Defvar:
		if s.isLocal {
			return s.define(statement)
		}
		g.variables[s.text(statement.Name)] = &variable{binding: binding{span: statement.Value, scope: s}}
	case syntax.Defset:
		after := g.declare(statement.Body, s)
		g.variables[s.text(statement.Name)] = &variable{binding: binding{scope: s}, set: statement, end: g.order}
		return after
	case syntax.Let:
		g.declare(statement.Body, s.under(statement))
	case syntax.Include:
		if included := s.source.Included[statement.Whole.Start]; included != nil {
			return g.declare(included.Statements, s.in(included)).in(s.source)
		}
		g.firstUncertain = cmp.Or(g.firstUncertain, s.order)
	default:
		g.declareRecords(statement, s)
	}
	return s
}

func (g *globals) checkParents(statement *syntax.Statement, s *scope) {
	for _, parent := range statement.Parents {
		name := s.source.Text[parent.Name.Start:parent.Name.End]
		if g.templates[syntax.Classes][string(name)] == nil && g.templates[syntax.Multiclasses][string(name)] == nil {
			g.lacksParent = true
		}
	}
}

func (g *globals) declareTemplate(namespace syntax.Namespace, statement *syntax.Statement, s *scope) {
	name := s.text(statement.Name)
	switch earlier := g.templates[namespace][name]; {
	case earlier == nil:
		g.templates[namespace][name] = &template{Statement: statement, scope: s}
	case earlier.IsForward && !statement.IsForward:
		g.templates[namespace][name] = &template{Statement: statement, scope: s, wasDeclared: true}
	}
}

func (g *globals) declareRecords(statement *syntax.Statement, s *scope) {
	g.statements = append(g.statements, topLevel{statement, s})
	if !statement.HasRecords {
		return
	}
	run := func() { g.expander.runOne(statement, s, expansion{isCertain: true}) }
	// A name that is one word is its own text, unless a defvar has it.
	if name, _, isWord := s.source.NameOf(statement); isWord && statement.Kind != syntax.Foreach && s.name == "" {
		g.postpone(name, s, run)
	} else {
		g.postpone("", s, run)
	}
}

func (g *globals) postpone(name string, s *scope, run func()) {
	if len(name) > tablegen.MaxNameBytes || strings.Contains(name, tablegen.Hole) {
		name = ""
	}
	if g.Spend(recordSteps / 4) {
		w := &work{order: s.order, run: run}
		g.postponed[name] = append(g.postponed[name], w)
		g.queue = append(g.queue, w)
	}
}

// add enters a record that the expander has found.
func (g *globals) add(origin Origin) {
	if origin.Inner == nil || !origin.IsCertain || strings.Contains(origin.Pattern, tablegen.Hole) {
		if g.firstUncertain == 0 || g.current < g.firstUncertain {
			g.firstUncertain = g.current
		}
	} else if g.records[origin.Pattern] == nil && g.Spend(recordSteps) {
		g.records[origin.Pattern] = origin.Record()
	}
}

// do runs some work, unless it has been started or comes after an order. It reports whether it ran it.
func (g *globals) do(w *work, upTo int) bool {
	if w.run == nil || w.order > upTo || !g.enter() {
		return false
	}
	run := w.run
	w.run = nil
	outside := g.current
	at := g.at
	g.current = w.order
	run()
	g.current = outside
	g.at = at
	g.leave()
	return true
}

// find returns the record of a name, or nil. It runs no statement that comes after an order, since that one may need
// the very value that the record is wanted for.
func (g *globals) find(name string, upTo int) *Record {
	for g.records[name] == nil && upTo > g.doneUpTo && g.doLikeliest(name, upTo) {
	}
	if g.records[name] == nil {
		g.doAll(upTo)
	}
	return g.records[name]
}

// doLikeliest runs the work that is postponed under the longest part of a name, and reports whether there was any.
func (g *globals) doLikeliest(name string, upTo int) bool {
	if len(name) > tablegen.MaxNameBytes {
		return false
	}
	for length := len(name); length > 0 && g.Spend(1+(len(name)-length)/4); length-- {
		for start := 0; start+length <= len(name); start++ {
			if g.doPostponed(name[start:start+length], upTo) {
				return true
			}
		}
	}
	return g.doPostponed("", upTo)
}

func (g *globals) doPostponed(name string, upTo int) (didAny bool) {
	list := g.postponed[name]
	if len(list) == 0 {
		return false
	}
	g.Spend(len(list) / 16)
	for _, w := range list {
		didAny = g.do(w, upTo) || didAny
	}
	if didAny {
		// A caller further up may be in the middle of the old list.
		g.postponed[name] = withoutStarted(g.postponed[name])
	}
	return didAny
}

func withoutStarted(list []*work) []*work {
	return slices.DeleteFunc(slices.Clone(list), func(w *work) bool { return w.run == nil })
}

func (g *globals) doAll(upTo int) {
	if upTo <= g.doneUpTo {
		return
	}
	for i := 0; i < len(g.queue) && g.Spend(1); i++ {
		g.do(g.queue[i], upTo)
	}
	if g.current == 0 {
		g.doneUpTo = upTo
		g.queue = withoutStarted(g.queue)
	}
}

func (g *globals) allNamed() []*Record {
	g.doAll(g.order)
	all := make([]*Record, 0, len(g.records))
	for _, r := range g.records {
		all = append(all, r)
	}
	slices.SortFunc(all, func(a, b *Record) int {
		return cmp.Or(a.around.order-b.around.order, strings.Compare(a.name, b.name))
	})
	return all
}

// recordOf returns the record of an origin that was expanded again. A named one is the one in the table.
func (g *globals) recordOf(origin Origin) *Record {
	r := origin.Record()
	if r.name == "" || strings.Contains(r.name, tablegen.Hole) {
		return r
	}
	return cmp.Or(g.find(r.name, origin.around.order), r)
}

func (g *globals) template(namespace syntax.Namespace, name string, _ *scope) *template {
	return g.templates[namespace][name]
}

func (g *globals) startsClasses(name string, _ *scope) bool {
	return g.templates[syntax.Classes][name] != nil
}

func (g *globals) global(name string, from *scope) value.Value {
	v := g.variables[name]
	switch {
	case v == nil:
		if r := g.find(name, from.order); r != nil {
			return r
		}
		return nil
	case v.set != nil && v.value == nil:
		v.value = value.Unknown{Reason: "the value depends on itself", Pos: v.scope.pos(v.set.Name.Start)}
		atEnd := v.scope.setting
		atEnd.order = v.end
		v.value = g.members(v.set, v.scope.with(atEnd), g.recordOf)
	}
	return g.force(&v.binding)
}

func (g *globals) record(name string, from *scope) *Record {
	r := g.find(name, from.order)
	if r == nil && g.current == 0 {
		// A cast in a defvar or a let is only resolved in the records that use it, which come later.
		return g.find(name, g.order)
	}
	return r
}

func (g *globals) exists(name string, from *scope) value.Value {
	switch r := g.find(name, from.order); {
	case r != nil && (r.around.order < from.order || r == from.record()):
		return r
	case r != nil && r.around.order == from.order:
		return value.Unknown{Reason: "!exists asks about a record that the same statement makes"}
	case g.firstUncertain != 0 && g.firstUncertain <= from.order:
		return value.Unknown{Reason: "!exists asks about a record that a statement may or may not make"}
	}
	return value.Unset{}
}
