// Package sema says what the names in a C or C++ file mean.
//
// It ties the other steps together: preprocess, parser, lookup, deduce and overload. Everything is worked out on
// demand, from the name that was asked about, so the cost of an answer does not depend on the size of the headers.
package sema

import (
	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/lookup"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// A Source is a file with the parses that have been made of it. It is safe for concurrent use, and meant to be shared
// by all translation units and repos that have the file.
type Source struct {
	*preprocess.File
	// IsFallback marks a file of a profile, which stands in for one that the repo lacks.
	IsFallback bool
	// parses has one memo for each language.
	parses [2]preprocess.Memo[*lookup.Index]
}

// NewSource scans a text.
func NewSource(path, text string) *Source { return &Source{File: preprocess.NewFile(path, text)} }

// A unit is the analysis of one translation unit.
type unit struct {
	preprocessed *preprocess.Unit
	language     parser.Language
	table        *lookup.Table
	// sources are those of the inclusions.
	sources map[*preprocess.File]*Source
	// fallbacks has the paths of the files of a profile.
	fallbacks map[string]bool

	// The state of the answer being worked out.
	confidence        Confidence
	effort, recursion int
	// reserve is the effort that is left for later names.
	reserve int
	// comparisons counts those that do not add up to a step of effort yet.
	comparisons int
	// expansion is the pack expansion being evaluated, or nil.
	expansion *expansion
	// isTesting says that a decltype is being substituted, so a call that nothing fits is a substitution failure.
	isTesting bool
	// deducing counts, for each function, the deductions of its result that are under way.
	deducing map[*ast.Decl]int

	// Results that are kept for the life of the unit.
	classes      map[*ast.Decl][]*types.Class
	implied      map[string]types.Symbol
	blocks       map[*token.Block][]ast.Node
	bodies       map[*ast.Decl]*ast.Members
	definitions  memo[*types.Class, *types.Definition]
	bases        memo[*types.Class, baseList]
	specials     memo[specialKey, special]
	selves       memo[types.Symbol, *types.Class]
	canonicals   memo[types.Symbol, types.Symbol]
	redeclared   memo[nameInScope, []types.Symbol]
	patterns     memo[types.Symbol, []*types.Type]
	symbolTypes  memo[types.Symbol, *types.Type]
	constants    memo[types.Symbol, *types.Type]
	spellings    memo[types.Symbol, string]
	imports      memo[types.Symbol, []types.Symbol]
	declContexts memo[types.Symbol, *types.Scope]
	values       memo[nodeInScope, types.Value]
	calls        memo[nodeInScope, *call]
	rereads      memo[*ast.Decl, *ast.Decl]
	entities     memo[*ast.Decl, *Entity]
}

type nodeInScope struct {
	node  ast.Node
	scope *types.Scope
}

func newUnit(preprocessed *preprocess.Unit, language parser.Language, sources map[*preprocess.File]*Source) *unit {
	u := &unit{
		preprocessed: preprocessed, language: language, sources: sources,
		fallbacks: map[string]bool{}, reserve: initialReserve,
		classes: map[*ast.Decl][]*types.Class{}, implied: map[string]types.Symbol{},
		blocks: map[*token.Block][]ast.Node{}, bodies: map[*ast.Decl]*ast.Members{}, deducing: map[*ast.Decl]int{},
	}
	u.table = lookup.NewTable(u, language == parser.C, len(preprocessed.Inclusions))
	for _, in := range preprocessed.Inclusions {
		if source := sources[in.File]; source != nil && source.IsFallback {
			u.fallbacks[source.Path] = true
		}
	}
	return u
}

// declare fills the table with the declarations of all files. It must run before any lookup.
func (u *unit) declare() {
	language := u.language
	for _, in := range u.preprocessed.Inclusions {
		source := u.sources[in.File]
		if source == nil || in.Root != in {
			continue
		}
		index := source.parses[language].Get(in, func(recorder *preprocess.Recorder) *lookup.Index {
			return lookup.NewIndex(in.File.File, parser.Declarations(in.Stream(recorder), language), language == parser.C)
		})
		u.table.Add(index, in, source.IsFallback)
	}
}

// members parses the body of a class, or takes the parse that an earlier translation unit made.
func (u *unit) members(class types.Symbol) *ast.Members {
	body := class.Decl.Body
	in := class.Scope.Inclusion
	if body == nil {
		return nil
	}
	if body.Parsed != nil {
		return body.Parsed
	}
	members := u.bodies[class.Decl]
	if members == nil {
		members = body.Members.Get(in, func(recorder *preprocess.Recorder) *ast.Members {
			return parser.Members(in.Open(body.Block, recorder), u.language, class.Decl)
		})
		u.bodies[class.Decl] = members
	}
	return members
}

func (u *unit) statements(block *token.Block, scope *types.Scope) []ast.Node {
	return u.parseBlock(block, scope, parser.Statements)
}

func (u *unit) elements(block *token.Block, scope *types.Scope) []ast.Node {
	if isTable(block) {
		return []ast.Node{&ast.Sequence{}}
	}
	return u.parseBlock(block, scope, parser.Elements)
}

type blockParser func(*preprocess.Stream, parser.Language) []ast.Node

func (u *unit) parseBlock(block *token.Block, scope *types.Scope, parse blockParser) []ast.Node {
	nodes, isParsed := u.blocks[block]
	if !isParsed {
		nodes = parse(scope.Inclusion.Open(block, nil), u.language)
		u.blocks[block] = nodes
	}
	return nodes
}

// isFallback says whether a profile declares a symbol.
func (u *unit) isFallback(symbol types.Symbol) bool {
	name := symbol.Decl.Ident()
	return name != nil && u.fallbacks[name.File.Path]
}
