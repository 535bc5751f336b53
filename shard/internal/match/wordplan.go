package match

import (
	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/storage/words"
	"github.com/tine-search/tine/posting"
)

// maxPieces bounds the look-ups of a WordPlan in each segment.
const maxPieces = 32

// A WordPlan says which words a chunk needs to hold a match. The zero WordPlan admits every chunk.
type WordPlan struct {
	// Pattern is set in a leaf. Any other plan needs all of its parts or, with AnyOf, one of them.
	Pattern *words.Pattern
	Parts   []WordPlan
	AnyOf   bool
}

// AdmitsAll reports whether the plan needs no word at all.
func (p *WordPlan) AdmitsAll() bool { return p.Pattern == nil && len(p.Parts) == 0 }

// WordPlan returns a plan that admits every chunk with a match, apart from those that HasASCIIFolds adds,
// and a plan of the trigrams that lie between its words. It is for terms that are not Multiline.
func (m *Matcher) WordPlan() (plan WordPlan, between posting.Plan) {
	budget := maxPieces
	plan = wordPlanFor(m.required, m.word && m.exact, &budget)
	if plan.AdmitsAll() {
		return plan, posting.All()
	}
	return plan, planFor(m.required, true)
}

// HasASCIIFolds reports whether the term can match U+017F or U+212A, which are not in any word.
func (m *Matcher) HasASCIIFolds() bool { return m.hasASCIIFolds }

// wordPlanFor plans a requirement. whole says that its literals are entire matches, between bytes of no word.
func wordPlanFor(n requirement, whole bool, budget *int) (plan WordPlan) {
	if n.kind == requireLiteral {
		for _, p := range n.literal.pieces(whole) {
			if *budget > 0 {
				*budget--
				plan.Parts = append(plan.Parts, WordPlan{Pattern: new(p.Compile())})
			}
		}
	}
	plan.AnyOf = n.kind == requireAny
	for _, part := range n.parts {
		switch sub := wordPlanFor(part, whole, budget); {
		case !sub.AdmitsAll():
			plan.Parts = append(plan.Parts, sub)
		case plan.AnyOf:
			return WordPlan{}
		}
	}
	if len(plan.Parts) <= 1 {
		return append(plan.Parts, WordPlan{})[0]
	}
	return plan
}

// A piece is a stretch of a literal that lies within one word.
type piece struct {
	words.Piece
	start int
}

// pieces returns the findable stretches of a literal in which each position is one byte of a word, in either case.
func (lit literal) pieces(whole bool) (pieces []piece) {
	endsWord := func(at int) bool {
		if at < 0 || at == len(lit) {
			return whole
		}
		return !lit[at].intersects(&wordBytes)
	}
	for at := 0; at < len(lit); at++ {
		p := piece{start: at}
		for ; at < len(lit); at++ {
			b, ok := lit[at].soleWordByte()
			if !ok {
				break
			}
			p.Text = append(p.Text, b)
			p.FoldCase = p.FoldCase || lit[at].size() > 1
		}
		p.Starts = endsWord(p.start - 1)
		p.Ends = endsWord(at)
		if p.Findable() {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

var wordBytes = func() (set byteSet) {
	for b := range 256 {
		if gram.IsWordByte(byte(b)) {
			set.add(byte(b))
		}
	}
	return set
}()

func (s *byteSet) intersects(other *byteSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

// soleWordByte returns a member of a set that has one byte of a word, or both cases of one letter.
func (s *byteSet) soleWordByte() (b byte, ok bool) {
	if lowered := s.lowered(); lowered.size() == 1 {
		for b := range s.all() {
			return b, gram.IsWordByte(b)
		}
	}
	return 0, false
}
