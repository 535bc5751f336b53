package xref

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// isInFunction says whether a symbol is a class that a function defines, or is in one.
func (d Def) isInFunction() bool { return d.Flags&symbol.InFunction != 0 }

// localClass finds the last class of a name that is defined in one of a file's functions and passes a test.
func (v *View) localClass(file *File, name string, passes func(Def) bool) found {
	for _, d := range slices.Backward(v.InFile(file, name)) {
		if d.isInFunction() && d.Kind == symbol.Class && passes(d) {
			return found{defs: []Def{d}}
		}
	}
	return found{}
}

// beside finds a class that a function defines before a given one.
func (v *View) beside(class *typ, name string) found {
	if !class.isClass() || !class.def.isInFunction() {
		return found{}
	}
	own := class.def
	return v.localClass(own.File, name, func(d Def) bool {
		return d.Scope == own.Scope && d.Line <= own.Line && v.sharesFunction(d, own.File, own.Line)
	})
}

// functionAround returns the outermost function around a symbol. It has none if all of that is on one line.
func (v *View) functionAround(d Def) (function Def, isKnown bool) {
	around := v.Outline(d.File).Around(d.Line)
	for i := range slices.Backward(around) {
		if function = (Def{&around[i], d.File}); function.isFunction() && !function.isInFunction() {
			return function, true
		}
	}
	return Def{}, false
}

// sharesFunction says whether a line is in the function that a symbol is in.
func (v *View) sharesFunction(d Def, file *File, line int) bool {
	if d.File.FileID != file.FileID {
		return false
	}
	function, isKnown := v.functionAround(d)
	return line == d.Line || isKnown && function.FirstLine <= line && line <= function.LastLine
}

// scopeInFunction settles the scope of a symbol in a function such as A::f, by that of the function.
func (v *View) scopeInFunction(d Def) string {
	if function, isKnown := v.functionAround(d); isKnown {
		if rest, isInside := strings.CutPrefix(d.Scope, function.QualifiedName()); isInside {
			return v.identify(function).Name + rest
		}
	}
	return d.Scope
}
