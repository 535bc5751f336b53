package cscan

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// Lists of names are often kept in a file of macro calls, ITEM(Add, 13), which another file includes in an enum or a class
// after it has defined ITEM. Neither file alone says what is declared, so each leaves hints, and a resolver joins them:
//
//   - A call leaves a hint for each of its first arguments that is a lone name. Its Type is a slot: "ITEM/0".
//   - An #include of a fragment, or in a scope, leaves a hint named IncluderOf(path), with that scope. If the scope is an enum, Type is its name
//     and Kind is Enumerator. Its Bases are "slot/prefix" for the macros defined just before, where prefix is what the macro
//     pastes before the argument. Each prefix also gets a hint named PrefixOf(prefix), whose Type is the path.
//   - A macro that declares a variable, as in `static Counter Name = {0}`, has the slot of that name as its Type.
//   - A macro that only hands arguments on, as in `WORD(X) ITEM(kw_##X)`, has "0>ITEM/0/kw_" among its Parameters.
//     Such a prefix gets a hint without a Type: it is pasted in its own file.

const (
	// hintedArguments is how many of a call's arguments may be the name that it declares.
	hintedArguments = 3
	// mostEmitters bounds the macros that are remembered for the next #include.
	mostEmitters = 64
	// hasSuffix stands for the prefix of a macro that pastes something after its argument. No name has it, so none is declared.
	hasSuffix = "#"
)

func slot(macro []byte, argument int) string { return string(macro) + "/" + strconv.Itoa(argument) }

func (s *cScanner) directive(d ctoken.Directive) {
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

func (s *cScanner) define(d *ctoken.Directive) {
	// Enough of the body to see which parameter it starts with.
	const tokensRead = 48
	lexer := d.Lexer()
	var list [tokensRead]ctoken.Token
	macro := ctoken.Tokens{Source: s.Source, List: list[:1]}
	if lexer.Next(&list[0]); !list[0].Kind.IsWord() || list[0].Kind == ctoken.Literal {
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
		if lexer.Next(&list[n]); list[n].Kind == ctoken.End {
			break
		}
		macro.List = list[:n+1]
	}
	emitter, declaresVariable := emitterOf(&macro)
	if emitter != "" && len(s.emitters) < mostEmitters {
		s.emitters = append(s.emitters, emitter)
	}
	if declaresVariable {
		s.macros[len(s.macros)-1].Type = strings.TrimSuffix(emitter, "/")
	}
	s.forward(&macro, d.LastLine)
}

// forward notes where the last macro hands its arguments on to, if its body is one call of another.
func (s *cScanner) forward(macro *ctoken.Tokens, line int) {
	own := len(s.macros) - 1
	body := macro.After(1)
	end := len(macro.List) - 1
	if macro.Kind(body) != ctoken.Identifier || macro.Kind(body+1) != '(' || macro.Match(body+1) != end || !ctoken.IsMacroLike(macro.Bytes(body)) {
		return
	}
	for to, i := 0, body+2; to < hintedArguments && i < end; to++ {
		comma := macro.NextComma(i, end)
		prefix := ""
		if comma == i+4 && macro.Kind(i+1) == '#' && macro.Kind(i+2) == '#' {
			prefix = string(macro.Bytes(i))
			i = i + 3
		}
		for from := 0; comma == i+1 && from < hintedArguments && 2+2*from < body; from++ {
			if !bytes.Equal(macro.Bytes(2+2*from), macro.Bytes(i)) {
				continue
			}
			s.macros[own].Parameters = append(s.macros[own].Parameters, strconv.Itoa(from)+">"+slot(macro.Bytes(body), to)+"/"+prefix)
			if prefix != "" {
				s.macros = append(s.macros, symbol.Symbol{
					Name: symbol.PrefixOf(prefix), Role: symbol.Declaration, Flags: symbol.Hint, Line: line, Column: int(macro.List[0].Column) + 1, FirstLine: line, LastLine: line,
				})
			}
		}
		i = comma + 1
	}
}

// emitterOf returns "slot/prefix" for a macro whose body declares one of its parameters, as in `Name = Value,` or `class Name;`.
func emitterOf(macro *ctoken.Tokens) (emitter string, declaresVariable bool) {
	macro.Pair()
	body := macro.After(1)
	for i := body; i < len(macro.List) && macro.Kind(i) != '(' && macro.Kind(i) != '=' && macro.Kind(i) != ','; i++ {
		before := macro.Kind(i - 1)
		after := macro.Kind(i + 1)
		hasType := i > body && (before == ctoken.Identifier || before == ctoken.Builtin || before == '>' || before == '*')
		switch after {
		case ',', '=', ';', '(', '{', '#', ctoken.End:
		case ':':
			if !hasType { // a label, not a bit-field
				continue
			}
		default:
			continue
		}
		for argument := range hintedArguments {
			if parameter := 2 + 2*argument; parameter >= body || !bytes.Equal(macro.Bytes(parameter), macro.Bytes(i)) {
				continue
			}
			if macro.Kind(i+1) == '#' {
				return slot(macro.Bytes(0), argument) + "/" + hasSuffix, false
			}
			if macro.Kind(i-1) != '#' {
				return slot(macro.Bytes(0), argument) + "/", hasType && after != ',' && after != '('
			}
			if macro.Kind(i-2) == '#' && macro.Kind(i-3) == ctoken.Identifier {
				return slot(macro.Bytes(0), argument) + "/" + string(macro.Bytes(i-3)), false
			}
		}
	}
	return "", false
}

func (s *cScanner) include(file string, line int) {
	s.outline.Includes = append(s.outline.Includes, file)
	emitters := s.emitters
	scope := s.scope()
	s.emitters = nil
	// The lexer is deeper than the scopes in a function or an initializer, where nothing is declared for others.
	if s.lexer.Depth() >= len(s.scopes) || scope.kind == symbol.Namespace && scope.qualified == "" && !symbol.IsFragment(file) {
		return
	}
	hint := symbol.Symbol{
		Name: symbol.IncluderOf(file), Scope: scope.qualified, Namespace: scope.namespace, Qualifier: scope.qualifier,
		Role: symbol.Declaration, Flags: scope.flags | symbol.Hint, Line: line, Column: 1, FirstLine: line, LastLine: line, Bases: emitters,
	}
	if scope.kind == symbol.Enum {
		hint.Kind = symbol.Enumerator
		hint.Type = scope.name
	}
	s.macros = append(s.macros, hint)
	var prefixes []string
	for _, emitter := range emitters {
		if prefix := emitter[strings.LastIndexByte(emitter, '/')+1:]; prefix != "" && prefix != hasSuffix && !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
			s.macros = append(s.macros, symbol.Symbol{
				Name: symbol.PrefixOf(prefix), Type: file, Role: symbol.Declaration, Flags: symbol.Hint, Line: line, Column: 1, FirstLine: line, LastLine: line,
			})
		}
	}
}

