package cscan

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// An X-macro list is a file of macro calls, such as ITEM(Add, 13). Another file defines ITEM and then includes the list
// in an enum or a class. Neither file alone says what is declared, so each leaves hints for a resolver to join:
//
//   - A call leaves a hint for each of its first arguments that is a single name. The hint's Type is a slot, which is
//     the macro and the argument's number: "ITEM/0".
//   - An #include of a fragment, or inside a scope, leaves a hint named IncluderOf(path) with that scope. In an enum,
//     its Type is the enum's name and its Kind is Enumerator. Its Bases are the emitters defined just before it.
//     An emitter is written "slot/prefix", where prefix is what the macro pastes before that argument.
//     Each prefix also gets a hint named PrefixOf(prefix), whose Type is the path.
//   - A macro that declares a variable, as in `static Counter Name = {0}`, has the slot of that name as its Type.
//   - A macro that only forwards arguments, as in `WORD(X) ITEM(kw_##X)`, has "0>ITEM/0/kw_" among its Parameters.
//     Such a prefix gets a hint without a Type, since it is pasted in its own file.

const (
	// hintedArguments is how many of a call's first arguments may be the name that it declares.
	hintedArguments = 3
	// maxEmitters bounds the macros that are remembered for the next #include.
	maxEmitters = 64
	// hasSuffix is the prefix recorded for a macro that pastes something after its argument. It matches no name.
	hasSuffix = "#"
)

func slot(macro []byte, argument int) string { return string(macro) + "/" + strconv.Itoa(argument) }

func (s *scanner) directive(d ctoken.Directive) {
	switch string(d.Name) {
	case "define":
		s.define(&d)
	case "include", "import", "include_next":
		rest := bytes.TrimSpace(d.Rest)
		if len(rest) > 2 && (rest[0] == '"' || rest[0] == '<') {
			if end := bytes.IndexAny(rest[1:], "\">\n"); end > 0 {
				s.include(string(rest[1:1+end]), d.FirstLine)
			}
		}
	}
}

func (s *scanner) define(d *ctoken.Directive) {
	// Enough of the body to see which parameter it starts with.
	const tokensRead = 48
	lexer := d.Lexer()
	var list [tokensRead]ctoken.Token
	macro := ctoken.Tokens{Source: s.Source, List: list[:1]}
	lexer.Next(&list[0])
	if !list[0].Kind.IsWord() || list[0].Kind == ctoken.Literal {
		return
	}
	s.macros = append(s.macros, symbol.Symbol{
		Name: string(macro.Bytes(0)), Kind: symbol.Macro, Role: symbol.Definition,
		Line: int(list[0].Line), Column: int(list[0].Column), FirstLine: d.FirstLine, LastLine: d.LastLine,
	})
	if end := int(list[0].End); end == len(s.Source) || s.Source[end] != '(' {
		return
	}
	s.macros[len(s.macros)-1].Signature.Accepted = symbol.AnyNumber
	for n := 1; n < tokensRead; n++ {
		lexer.Next(&list[n])
		if list[n].Kind == ctoken.End {
			break
		}
		macro.List = list[:n+1]
	}
	emitter, declaresVariable := emitterOf(&macro)
	if emitter != "" && len(s.emitters) < maxEmitters {
		s.emitters = append(s.emitters, emitter)
	}
	if declaresVariable {
		s.macros[len(s.macros)-1].Type = strings.TrimSuffix(emitter, "/")
	}
	s.forward(&macro, d.LastLine)
}

