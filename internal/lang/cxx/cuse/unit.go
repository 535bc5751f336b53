package cuse

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ctoken"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A unit is the tokens of one definition, or of some lines, and what is declared in them.
type unit struct {
	ctoken.Tokens
	names []string
	lines []int
	// symbols are the outline's on these lines, and outer is the scope where they start.
	symbols []symbol.Symbol
	outer   Scope

	// parents holds the index of the bracket that each token is in, or -1.
	parents []int32
	// declared maps a token to the symbol that it names.
	declared map[int]*symbol.Symbol
	locals   map[string][]local
	// classes maps the opening brace of each class in a function to its name.
	classes map[int]int
	usings  []using
	// inDirectives are the uses that have been found on preprocessor lines.
	inDirectives []Use
	// budget is what is left of the steps that one use may take to describe.
	budget int
	// nesting counts the calls whose argument is being described.
	nesting int
}

// A using is a using-directive that holds from one token up to another.
type using struct {
	namespace string
	from, to  int
}

// An owner is a symbol whose scope holds up to a token.
type owner struct {
	symbol *symbol.Symbol
	// body is the index of its opening brace, if it has one.
	body, end int
}

func (u *unit) reset(names []string, lines []int, symbols []symbol.Symbol, outer Scope) {
	if u.locals == nil || len(u.locals)+len(u.declared) > 64 {
		u.locals = map[string][]local{}
		u.declared = map[int]*symbol.Symbol{}
	}
	clear(u.locals)
	clear(u.declared)
	u.classes = nil
	u.nesting = 0
	u.Source = u.Source[:0]
	u.List = u.List[:0]
	u.usings = u.usings[:0]
	u.inDirectives = u.inDirectives[:0]
	u.names = names
	u.lines = lines
	u.symbols = symbols
	u.outer = outer
}

func (u *unit) isWanted(i int) bool {
	isWanted := len(u.names) == 0 && u.Kind(i) == ctoken.Identifier
	for _, name := range u.names {
		isWanted = isWanted || u.Is(i, name)
	}
	if !isWanted {
		return false
	}
	_, found := slices.BinarySearch(u.lines, int(u.List[i].Line))
	return found
}

func (u *unit) parent(i int) int {
	if i < 0 || i >= len(u.parents) {
		return -1
	}
	return int(u.parents[i])
}

// prepare pairs the brackets and finds the declarations.
func (u *unit) prepare() {
	u.Pair()
	u.parents = u.parents[:0]
	open := -1
	next := 0
	for i := range u.List {
		for open >= 0 && u.Match(open) < i {
			open = u.parent(open)
		}
		u.parents = append(u.parents, int32(open))
		token := &u.List[i]
		if token.Kind == '(' || token.Kind == '[' || token.Kind == '{' {
			open = i
		}
		for ; next < len(u.symbols) && u.symbols[next].Line <= int(token.Line); next++ {
			s := &u.symbols[next]
			if s.Line == int(token.Line) && s.Column > int(token.Column) {
				break
			}
			if s.Line == int(token.Line) && s.Column == int(token.Column) {
				u.declared[i] = s
			}
		}
	}
	u.findLocals()
}

func (u *unit) describe(uses []Use) []Use {
	uses = append(uses, u.inDirectives...)
	u.prepare()
	var owners []owner
	for i := range u.List {
		for len(owners) > 0 && owners[len(owners)-1].end < i {
			owners = owners[:len(owners)-1]
		}
		if u.isWanted(i) {
			use := u.use(i)
			if len(owners) > 0 {
				in := owners[len(owners)-1]
				use.Scope = scopeIn(in.symbol)
				if in.symbol.Kind == symbol.Class && i < in.body && u.isBase(i, in.symbol) {
					use.Form = Base
				}
			}
			uses = append(uses, use)
		}
		if kind := u.List[i].Kind; kind == ctoken.Identifier || kind == ctoken.Operator || kind == '~' {
			if s := u.declared[i]; s != nil && s.Kind != symbol.Enumerator {
				owners = append(owners, u.ownerAt(i, s))
			}
		}
	}
	return uses
}

