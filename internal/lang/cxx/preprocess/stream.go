package preprocess

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A Stream gives the tokens of a file or a block, with macros expanded and each pair of braces as one token.
type Stream struct {
	root     *Inclusion
	recorder *Recorder
	// files is a stack, for includes inside braces. The last one says which macros are defined.
	files []cursor
	// pending is a stack of tokens that come before the files'.
	pending []expansion
	// floor is how much of pending belongs to an outer reader, while an argument is expanded by itself.
	floor   int
	nesting int
	// ready is what is left of a block that was expanded before.
	ready    []token.Token
	onExpand func(name string)
	// lent are the buffers of the expansions under way, and spare those of earlier ones.
	lent, spare [][]token.Token
}

type cursor struct {
	in      *Inclusion
	lexer   token.Lexer
	segment int
	// end is where the stream ends in this file. It is zero for a cursor with no text.
	end  int32
	time int32
}

// Stream reads a whole inclusion. The recorder may be nil.
func (in *Inclusion) Stream(recorder *Recorder) *Stream {
	return &Stream{root: in, recorder: recorder, files: []cursor{in.cursor(0, int32(len(in.File.Text)))}}
}

// Open reads the inside of a block that came from a stream of this root inclusion, or of one with the same shape.
func (in *Inclusion) Open(block *token.Block, recorder *Recorder) *Stream {
	s := &Stream{root: in, recorder: recorder, ready: block.Tokens}
	if inner := in.Descend(block.Via); inner != nil && !block.IsExpanded && inner.File.File == block.Open.File {
		s.files = []cursor{inner.cursor(block.Open.Offset+1, block.Close.Offset)}
	}
	return s
}

// Open reads the inside of a block that the stream gave.
func (s *Stream) Open(block *token.Block) *Stream { return s.root.Open(block, s.recorder) }

// SpendRead counts a parser's work as one token read from a file, and says whether that is within the bound.
func (s *Stream) SpendRead() bool { return s.root.unit.spendReads(1) }

// NoteGap records that the stream's parser skipped code because of one of its bounds.
func (s *Stream) NoteGap() {
	s.root.unit.HasGaps = true
	if s.recorder != nil {
		s.recorder.hasGaps = true
	}
}

func (in *Inclusion) cursor(start, end int32) cursor {
	c := cursor{in: in, end: end}
	c.seek(in.File.segmentAt(start), start)
	return c
}

func (c *cursor) seek(segment int, offset int32) {
	start, end := c.in.File.segment(segment)
	c.segment = segment
	if c.in.times[segment] == 0 {
		start = end
	} else {
		c.time = c.in.times[segment]
	}
	c.lexer = token.NewLexer(c.in.File.File, max(start, offset), min(end, c.end))
}

// expandOperands reads what follows the keyword of a directive, at the present time of the unit.
func (in *Inclusion) expandOperands(directive int) *Stream {
	var tokens []token.Token
	if in.unit.spendReads(1) {
		tokens = in.File.operands(&in.File.directives[directive])
		in.unit.spendReads(len(tokens))
		in.unit.Truncated = in.unit.Truncated || len(tokens) == maxOperands
	}
	return &Stream{
		root:    in,
		files:   []cursor{{in: in, segment: directive, time: in.unit.time}},
		pending: []expansion{{tokens: tokens}},
	}
}

// borrow returns an empty buffer. Given to lend once it is filled, it is reused after the outermost expansion ends.
func (s *Stream) borrow() []token.Token {
	if len(s.spare) == 0 {
		return nil
	}
	buffer := s.spare[len(s.spare)-1]
	s.spare = s.spare[:len(s.spare)-1]
	return buffer[:0]
}

func (s *Stream) lend(buffer []token.Token) []token.Token {
	const maxLent = 256
	if len(s.lent) < maxLent {
		s.lent = append(s.lent, buffer)
	}
	return buffer
}

func (s *Stream) all() []token.Token {
	tokens := s.borrow()
	for t := s.expanded(); t.Kind != token.EOF; t = s.expanded() {
		tokens = append(tokens, t)
	}
	return s.lend(tokens)
}

