package headerdiff

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// maxDepth bounds the scopes within scopes.
const maxDepth = 64

// A version is a header split into pieces.
type version struct {
	pieces []*piece
	// scopes are by their hash.
	scopes map[uint64][]*scope
}

// A scope is a namespace, or a block that the front end parses only when it needs it.
type scope struct {
	outer *scope
	// head is the declaration up to the brace, and brace is NoBlock for a namespace.
	head  []word
	brace int32
	// hash covers the heads of the scope and of those around it.
	hash uint64
}

// A piece is one or more whole declarations, without the blocks in them, or the whole inside of a function.
type piece struct {
	scope *scope
	// words are nil for the inside of a function.
	words []word
	// hash covers the scope, the tokens, and where they stand among the directives.
	hash uint64
}

// A word is a token.
type word struct {
	text         string
	offset       int32
	directives   int32
	isIdentifier bool
}

func hashOf(hash uint64, words []word) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	for i := range words {
		hash = (hash ^ token.Hash(words[i].text) ^ uint64(words[i].directives)) * multiplier
		hash ^= hash >> 32
	}
	return hash
}

type splitter struct {
	version
	rest  []word
	isCxx bool
	// isBroken says that the braces do not pair up, as when the arms of an #if each open one.
	isBroken bool
}

// split returns nil if it cannot. The list maps a number of directives to the number of those that count.
func split(f *preprocess.File, counted []int) *version {
	s := splitter{version: version{scopes: map[uint64][]*scope{}}, isCxx: f.NeedsCxx()}
	for directives, t := range f.Code {
		s.rest = append(s.rest, word{t.Text, t.Offset, int32(counted[directives]), t.Kind == token.Identifier})
	}
	s.declarations(&scope{brace: NoBlock}, 0)
	if s.isBroken || len(s.rest) > 0 {
		return nil
	}
	return &s.version
}

// declarations reads up to the brace that closes a scope.
func (s *splitter) declarations(in *scope, depth int) {
	s.isBroken = s.isBroken || depth > maxDepth
	for len(s.rest) > 0 && s.rest[0].text != "}" && !s.isBroken {
		words := s.declaration(in, depth)
		s.pieces = append(s.pieces, &piece{scope: in, words: words, hash: hashOf(in.hash, words)})
	}
}

func (s *splitter) take(count int) []word {
	taken := s.rest[:count]
	s.rest = s.rest[count:]
	return taken
}

