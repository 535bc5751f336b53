package sema

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/overload"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A Rule is one thing that a compiler asks of the code at a place.
type Rule uint8

// The rules.
const (
	// Declared: the name is a macro's, or lookup finds it and it is accessible.
	Declared Rule = iota
	// Callable: some overload of the function or constructor takes the arguments.
	Callable
	// Typed: an operand has a type that its operator, or what it initializes, accepts.
	Typed
	// Instantiable: the template takes the template arguments.
	Instantiable
	// Overrides: the method overrides one of a base.
	Overrides
	// Concrete: the class leaves no pure virtual method without an overrider.
	Concrete
	// Matches: a function that is defined under a qualified name has been declared so.
	Matches
)

// A CheckKey identifies a check within a file, whichever headers the file is read with.
type CheckKey struct {
	Offset int32
	Rule   Rule
	// Text is the name or the operator. One offset has several if a macro is expanded there.
	Text string
}

// A Check is the outcome of applying a rule at one place.
//
// The front end is no compiler, and correct code fails a few checks. So a failure says little by itself. What counts is
// a check that holds with one version of the headers and fails with another.
type Check struct {
	CheckKey
	// Holds is Maybe if not enough is known. With a Subject, it then holds as far as the types are known.
	Holds types.Answer
	// IsGuess says that the subject may be another.
	IsGuess bool
	// IsWritten is false for code that a macro made.
	IsWritten bool
	// Subject is the declaration that the code relies on. It is nil if there is none, as for a built-in operator.
	Subject *Declaration
	// Class is the one in which a member was sought, or that is constructed or converted.
	Class *Declaration

	// The rest is set where a check fails.

	// Reason is in a compiler's words.
	Reason string
	// IsIncomplete says that Class is only declared.
	IsIncomplete bool
	// Candidates are the overloads or virtual methods that do not fit. For Concrete they are the pure ones.
	Candidates []*Declaration
	// Elsewhere has the name that was not found, in namespaces that were not searched.
	Elsewhere []*Declaration
	// Origins are the Declared checks of the names that the operands get their types from, nearest first.
	Origins []CheckKey
	// Operand is the offset of the argument or the keyword that is at fault, or zero.
	Operand int32
}

// A Report has the checks of some files of one translation unit. It is not safe for concurrent use.
type Report struct {
	// Files has, by path, those of the selected files that the unit includes.
	Files map[string]*FileReport
	// Paths has all the unit's files.
	Paths map[string]*token.File
	// Gaps are the missing headers that could have declared something.
	Gaps []Gap
	// IsCut says that a bound kept some code from being checked.
	IsCut bool
}

// A FileReport has the checks of one file, in the order in which they were made.
type FileReport struct {
	Checks []*Check
	// Includes are the directives that the preprocessor followed.
	Includes []Included

	byKey map[CheckKey]*Check
}

// An Included is an #include with the header that it means, or nil.
type Included struct {
	preprocess.Include
	Header *Source
	// IsAmbiguous says that another file fits the name as well.
	IsAmbiguous bool
}

// Find returns nil if the check was not made.
func (r *FileReport) Find(key CheckKey) *Check { return r.byKey[key] }

// add keeps the worst outcome for a key, since a macro may repeat its argument.
func (r *FileReport) add(c *Check) {
	known := r.byKey[c.CheckKey]
	switch {
	case known == nil:
		r.byKey[c.CheckKey] = c
		r.Checks = append(r.Checks, c)
	case c.Holds < known.Holds:
		*known = *c
	}
}

// A Selection is the part of a file that is to be checked.
type Selection struct {
	File *Source
	// Offsets are those of its names, in order.
	Offsets []int32
}

