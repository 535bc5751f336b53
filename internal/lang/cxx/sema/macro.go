package sema

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// outsideTree resolves a name that is in no syntax tree: a macro's, one in a directive, or one that was not parsed.
func (w *walker) outsideTree(in *preprocess.Inclusion, offset int32) {
	use := unparsedUse(w.file, offset, Resolved)
	context := in.File.ContextAt(offset)
	time := in.Time(offset)
	if defined := in.File.DefineAt(offset); defined != nil {
		if w.inOwnDefinition(&use, defined) {
			w.uses = append(w.uses, use)
			return
		}
	}
	macro, source := w.preprocessed.MacroAt(use.Name, time)
	if macro == nil && context != preprocess.InCode {
		// A guard is tested before it is defined, and a macro's body is expanded later.
		macro, source = w.preprocessed.MacroAt(use.Name, preprocess.End)
	}
	switch {
	case macro != nil && (context != preprocess.InDefine || !macro.IsFunctionLike || use.Access == Call):
		w.macroUse(&use, macro, source)
		w.uses = append(w.uses, use)
	case context == preprocess.InDefine:
		w.guess(use, in, MacroBody)
	case w.inTable[offset] && !use.IsMember:
		w.guess(use, in, Resolved)
	case context == preprocess.InCode && (w.hasGaps || w.preprocessed.HasGaps || w.preprocessed.Truncated):
		w.guess(use, in, TooComplex)
	case context == preprocess.InCode:
		w.guess(use, in, NotParsed)
	default:
		use.Confidence = NotDeclared
		use.IsInCondition = true
		w.uses = append(w.uses, use)
	}
}

// namesMacro says whether the preprocessor alone shows that a name can only be a macro's.
func (u *unit) namesMacro(in *preprocess.Inclusion, offset int32) bool {
	switch in.File.ContextAt(offset) {
	case preprocess.InCondition, preprocess.InOtherDirective:
		return true
	case preprocess.InDefine:
		if in.File.DefineAt(offset).Name.Offset == offset {
			return true
		}
	case preprocess.InCode:
	}
	use := unparsedUse(in.File.File, offset, Resolved)
	macro, _ := u.preprocessed.MacroAt(use.Name, in.Time(offset))
	return macro != nil && (!macro.IsFunctionLike || use.Access == Call)
}

// inOwnDefinition resolves the name of a #define, or one of its parameters.
func (w *walker) inOwnDefinition(use *Use, macro *preprocess.Macro) bool {
	if use.Offset == macro.Name.Offset {
		use.Role = symbol.Definition
		use.Entities = []*Entity{w.macroEntity(macro)}
		return true
	}
	const maxParameters = 1024
	parameters := macro.Parameters[:min(len(macro.Parameters), maxParameters)]
	at := slices.IndexFunc(parameters, func(t token.Token) bool { return t.Text == use.Name })
	if at < 0 {
		return false
	}
	pos := macro.Parameters[at].Pos
	if pos.Offset == use.Offset {
		use.Role = symbol.Definition
	}
	use.Entities = []*Entity{{
		Name: use.Name, OwnName: use.Name, FullName: use.Name,
		Kind: symbol.Variable, IsLocal: true, key: use.Name + "@" + strconv.Itoa(int(pos.Offset)),
		definingFile: pos.File.Path,
		Sites:        []Site{{Pos: pos, Start: pos.Offset, End: pos.Offset + 1, IsDefinition: true, IsWritten: true}},
	}}
	return true
}

func (w *walker) macroUse(use *Use, macro *preprocess.Macro, source *preprocess.Inclusion) {
	use.Entities = []*Entity{w.macroEntity(macro)}
	if !macro.IsFunctionLike {
		use.Access = Read
	}
	switch {
	case source.File.Path == "":
		// It was only assumed, to reach this code.
		use.Entities = nil
		use.Confidence = NotDeclared
		use.IsInCondition = true
	case source.Ambiguous && source.File.File != w.file:
		use.Confidence = AmbiguousHeader
	case source.HasRival(use.Name, macro.Name.Offset, token.Pos{File: w.file, Offset: use.Offset}):
		use.Confidence = Configuration
	}
}

// macroEntity makes all the definitions of a name in one file one entity, as those in the arms of an #if are.
func (u *unit) macroEntity(macro *preprocess.Macro) *Entity {
	name := macro.Name
	e := &Entity{
		Name: name.Text, OwnName: name.Text, FullName: name.Text,
		Kind: symbol.Macro, key: name.Text, definingFile: name.File.Path, IsFallback: u.fallbacks[name.File.Path],
		Sites: []Site{{Pos: name.Pos, Start: macro.Start, End: macro.End, IsDefinition: true, IsWritten: true}},
	}
	if e.IsFallback {
		e.definingFile = ""
	}
	return e
}

// guess looks a name up from the nearest scope that is known.
func (w *walker) guess(use Use, in *preprocess.Inclusion, reason Confidence) {
	scope := w.around[use.Offset]
	if scope == nil {
		scope = &types.Scope{Inclusion: in.Root, Point: endOfUnit}
		if last := w.table.Preceding(in.Root, use.Offset); last != nil {
			scope.Namespace = last.Namespace
		}
	}
	name := ast.Name{Parts: []ast.Part{{Ident: ast.Ident{Text: use.Name, File: w.file, Offset: use.Offset}}}}
	for qualifier := range qualifiersBefore(w.file.Text[:use.Offset]) {
		name.Parts = slices.Insert(name.Parts, 0, ast.Part{Ident: ast.Ident{Text: qualifier}})
	}
	if use.Name == "" {
		return
	}
	w.report(&name.Last().Ident, use, func(*Use) found {
		// After a qualifier with template arguments, the name alone says nothing.
		w.lower(reason)
		if use.IsMember || strings.HasSuffix(w.file.Text[:use.Offset], ">::") {
			return found{}
		}
		return w.find(&name, scope, lookup.Anything)
	})
}

// qualifiersBefore yields the names in the A::B:: at the end of a text, last first.
func qualifiersBefore(text string) iter.Seq[string] {
	const maxQualifiers = 32
	return func(yield func(string) bool) {
		for range maxQualifiers {
			rest, isQualified := strings.CutSuffix(text, "::")
			start := token.WordStart(rest, len(rest))
			if !isQualified || start == len(rest) || !yield(rest[start:]) {
				return
			}
			text = rest[:start]
		}
	}
}