// isMacroCall says whether the statement so far is a name and parentheses, and is whole without a semicolon.
// It drops a lone macro on the line before, such as one that stands for a list's comma.
func (s *cScanner) isMacroCall() bool {
	if s.Kind(2) == '(' && s.isAnnotation(0) && s.isAnnotation(1) && s.List[0].Line < s.List[1].Line {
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
		return next.Kind != '*' && (s.isAnnotation(0) || ctoken.IsMacroLike(s.Source[next.Start:next.End]))
	}
}

// macroCall leaves the hints for a statement that is one call.
func (s *cScanner) macroCall() {
	s.Pair()
	s.hintArguments(0)
}

func (s *cScanner) hintArguments(macro int) {
	// In WRAP(ITEM(Add, 13)), the inner call is the list's.
	for s.Kind(macro+3) == '(' && s.After(macro+3) == s.Match(macro+1) && ctoken.IsMacroLike(s.Bytes(macro+2)) {
		macro += 2
	}
	end := min(s.Match(macro+1), len(s.List))
	for argument, i := 0, macro+2; argument < hintedArguments && i < end; argument++ {
		comma := s.NextComma(i, end)
		if comma == i+1 && s.Kind(i).IsWord() && (s.Kind(i) != ctoken.Literal || s.Bytes(i)[0] >= 'a') {
			hint := s.add(i, symbol.Other, symbol.Declaration)
			hint.Flags |= symbol.Hint
			hint.FirstLine, hint.LastLine = hint.Line, hint.Line
			s.scratch = strconv.AppendInt(append(append(s.scratch[:0], s.Bytes(macro)...), '/'), int64(argument), 10)
			hint.Type = s.intern()
			if s.scope().kind == symbol.Enum {
				hint.Kind = symbol.Enumerator
			}
		}
		i = comma + 1
	}
}

// macroStatement outlines a call that a semicolon or a body follows.
func (s *cScanner) macroStatement(macro int, hasBody bool) {
	end := min(s.Match(macro+1), len(s.List))
	if hasBody {
		own := s.add(macro, symbol.Function, symbol.Definition)
		own.Flags |= symbol.Unnamed | symbol.Local
		own.Name += "(" + strings.ReplaceAll(string(s.AppendType(nil, macro+2, end)), ",", ", ") + ")"
		if s.Kind(macro+2) == ctoken.Identifier {
			own.Type = s.typeText(macro+2, macro+3) // often a class that the body is a member of
		}
		return
	}
	// A macro may wrap a declaration, as in DEPRECATED(int f(), "why").
	first := s.NextComma(macro+2, end)
	if kind := s.Kind(first - 1); kind == ')' || kind == ctoken.Qualifier {
		var specifiers cSpecifiers
		if d := s.declarator(macro+2, &specifiers); d.name >= 0 && specifiers.hasType && s.Kind(d.after) == '(' {
			s.function(&d, &specifiers, false)
			return
		}
	}
	s.hintArguments(macro)
}