// forward records which arguments the last macro passes on, if its body is a single call of another macro.
func (s *scanner) forward(macro *ctoken.Tokens, line int) {
	index := len(s.macros) - 1
	body := macro.After(1)
	end := len(macro.List) - 1
	isCall := macro.Kind(body) == ctoken.Identifier && macro.Kind(body+1) == '(' && macro.Match(body+1) == end
	if !isCall || !ctoken.IsMacroLike(macro.Bytes(body)) {
		return
	}
	i := body + 2
	for to := 0; to < hintedArguments && i < end; to++ {
		comma := macro.NextComma(i, end)
		prefix := ""
		if comma == i+4 && macro.Kind(i+1) == '#' && macro.Kind(i+2) == '#' {
			prefix = string(macro.Bytes(i))
			i += 3
		}
		for from := range hintedArguments {
			if comma != i+1 || !isParameter(macro, from, i) {
				continue
			}
			forwarded := strconv.Itoa(from) + ">" + slot(macro.Bytes(body), to) + "/" + prefix
			s.macros[index].Parameters = append(s.macros[index].Parameters, forwarded)
			if prefix != "" {
				s.macros = append(s.macros, newHint(symbol.PrefixOf(prefix), line, int(macro.List[0].Column)+1))
			}
		}
		i = comma + 1
	}
}

func newHint(name string, line, column int) symbol.Symbol {
	return symbol.Symbol{
		Name: name, Role: symbol.Declaration, Flags: symbol.Hint,
		Line: line, Column: column, FirstLine: line, LastLine: line,
	}
}

// isParameter reports whether the token at i in a macro's definition is its nth parameter, counting from 0.
func isParameter(macro *ctoken.Tokens, n, i int) bool {
	parameter := 2 + 2*n
	return parameter < macro.After(1) && bytes.Equal(macro.Bytes(parameter), macro.Bytes(i))
}

// emitterOf returns "slot/prefix" if a macro's body declares a parameter, as in `Name = Value,` or `class Name;`.
func emitterOf(macro *ctoken.Tokens) (emitter string, declaresVariable bool) {
	macro.Pair()
	body := macro.After(1)
	for i := body; i < len(macro.List) && macro.Kind(i) != '(' && macro.Kind(i) != '=' && macro.Kind(i) != ','; i++ {
		before := macro.Kind(i - 1)
		after := macro.Kind(i + 1)
		hasType := i > body && mayEndType(before)
		if !mayFollowDeclaredName(after, hasType) {
			continue
		}
		for argument := range hintedArguments {
			if !isParameter(macro, argument, i) {
				continue
			}
			switch {
			case after == '#':
				return slot(macro.Bytes(0), argument) + "/" + hasSuffix, false
			case before != '#':
				return slot(macro.Bytes(0), argument) + "/", hasType && after != ',' && after != '('
			case macro.Kind(i-2) == '#' && macro.Kind(i-3) == ctoken.Identifier:
				return slot(macro.Bytes(0), argument) + "/" + string(macro.Bytes(i-3)), false
			}
		}
	}
	return "", false
}

func mayEndType(kind ctoken.Kind) bool {
	return kind == ctoken.Identifier || kind == ctoken.Builtin || kind == '>' || kind == '*'
}

func mayFollowDeclaredName(kind ctoken.Kind, hasType bool) bool {
	switch kind {
	case ',', '=', ';', '(', '{', '#', ctoken.End:
		return true
	case ':':
		return hasType // A bit-field, and not a label.
	}
	return false
}

func (s *scanner) include(file string, line int) {
	s.outline.Includes = append(s.outline.Includes, file)
	emitters := s.emitters
	s.emitters = nil
	scope := s.scope()
	// In a function or an initializer the lexer is deeper than the scopes. Nothing declared there is visible outside.
	isLocal := s.lexer.Depth() >= len(s.scopes)
	isGlobal := scope.kind == symbol.Namespace && scope.qualified == ""
	if isLocal || isGlobal && !symbol.IsFragment(file) {
		return
	}
	hint := newHint(symbol.IncluderOf(file), line, 1)
	hint.Scope = scope.qualified
	hint.Namespace = scope.namespace
	hint.Qualifier = scope.qualifier
	hint.Flags |= scope.flags
	hint.Bases = emitters
	if scope.kind == symbol.Enum {
		hint.Kind = symbol.Enumerator
		hint.Type = scope.name
	}
	s.macros = append(s.macros, hint)

	var prefixes []string
	for _, emitter := range emitters {
		prefix := emitter[strings.LastIndexByte(emitter, '/')+1:]
		if prefix != "" && prefix != hasSuffix && !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
			prefixHint := newHint(symbol.PrefixOf(prefix), line, 1)
			prefixHint.Type = file
			s.macros = append(s.macros, prefixHint)
		}
	}
}

