package eval

import (
	"context"
	"sync/atomic"

	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
)

// The limits of one Run. Its steps grow with the program's text: expanding every name of LLVM's most computed
// target takes under half of them.
const (
	minSteps     = 5_000_000
	stepsPerByte = 5
	// maxPasses bounds the product of the lengths of nested loops.
	maxPasses    = 1 << 20
	maxDepth     = 5_000
	maxListItems = 1 << 18
	maxTextBytes = 1 << 22
)

// A Program is a root file with all its includes. It remembers what it has worked out, and is safe for concurrent use.
type Program struct {
	root     *syntax.Source
	maxSteps int
	// lock is a mutex that a context can give up on.
	lock    chan struct{}
	globals *globals
	steps   atomic.Int64
}

// NewProgram returns the program of a preprocessed root file. It does no work yet.
func NewProgram(root *syntax.Source) *Program {
	return &Program{root: root, maxSteps: minSteps + stepsPerByte*sizeOf(root), lock: make(chan struct{}, 1)}
}

func sizeOf(source *syntax.Source) int {
	size := len(source.Text)
	for _, included := range source.Included {
		size += sizeOf(included)
	}
	return size
}

// Run calls a function, which may use the records and their values until it returns. One runs at a time.
// If Run fails, whatever the function saw is void. The error is the context's, or a *syntax.LimitError.
func (p *Program) Run(ctx context.Context, use func(*Records)) error {
	select {
	case p.lock <- struct{}{}:
		defer func() { <-p.lock }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// After a failure or a panic, values that were cut short are in the memos, so they are only put back on success.
	g := p.globals
	spent := p.steps.Swap(0)
	p.globals = nil
	isNew := g == nil
	if isNew {
		g = newGlobals()
	}
	g.ctx = ctx
	g.steps = p.maxSteps
	g.at = syntax.Pos{Source: p.root}
	if isNew {
		g.declare(p.root.Statements, &scope{setting: setting{source: p.root}})
	}
	use(&Records{g})
	if g.failure != nil {
		return g.failure
	}
	g.ctx = nil
	p.globals = g
	p.steps.Store(spent + int64(p.maxSteps-g.steps))
	return nil
}

// Steps counts the work whose results the program holds. Its memory is in proportion.
func (p *Program) Steps() int { return int(p.steps.Load()) }

// Records are those of a program.
type Records struct{ globals *globals }

// Named returns the record of a name, or nil.
func (r *Records) Named(name string) *Record { return r.globals.find(name, r.globals.order) }

// Class returns what a record would be that had only a class, and gave it no arguments. It may return nil.
func (r *Records) Class(name string) *Record {
	g := r.globals
	class := g.templates[syntax.Classes][name]
	if class == nil || class.Kind != syntax.Class {
		return nil
	}
	instance := &syntax.Expression{Kind: syntax.Instance, Text: name, Offset: class.Name.Start}
	return &Record{evaluator: g.evaluator, instance: instance, around: class.scope}
}

// All returns the record of every def, named or not, in the order of the text.
// It leaves out those that depend on a condition or a list that is not known.
func (r *Records) All() (all []*Record) {
	g := r.globals
	x := expander{evaluator: g.evaluator, withAnonymous: true, visit: func(origin Origin) {
		if origin.Inner != nil && origin.IsCertain && g.Spend(recordSteps) {
			all = append(all, g.recordOf(origin))
		}
	}}
	for _, top := range g.statements {
		x.runOne(top.Statement, top.scope, expansion{isCertain: true})
	}
	return all
}

// DerivedFrom returns the named records of a class, in the order of the text of their outermost statements.
func (r *Records) DerivedFrom(class string) (derived []*Record) {
	for _, record := range r.globals.allNamed() {
		if record.IsA(class) {
			derived = append(derived, record)
		}
	}
	return derived
}

// IsSelfContained reports whether the program defines every class and multiclass that its top level derives from.
func (r *Records) IsSelfContained() bool { return !r.globals.lacksParent }