// Next returns the next token, or one of kind EOF.
func (s *Stream) Next() token.Token {
	if len(s.files) == 0 {
		if len(s.ready) == 0 {
			return token.Token{}
		}
		t := s.ready[0]
		s.ready = s.ready[1:]
		return t
	}
	t := s.expanded()
	if t.Text != "{" {
		return t
	}
	t.Kind = token.Braces
	if len(s.pending) == 0 {
		t.Block = s.files[len(s.files)-1].skipBlock(t.Pos)
	} else {
		t.Block = s.collectBlock(t.Pos)
	}
	return t
}

// skipBlock passes over a block without reading it.
func (c *cursor) skipBlock(open token.Pos) *token.Block {
	f := c.in.File
	block := &token.Block{Open: open, Close: token.Pos{File: open.File, Offset: c.end}, Via: c.in.via}
	first, _ := slices.BinarySearch(f.braces, open.Offset+1)
	segment := c.segment
	depth := 1
	// Each block around this one has passed over the same braces and directives.
	const bracesPerRead = 64
	passed := 0
	for _, offset := range f.braces[first:] {
		passed++
		for segment < len(f.directives) && f.directives[segment].start < offset {
			segment++
		}
		switch {
		case c.in.times[segment] == 0:
		case f.Text[offset] == '{':
			depth++
		default:
			depth--
		}
		if depth == 0 || offset >= c.end {
			block.Close.Offset = min(offset, c.end)
			break
		}
	}
	c.in.unit.spendReads((passed + segment - c.segment) / bracesPerRead)
	c.seek(f.segmentAt(block.Close.Offset), block.Close.Offset+1)
	return block
}

func (s *Stream) collectBlock(open token.Pos) *token.Block {
	block := &token.Block{Open: open, Close: open, IsExpanded: true}
	if s.nesting >= maxNesting {
		s.root.unit.Truncated = true
		return block
	}
	s.nesting++
	tokens := s.borrow()
	for t := s.Next(); t.Kind != token.EOF; t = s.Next() {
		block.Close = t.Pos
		if t.Text == "}" {
			break
		}
		tokens = append(tokens, t)
	}
	// A block lives as long as its parse, so it gets no room to spare.
	block.Tokens = slices.Clone(tokens)
	s.spare = append(s.spare, tokens)
	s.nesting--
	return block
}

// unexpanded returns the next token as it is.
func (s *Stream) unexpanded() token.Token {
	for len(s.pending) > s.floor {
		top := &s.pending[len(s.pending)-1]
		if len(top.tokens) > 0 {
			t := top.tokens[0]
			top.tokens = top.tokens[1:]
			// A long token costs more wherever it is hashed or copied.
			const bytesPerToken = 64
			if len(t.Text) >= bytesPerToken && !s.spend(len(t.Text)/bytesPerToken) {
				continue
			}
			return t
		}
		s.pending = s.pending[:len(s.pending)-1]
	}
	if s.floor > 0 {
		return token.Token{}
	}
	return s.fromFile()
}

func (s *Stream) fromFile() token.Token {
	if !s.root.unit.spendReads(1) {
		return token.Token{}
	}
	for {
		c := &s.files[len(s.files)-1]
		t := c.lexer.Next()
		if t.Kind != token.EOF {
			return t
		}
		directives := c.in.File.directives
		if c.segment == len(directives) || directives[c.segment].start >= c.end {
			if len(s.files) == 1 {
				return t
			}
			s.files = s.files[:len(s.files)-1]
			continue
		}
		child := c.in.splicedAt(int32(c.segment))
		c.seek(c.segment+1, 0)
		if child != nil {
			s.files = append(s.files, child.cursor(0, int32(len(child.File.Text))))
		}
	}
}

// accept takes the next token, unexpanded, if it has some text.
func (s *Stream) accept(text string) bool {
	t := s.unexpanded()
	if t.Text != text && t.Kind != token.EOF {
		s.pending = append(s.pending, expansion{tokens: []token.Token{t}})
	}
	return t.Text == text
}