// CheckUnit applies the rules to some files of the translation unit that main starts.
// Code that the preprocessor leaves out is not checked.
func CheckUnit(ctx context.Context, env Environment, main *Source, selections []Selection) (*Report, error) {
	u, err := analyze(ctx, env, Query{Main: main, File: main})
	if u == nil {
		return nil, err
	}
	u.declare()
	report := &Report{Files: map[string]*FileReport{}, Paths: map[string]*token.File{}}
	for _, in := range u.preprocessed.Inclusions {
		report.Paths[in.File.Path] = in.File.File
	}
	report.Gaps, report.IsCut = u.findGaps(env)
	c := &checker{
		unit: u, env: env, gaps: report.Gaps,
		declarations: map[*ast.Decl]*Declaration{}, pure: map[*types.Class][]types.Symbol{},
		required: map[*ast.Decl][]*ast.Name{},
	}
	for _, selection := range selections {
		if file := c.checkFile(ctx, selection); file != nil {
			report.Files[selection.File.Path] = file
		}
	}
	report.IsCut = report.IsCut || c.isCut || u.preprocessed.Truncated
	if u.preprocessed.Truncated {
		// Any name may be missing for that reason alone.
		clear(report.Files)
	}
	return report, ctx.Err()
}

// maxChecks bounds those of one file.
const maxChecks = 2_000_000

// A checker applies the rules at the places that a walker leads it to. Its methods that a walker calls do nothing if
// it is nil.
type checker struct {
	*unit
	env    Environment
	walker *walker
	report *FileReport
	gaps   []Gap
	isCut  bool
	// member is the member access that was checked last.
	member nodeInScope
	// callee is the function that the call which was checked last means, or nil.
	callee *overload.Candidate
	// forwardingDepth counts the functions whose bodies a check has gone into.
	forwardingDepth int

	declarations map[*ast.Decl]*Declaration
	pure         map[*types.Class][]types.Symbol
	required     map[*ast.Decl][]*ast.Name
}

// checkFile returns nil if the unit does not include the file.
func (c *checker) checkFile(ctx context.Context, selection Selection) *FileReport {
	passes := c.passesOf(selection.File.File)
	if len(passes) == 0 {
		return nil
	}
	isLeftOut := func(offset int32) bool { return passWith(passes, offset) == nil }
	offsets := slices.DeleteFunc(slices.Clone(selection.Offsets), isLeftOut)
	c.report = &FileReport{byKey: make(map[CheckKey]*Check, len(offsets))}
	for _, include := range selection.File.Includes() {
		if !isLeftOut(include.Offset) {
			header, isAmbiguous := c.env.Find(selection.File.File, include)
			c.report.Includes = append(c.report.Includes, Included{include, header, isAmbiguous})
		}
	}
	c.walker = c.newWalker(ctx, selection.File.File.File, offsets)
	c.walker.checker = c
	c.walker.walk(passes)
	for _, offset := range offsets {
		c.macro(passWith(passes, offset), offset)
	}
	c.isCut = c.isCut || c.walker.hasGaps
	return c.report
}

// apply makes one check at a name, if that is wanted. A failure counts only if every step to it was certain.
// The check is dropped if decide returns false.
func (c *checker) apply(at *ast.Ident, rule Rule, text string, decide func(*Check) bool) {
	if at == nil || !c.walker.wants(at) || c.walker.ctx.Err() != nil {
		return
	}
	if len(c.report.Checks) >= maxChecks {
		c.isCut = true
		return
	}
	check := Check{CheckKey: CheckKey{at.Offset, rule, text}, Holds: types.Maybe, IsWritten: at.IsWritten()}
	c.confidence = Resolved
	c.renewEffort()
	applies := decide(&check)
	if c.effort > maxEffort {
		c.isCut = true
		c.confidence = TooComplex
	}
	if !applies {
		return
	}
	if !isCertain(c.confidence) {
		check.IsGuess = true
		check.Holds = max(check.Holds, types.Maybe)
	}
	c.report.add(new(check))
}

// isCertain takes the usual configuration for the only one.
func isCertain(confidence Confidence) bool {
	return confidence == Resolved || confidence == Configuration
}

func (c *Check) fail(reason string) {
	c.Holds = types.No
	c.Reason = reason
}