// ownerAt finds the end of the declaration whose name is at i.
func (u *unit) ownerAt(i int, s *symbol.Symbol) owner {
	const longestHead = 512
	o := owner{symbol: s, body: len(u.List)}
	for steps := 0; i < len(u.List) && u.Kind(i) != ';' && u.Kind(i) != '}' && steps < longestHead; i = u.After(i) {
		steps++
		if u.Kind(i) == '{' {
			o.body = min(o.body, i)
			// Braces that initialize a member have a comma or the body after them.
			if after := u.Kind(u.After(i)); after != ',' && after != '{' {
				i = u.Match(i)
				break
			}
		}
	}
	o.end = i
	return o
}

func (u *unit) isBase(i int, of *symbol.Symbol) bool {
	switch u.Kind(u.StartOfName(i) - 1) {
	case ':', ',', ctoken.Access, ctoken.Virtual:
		after := u.Kind(u.AfterArguments(i + 1))
		return (after == ',' || after == '{' || after == ctoken.End) &&
			slices.ContainsFunc(of.Bases, func(base string) bool { return u.Is(i, symbol.BaseName(base)) })
	}
	return false
}

// use describes the name at a token.
func (u *unit) use(i int) Use {
	token := &u.List[i]
	use := Use{
		Name: string(u.Bytes(i)), Line: int(token.Line), Column: int(token.Column),
		Scope: u.outer, Arguments: NotCalled,
	}
	if u.declared[i] != nil {
		use.Form = Declared
		return use
	}
	if l := u.localAt(i); l != nil && l.kind != importedName && l.kind != class {
		use.Form = Local
		use.LocalLine = int(u.List[l.name].Line)
		use.LocalColumn = int(u.List[l.name].Column)
		return use
	}
	after := u.AfterArguments(i + 1)
	switch kind := u.Kind(after); {
	case kind == ctoken.Scope || kind == ';' && u.Kind(u.StartOfName(i)-1) == ctoken.Namespace:
		use.Form = Qualifying
	case kind == '(':
		use.Arguments = u.countArguments(after)
	}
	u.budget = mostSteps
	use.Path = u.named(i, i+1)
	for _, using := range u.usings[:min(len(u.usings), mostUsings)] {
		if using.from < i && i <= using.to {
			use.Usings = append(use.Usings, using.namespace)
		}
	}
	return use
}

func (u *unit) countArguments(open int) int {
	end := u.Match(open)
	if u.Kind(end) != ')' {
		return UnknownCount
	}
	count := min(end-open-1, 1)
	i := open + 1
	for steps := 0; i < end; steps++ {
		if u.Kind(i) == ',' && i+1 < end {
			count++
		}
		// Each use of a variable counts those of its initializer again.
		if count >= symbol.AnyNumber || steps == 4*farthest {
			return UnknownCount
		}
		i = max(u.AfterArguments(i), u.After(i))
	}
	return count
}

// describeDirective reads a preprocessor line as a unit of its own.
func (u *unit) describeDirective(directive *ctoken.Directive, source []byte) {
	if i, _ := slices.BinarySearch(u.lines, directive.FirstLine); i == len(u.lines) || u.lines[i] > directive.LastLine {
		return
	}
	inner := &unit{}
	inner.reset(u.names, u.lines, u.symbols, u.outer)
	inner.Source = source
	lexer := directive.Lexer()
	var token ctoken.Token
	for lexer.Next(&token); token.Kind != ctoken.End; lexer.Next(&token) {
		inner.List = append(inner.List, token)
	}
	inner.prepare()
	isDefine := string(directive.Name) == "define"
	if isDefine && inner.Kind(1) == '(' && inner.List[0].End == inner.List[1].Start {
		for i := 2; i < inner.Match(1); i++ {
			if inner.Kind(i) == ctoken.Identifier {
				inner.addLocal(local{name: i, end: len(inner.List), kind: opaque})
			}
		}
	}
	for i := range inner.List {
		if inner.isWanted(i) {
			use := inner.use(i)
			if use.InMacro = isDefine || string(directive.Name) == "pragma"; !use.InMacro {
				use.Form = Conditional
			}
			u.inDirectives = append(u.inDirectives, use)
		}
	}
}
