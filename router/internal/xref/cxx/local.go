package cxx

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// isInFunction says whether a symbol is a class that a function defines, or is in one.
func isInFunction(d solve.Def) bool { return d.Flags&symbol.InFunction != 0 }

// localClass finds the last class of a name that is defined in one of a file's functions and passes a test.
func (v *view) localClass(file *solve.File, name string, passes func(solve.Def) bool) found {
	for _, d := range slices.Backward(v.InFile(file, name)) {
		if isInFunction(d) && d.Kind == symbol.Class && passes(d) {
			return found{defs: []solve.Def{d}}
		}
	}
	return found{}
}

// beside finds a class that a function defines before a given one.
func (v *view) beside(class *typ, name string) found {
	if !class.isClass() || !isInFunction(class.def) {
		return found{}
	}
	own := class.def
	return v.localClass(own.File, name, func(d solve.Def) bool {
		return d.Scope == own.Scope && d.Line <= own.Line && v.sharesFunction(d, own.File, own.Line)
	})
}

// functionAround returns the outermost function around a symbol. It has none if all of that is on one line.
func (v *view) functionAround(d solve.Def) (function solve.Def, isKnown bool) {
	around := v.Outline(d.File).Around(d.Line)
	for i := range slices.Backward(around) {
		if function = (solve.Def{Symbol: &around[i], File: d.File}); isFunction(function) && !isInFunction(function) {
			return function, true
		}
	}
	return solve.Def{}, false
}

// sharesFunction says whether a line is in the function that a symbol is in.
func (v *view) sharesFunction(d solve.Def, file *solve.File, line int) bool {
	if d.File.FileID != file.FileID {
		return false
	}
	function, isKnown := v.functionAround(d)
	return line == d.Line || isKnown && function.FirstLine <= line && line <= function.LastLine
}

// scopeInFunction settles the scope of a symbol in a function such as A::f, by that of the function.
func (v *view) scopeInFunction(d solve.Def) string {
	if function, isKnown := v.functionAround(d); isKnown {
		if rest, isInside := strings.CutPrefix(d.Scope, function.QualifiedName()); isInside {
			return v.identify(function).Name + rest
		}
	}
	return d.Scope
}
