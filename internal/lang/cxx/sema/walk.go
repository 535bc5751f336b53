package sema

import (
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// maxBlockDepth bounds the blocks within blocks that are read. Names deeper than that are guessed.
const maxBlockDepth = 300

const (
	// maxNodeDepth bounds the nodes within nodes that are read, through all blocks.
	maxNodeDepth = 10_000
	// maxVisits bounds the nodes that a walk looks at. One node may be part of many, as the type of `T a, b, c` is.
	maxVisits = 20_000_000
	// pollInterval is how many visits pass between two looks at the context.
	pollInterval = 1024
)

// A walker finds the names at some offsets of a file. It parses only the blocks that hold one.
type walker struct {
	*unit
	ctx  context.Context
	file *token.File
	// marks has the wanted offsets of the file, and those of the includes that splice it into others, in order.
	marks map[*token.File][]int32
	uses  []Use

	query Query
	// checker, if set, is given each place instead of making a use of it.
	checker *checker

	enclosing types.Symbol
	depth     int
	// nodeDepth and visits count for maxNodeDepth and maxVisits. nextPoll is when to look at the context.
	nodeDepth, visits, nextPoll int
	// hasGaps says that a bound kept the walk from some code.
	hasGaps bool
	// isGuessing says that the walk is over, and the names that it missed are being guessed.
	isGuessing bool
	// around has the innermost scope that was seen around each offset, for names that the parser skipped.
	around map[int32]*types.Scope
	// inTable has the offsets in lists that are too large to parse.
	inTable map[int32]bool
	// labels has the labels of each function, by name.
	labels map[*ast.Decl]map[string]types.Symbol
}

func (u *unit) newWalker(ctx context.Context, file *token.File, offsets []int32) *walker {
	return &walker{
		unit: u, ctx: ctx, file: file, marks: map[*token.File][]int32{file: offsets},
		around: map[int32]*types.Scope{}, inTable: map[int32]bool{}, labels: map[*ast.Decl]map[string]types.Symbol{},
	}
}

// passesOf returns the inclusions of a file.
func (u *unit) passesOf(file *preprocess.File) (passes []*preprocess.Inclusion) {
	for _, in := range u.preprocessed.Inclusions {
		if in.File == file && len(passes) < maxPasses {
			passes = append(passes, in)
		}
	}
	return passes
}

// walk reads the declarations of some inclusions of the file.
func (w *walker) walk(passes []*preprocess.Inclusion) {
	var roots []*preprocess.Inclusion
	for _, in := range passes {
		for spliced := in; spliced != in.Root; spliced = spliced.Parent {
			parent := spliced.Parent.File.File
			at, _ := slices.BinarySearch(w.marks[parent], spliced.IncludedAt())
			w.marks[parent] = slices.Insert(slices.Clip(w.marks[parent]), at, spliced.IncludedAt())
		}
		if !slices.Contains(roots, in.Root) {
			roots = append(roots, in.Root)
		}
	}
	for _, root := range roots {
		for s := range w.table.Declared(root, w.declMatters) {
			w.declaration(s)
		}
	}
}

// spendVisits says whether the walk may go on.
func (w *walker) spendVisits(nodes int) bool {
	w.visits += nodes
	if w.visits >= w.nextPoll {
		w.nextPoll = w.visits + pollInterval
		if w.ctx.Err() != nil {
			w.visits += maxVisits
		}
	}
	w.hasGaps = w.hasGaps || w.visits > maxVisits
	return w.visits <= maxVisits
}

// descend says whether the walk may go into a node. If so, the caller calls ascend.
func (w *walker) descend() bool {
	if w.nodeDepth >= maxNodeDepth || !w.spendVisits(1) {
		w.hasGaps = true
		return false
	}
	w.nodeDepth++
	return true
}

func (w *walker) ascend() { w.nodeDepth-- }

func (w *walker) wants(name *ast.Ident) bool {
	if name.File != w.file {
		return false
	}
	_, isMarked := slices.BinarySearch(w.marks[w.file], name.Offset)
	if isMarked || !strings.HasPrefix(name.Text, "~") {
		return isMarked
	}
	_, isMarked = slices.BinarySearch(w.marks[w.file], name.Offset+1)
	return isMarked
}

// marksIn returns the offsets within a block.
func (w *walker) marksIn(block *token.Block) []int32 {
	marks := w.marks[block.Open.File]
	first, _ := slices.BinarySearch(marks, block.Open.Offset)
	last, _ := slices.BinarySearch(marks, block.Close.Offset)
	return marks[first:max(first, last)]
}

func (w *walker) blockMatters(block *token.Block) bool {
	if !block.IsExpanded {
		return len(w.marksIn(block)) > 0
	}
	return w.spendVisits(len(block.Tokens)/4) && slices.ContainsFunc(block.Tokens, func(t token.Token) bool {
		return t.Block != nil && w.blockMatters(t.Block) || w.wants(&ast.Ident{Text: t.Text, File: t.File, Offset: t.Offset})
	})
}

// declMatters leaves out a namespace's members, which are listed by themselves.
func (w *walker) declMatters(d *ast.Decl) bool {
	if d.Kind == ast.Namespace {
		return w.matters(&d.Name)
	}
	return !w.isClearOfMarks(d) && w.matters(d)
}

// isClearOfMarks is a quick test for a definition that is written out in one file, away from any wanted name.
func (w *walker) isClearOfMarks(d *ast.Decl) bool {
	name := d.Ident()
	if d.Body == nil || d.Body.IsExpanded || name == nil || !name.IsWritten() || d.Expansion != "" {
		return false
	}
	if name.File != w.file || d.Body.Open.File != w.file || len(w.marks) > 1 {
		return false
	}
	marks := w.marks[w.file]
	first, _ := slices.BinarySearch(marks, d.Start)
	return first == len(marks) || marks[first] > max(d.End, d.Body.Close.Offset)
}

// matters says, from syntax alone, whether a node may hold a wanted name.
func (w *walker) matters(node ast.Node) (matters bool) {
	if !w.descend() {
		return false
	}
	defer w.ascend()
	if name, isName := node.(*ast.Name); isName {
		w.spendVisits(len(name.Parts) - 1)
		matters = slices.ContainsFunc(name.Parts, func(part ast.Part) bool { return w.wants(&part.Ident) })
	} else if jump, isGoto := node.(*ast.Goto); isGoto {
		return w.wants(&jump.Label)
	} else if block := ast.BlockOf(node); block != nil {
		matters = w.blockMatters(block)
	}
	ast.Children(node, func(child ast.Node) { matters = matters || w.matters(child) })
	return matters
}

// within runs a step inside a block, if the block matters and is not nested too deeply.
func (w *walker) within(block *token.Block, step func()) {
	w.hasGaps = w.hasGaps || w.depth >= maxBlockDepth
	if w.depth < maxBlockDepth && w.ctx.Err() == nil && w.blockMatters(block) {
		w.depth++
		step()
		w.depth--
	}
}

func (w *walker) noteScope(block *token.Block, scope *types.Scope) {
	if block.Open.File != w.file || block.IsExpanded || !w.spendVisits(len(w.marksIn(block))) {
		return
	}
	for _, offset := range w.marksIn(block) {
		if known := w.around[offset]; known == nil {
			w.around[offset] = scope
		}
	}
}

func (w *walker) children(node ast.Node, scope *types.Scope) {
	ast.Children(node, func(child ast.Node) { w.node(child, scope) })
}

// node walks a type, an expression or a statement.
func (w *walker) node(node ast.Node, scope *types.Scope) {
	if !w.descend() {
		return
	}
	defer w.ascend()
	switch n := node.(type) {
	case *ast.NamedType:
		w.typeName(n, scope, symbol.Reference)
	case *ast.Name, *ast.Member:
		w.operand(n, scope, Read)
	case *ast.Call:
		w.callExpression(n, scope)
	case *ast.FunctionType:
		w.signature(n, scope, scope.Nested(types.FunctionScope, n.Parameters))
	case *ast.Unary:
		w.unaryExpression(n, scope)
	case *ast.Binary:
		w.binaryExpression(n, scope)
	case *ast.Cast:
		w.cast(n, scope)
	case *ast.Decltype:
		w.typeOrValue(n.X, scope)
	case *ast.Lambda:
		w.lambda(n, scope)
	case *ast.List:
		w.initializer(n, scope, nil)
	case *ast.Offsetof:
		w.node(n.Type, scope)
		w.designators(n.Path, scope, Read, func() *types.Type { return w.typeOf(n.Type, scope) })
	default:
		w.statement(node, scope)
	}
}

func (w *walker) each(nodes []ast.Node, scope *types.Scope) {
	for _, node := range nodes {
		w.node(node, scope)
	}
}
