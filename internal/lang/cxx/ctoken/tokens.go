package ctoken

// maxArgumentTokens bounds the search for a template's closing bracket, so that a run of '<' takes linear time.
const maxArgumentTokens = 200

// Tokens is a run of tokens and the text that they are from. An index outside it reads as End.
type Tokens struct {
	Source []byte
	List   []Token
}

// Kind returns the kind of a token.
func (t *Tokens) Kind(i int) Kind {
	if uint(i) >= uint(len(t.List)) {
		return End
	}
	return t.List[i].Kind
}

// Bytes returns the text of a token.
func (t *Tokens) Bytes(i int) []byte {
	if uint(i) >= uint(len(t.List)) {
		return nil
	}
	return t.Source[t.List[i].Start:t.List[i].End]
}

// Is reports whether a token has this text.
func (t *Tokens) Is(i int, text string) bool { return string(t.Bytes(i)) == text }

// Pair sets the Match of every token. An opening bracket that is never closed matches the end of the list.
func (t *Tokens) Pair() {
	// The open brackets form a stack through their own Match.
	open := int32(-1)
	pop := func(partner int) {
		top := &t.List[open]
		open = top.Match
		top.Match = int32(partner)
	}
	for i := range t.List {
		token := &t.List[i]
		token.Match = int32(i)
		switch token.Kind {
		case '(', '[', '{':
			token.Match = open
			open = int32(i)
		case '}':
			for open >= 0 && t.List[open].Kind != '{' {
				pop(i - 1)
			}
			fallthrough
		case ')', ']':
			if open >= 0 && (token.Kind == '}' || t.List[open].Kind != '{') {
				token.Match = open
				pop(i)
			}
		}
	}
	for open >= 0 {
		pop(len(t.List))
	}
}

// Match returns the index of a bracket's partner, or that of any other token itself.
func (t *Tokens) Match(i int) int {
	if uint(i) >= uint(len(t.List)) {
		return i
	}
	return int(t.List[i].Match)
}

// After returns the index after a token, or after its partner if it opens a bracket.
func (t *Tokens) After(i int) int { return max(t.Match(i), i) + 1 }

// Before returns the index before a token, or before its partner if it closes a bracket.
func (t *Tokens) Before(i int) int { return min(t.Match(i), i) - 1 }

// AfterArguments returns the index after the template arguments that open at i, or i if none do.
func (t *Tokens) AfterArguments(i int) int {
	if t.Kind(i) != '<' {
		return i
	}
	depth := 0
	j := i
	for range maxArgumentTokens {
		switch t.Kind(j) {
		case '<':
			depth++
		case '>':
			depth--
			if depth == 0 {
				return j + 1
			}
		case ';', ')', ']', '{', '}', End:
			return i
		}
		j = t.After(j)
	}
	return i
}

// BeforeArguments returns the index before the template arguments that close at i, or i if none do.
func (t *Tokens) BeforeArguments(i int) int {
	if t.Kind(i) != '>' {
		return i
	}
	depth := 0
	j := i
	for range maxArgumentTokens {
		switch t.Kind(j) {
		case '>':
			depth++
		case '<':
			depth--
			if depth == 0 {
				return j - 1
			}
		case ';', '(', '[', '{', '}', '?', End:
			return i
		}
		j = t.Before(j)
	}
	return i
}

// NextComma returns the index of the next comma outside brackets and template arguments, or end.
func (t *Tokens) NextComma(i, end int) int {
	for i < end && t.Kind(i) != ',' {
		if after := t.AfterArguments(i); after > i && after <= end {
			i = after
		} else {
			i = t.After(i)
		}
	}
	return min(i, end)
}

// AfterName returns the index after the qualified name that starts at i, and that of its last identifier.
func (t *Tokens) AfterName(i int) (after, last int) {
	if t.Kind(i) == Scope {
		i++
	}
	for last = i; t.Kind(i) == Identifier; {
		last = i
		i = t.AfterArguments(i + 1)
		if t.Kind(i) != Scope {
			break
		}
		if t.Kind(i+1) == Template {
			i++
		}
		if t.Kind(i+1) != Identifier {
			break
		}
		i++
	}
	return i, last
}

// StartOfName returns the first index of the qualified name whose last identifier is at i.
func (t *Tokens) StartOfName(i int) int {
	const maxComponents = 16
	for range maxComponents {
		scope := i - 1
		if t.Kind(scope) == Template {
			scope--
		}
		if t.Kind(scope) != Scope {
			break
		}
		owner := t.BeforeArguments(scope - 1)
		if t.Kind(owner) != Identifier {
			return scope
		}
		i = owner
	}
	return i
}

// AppendType appends the tokens from first up to end as a type. It omits what does not change the type's members:
// const, references, and keywords such as struct and typename.
func (t *Tokens) AppendType(dst []byte, first, end int) []byte {
	const maxLen = 400
	start := len(dst)
	afterWord := false
	for i := first; i < end && len(dst)-start < maxLen; i++ {
		switch kind := t.Kind(i); kind {
		case Qualifier, Typename, Template, ClassKey, Enum, '&', AndAnd, Skipped:
		default:
			if afterWord && kind.IsWord() {
				dst = append(dst, ' ')
			}
			if word := t.Bytes(i); kind == Literal && (word[0] == '"' || word[0] == '\'') {
				dst = append(dst, '0') // it might hold brackets or a newline
			} else {
				dst = append(dst, word[:min(len(word), maxLen)]...)
			}
			afterWord = kind.IsWord()
		}
	}
	return dst
}
