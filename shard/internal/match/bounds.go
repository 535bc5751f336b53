package match

import "regexp/syntax"

// unboundedLineFeeds stands for that many LFs or any number more.
const unboundedLineFeeds = 16

// bounds are limits on the size of an expression's matches.
type bounds struct {
	// Every match has at least minLength bytes, and at most maxLineFeeds LFs.
	minLength, maxLineFeeds int
}

func boundsOf(re *syntax.Regexp) (b bounds) {
	switch re.Op {
	case syntax.OpLiteral:
		b.minLength = len(re.Rune)
		for _, r := range re.Rune {
			if r == '\n' {
				b.maxLineFeeds++
			}
		}
	case syntax.OpCharClass, syntax.OpAnyCharNotNL:
		b.minLength = 1
	case syntax.OpAnyChar:
		b = bounds{1, 1}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			part := boundsOf(sub)
			b = bounds{b.minLength + part.minLength, b.maxLineFeeds + part.maxLineFeeds}
		}
	case syntax.OpAlternate:
		b = boundsOf(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			branch := boundsOf(sub)
			b = bounds{min(b.minLength, branch.minLength), max(b.maxLineFeeds, branch.maxLineFeeds)}
		}
	case syntax.OpQuest:
		b = boundsOf(re.Sub[0]).repeated(0, 1)
	case syntax.OpStar:
		b = boundsOf(re.Sub[0]).repeated(0, -1)
	case syntax.OpPlus:
		b = boundsOf(re.Sub[0]).repeated(1, -1)
	case syntax.OpRepeat:
		b = boundsOf(re.Sub[0]).repeated(re.Min, re.Max)
	default:
	}
	b.maxLineFeeds = min(b.maxLineFeeds, unboundedLineFeeds)
	return b
}

// repeated returns the bounds of a repetition. A negative maxCount means no limit.
func (b bounds) repeated(minCount, maxCount int) bounds {
	if maxCount < 0 {
		maxCount = unboundedLineFeeds
	}
	return bounds{b.minLength * minCount, b.maxLineFeeds * maxCount}
}