// blockLength counts the words up to and with the brace that closes the one at the start.
func (s *splitter) blockLength() int {
	depth := 0
	for i := range s.rest {
		switch s.rest[i].text {
		case "{":
			depth++
		case "}":
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	s.isBroken = true
	return len(s.rest)
}

func (s *splitter) declaration(in *scope, depth int) (words []word) {
	var h head
	hash := in.hash
	hashed := 0
	for len(s.rest) > 0 && s.rest[0].text != "}" && !s.isBroken {
		if s.rest[0].text != "{" {
			words = append(words, s.take(1)...)
			if h.add(words); h.isComplete {
				break
			}
			continue
		}
		kind := h.blockKind(s.isCxx)
		if kind == eagerBlock {
			words = append(words, s.take(s.blockLength())...)
			continue
		}
		words = append(words, s.rest[0])
		hash = hashOf(hash, words[hashed:])
		hashed = len(words)
		s.block(&scope{outer: in, head: words, brace: s.rest[0].offset, hash: hash}, kind, depth)
		if kind == namespaceBlock || kind == opaqueBlock && h.hasParameters && !h.hasInitializer {
			break
		}
	}
	return words
}

// block reads a pair of braces.
func (s *splitter) block(inner *scope, kind blockKind, depth int) {
	s.scopes[inner.hash] = append(s.scopes[inner.hash], inner)
	if kind == opaqueBlock {
		s.pieces = append(s.pieces, &piece{scope: inner, hash: hashOf(inner.hash, s.take(s.blockLength()))})
		return
	}
	if kind == namespaceBlock {
		inner.brace = NoBlock
	}
	s.take(1)
	s.declarations(inner, depth+1)
	s.isBroken = s.isBroken || len(s.rest) == 0
	s.take(min(len(s.rest), 1))
}

type blockKind uint8

const (
	// An eagerBlock is parsed with the declaration around it, as an enum's is.
	eagerBlock blockKind = iota
	namespaceBlock
	classBlock
	// An opaqueBlock is a function's body or an initializer, whose inside declares nothing for others.
	opaqueBlock
)

// A head is what has been seen of a declaration, outside brackets.
type head struct {
	parentheses, angles int
	last                string

	hasNamespace, hasEnum, hasClassKey, hasParameters, hasInitializer, hasComma bool
	isComplete                                                                  bool
	// parameters is the index of the first parenthesis.
	parameters int
}

// add notes the last of a declaration's words.
func (h *head) add(words []word) {
	text := words[len(words)-1].text
	isOutside := h.parentheses == 0 && h.angles == 0
	switch {
	case text == "(":
		if isOutside && !h.hasParameters {
			h.hasParameters = true
			h.parameters = len(words) - 1
		}
		h.parentheses++
	case text == ")":
		h.parentheses = max(h.parentheses-1, 0)
	case h.parentheses > 0:
	case text == ";" || text == ":" && len(words) == 2 && isAccess(h.last):
		h.isComplete = true
	case text == "<" && h.last != "operator" && !h.hasInitializer:
		h.angles++
	case text == ">":
		h.angles = max(h.angles-1, 0)
	case isOutside:
		h.addOutside(text)
	}
	h.last = text
}

func (h *head) addOutside(text string) {
	switch text {
	case "namespace":
		h.hasNamespace = true
	case "enum":
		h.hasEnum = true
	case "class", "struct", "union":
		h.hasClassKey = true
	case "=":
		h.hasInitializer = h.hasInitializer || !h.hasParameters && h.last != "operator"
	case ",":
		h.hasComma = true
	}
}

func isAccess(text string) bool { return text == "public" || text == "protected" || text == "private" }

// blockKind says what a brace after the head opens.
func (h *head) blockKind(isCxx bool) blockKind {
	isUnnamed := h.last == "class" || h.last == "struct" || h.last == "union"
	switch {
	case h.parentheses > 0 || h.angles > 0 || h.hasEnum:
		return eagerBlock
	case h.hasNamespace || strings.HasPrefix(h.last, `"`):
		return namespaceBlock
	case !h.hasClassKey:
		return opaqueBlock
	case isUnnamed || !isCxx || h.hasParameters || h.hasInitializer:
		return eagerBlock
	}
	return classBlock
}

// heads returns the identifiers in the heads of a scope and of those around it.
func (s *scope) heads() (names []string) {
	for ; s != nil; s = s.outer {
		names = append(names, identifiers(s.head)...)
	}
	return names
}

// identifiers returns copies, which do not keep the header's text in memory.
func identifiers(words []word) (names []string) {
	for i := range words {
		if words[i].isIdentifier {
			names = append(names, words[i].text)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for i := range names {
		names[i] = strings.Clone(names[i])
	}
	return slices.Clone(names)
}

// Some declarations change what names mean, or what a class can do, without their own name being looked up.
var (
	farReachingWords  = []string{"namespace", "operator"}
	farReachingMember = []string{"virtual", "override", "final", "friend", "using", "typedef"}
)

// describe returns the edit that adds or removes the piece, without its block.
func (p *piece) describe() Edit {
	edit := Edit{Block: NoBlock, Words: identifiers(p.words)}
	has := func(name string) bool { return slices.Contains(edit.Words, name) }
	edit.AffectsAll = p.words == nil || slices.ContainsFunc(farReachingWords, has)
	edit.Declared = edit.Words
	function := functionName(p.words)
	if function != "" {
		edit.Declared = []string{strings.Clone(function)}
	}
	if p.scope.brace != NoBlock {
		isSpecial := slices.Contains(identifiers(p.scope.head), function)
		edit.AffectsAll = edit.AffectsAll || function == "" || isSpecial || slices.ContainsFunc(farReachingMember, has)
	}
	return edit
}

// functionName returns nothing unless the words plainly declare one function and nothing else.
func functionName(words []word) string {
	var h head
	for i := range words {
		h.add(words[:i+1])
		if h.parentheses > 0 || i+1 == len(words) {
			continue
		}
		if words[i].text == "{" || words[i].text == ")" && words[i+1].text == "(" {
			return ""
		}
	}
	if h.parameters < 2 || h.parameters+1 == len(words) || h.hasInitializer || h.hasComma || h.hasClassKey || h.hasEnum {
		return ""
	}
	name := words[h.parameters-1]
	first := words[h.parameters+1].text
	if !name.isIdentifier || parser.IsKeyword(name.text, parser.Cxx) || first == "*" || first == "&" {
		return ""
	}
	return name.text
}