// isMacroCall reports whether the statement so far is a name and parentheses, and is whole without a semicolon.
// It drops a lone macro on the line before, such as one that stands for a list's comma.
func (s *scanner) isMacroCall() bool {
	if s.Kind(2) == '(' && s.isAttributeMacro(0) && s.isAttributeMacro(1) && s.List[0].Line < s.List[1].Line {
		s.List = slices.Delete(s.List, 0, 1)
	}
	if s.Kind(0) != ctoken.Identifier || s.Kind(1) != '(' || s.scope().kind == symbol.Class && s.Is(0, s.scope().name) {
		return false
	}
	switch next := s.peek(); next.Kind {
	case ';', '{', ':', '=', '(', '[', '.', ctoken.Arrow, ctoken.Compound:
		return false
	case ctoken.Qualifier, ctoken.Attribute:
		return next.Line > s.List[len(s.List)-1].Line
	default:
		// On one line with a name after it, a call may stand for a type.
		if next.Line > s.List[len(s.List)-1].Line || next.Kind != '*' && next.Kind != ctoken.Identifier {
			return true
		}
		return next.Kind != '*' && (s.isAttributeMacro(0) || ctoken.IsMacroLike(s.Source[next.Start:next.End]))
	}
}

// macroCall leaves the hints for a statement that is one call.
func (s *scanner) macroCall() {
	s.Pair()
	s.hintArguments(0)
}

func (s *scanner) hintArguments(macro int) {
	// In WRAP(ITEM(Add, 13)), the inner call is the list's.
	for s.Kind(macro+3) == '(' && s.After(macro+3) == s.Match(macro+1) && ctoken.IsMacroLike(s.Bytes(macro+2)) {
		macro += 2
	}
	end := min(s.Match(macro+1), len(s.List))
	i := macro + 2
	for argument := 0; argument < hintedArguments && i < end; argument++ {
		comma := s.NextComma(i, end)
		if comma == i+1 && s.Kind(i).IsWord() && (s.Kind(i) != ctoken.Literal || s.Bytes(i)[0] >= 'a') {
			hint := s.add(i, symbol.Other, symbol.Declaration)
			hint.Flags |= symbol.Hint
			hint.FirstLine = hint.Line
			hint.LastLine = hint.Line
			s.scratch = strconv.AppendInt(append(append(s.scratch[:0], s.Bytes(macro)...), '/'), int64(argument), 10)
			hint.Type = s.intern()
			if s.scope().kind == symbol.Enum {
				hint.Kind = symbol.Enumerator
			}
		}
		i = comma + 1
	}
}

// macroStatement outlines a call that is followed by a semicolon or a body.
func (s *scanner) macroStatement(macro int, hasBody bool) {
	end := min(s.Match(macro+1), len(s.List))
	if hasBody {
		sym := s.add(macro, symbol.Function, symbol.Definition)
		sym.Flags |= symbol.Unnamed | symbol.Local
		sym.Name += "(" + strings.ReplaceAll(string(s.AppendType(nil, macro+2, end)), ",", ", ") + ")"
		if s.Kind(macro+2) == ctoken.Identifier {
			sym.Type = s.typeText(macro+2, macro+3) // often a class that the body is a member of
		}
		return
	}
	// A macro may wrap a declaration, as in DEPRECATED(int f(), "why").
	first := s.NextComma(macro+2, end)
	if kind := s.Kind(first - 1); kind == ')' || kind == ctoken.Qualifier {
		var specifiers declSpecifiers
		if d := s.declarator(macro+2, &specifiers); d.name >= 0 && specifiers.hasType && s.Kind(d.after) == '(' {
			s.function(&d, &specifiers, false)
			return
		}
	}
	s.hintArguments(macro)
}
