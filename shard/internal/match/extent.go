package match

import "regexp/syntax"

// manyLineFeeds stands for that many or more, up to no bound at all.
const manyLineFeeds = 16

// An extent bounds the size of an expression's matches.
type extent struct {
	// shortest is at most the bytes of any match, and lineFeeds at least its LFs.
	shortest, lineFeeds int
}

func extentOf(re *syntax.Regexp) (e extent) {
	switch re.Op {
	case syntax.OpLiteral:
		e.shortest = len(re.Rune)
		for _, r := range re.Rune {
			if r == '\n' {
				e.lineFeeds++
			}
		}
	case syntax.OpCharClass, syntax.OpAnyCharNotNL:
		e.shortest = 1
	case syntax.OpAnyChar:
		e = extent{1, 1}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			part := extentOf(sub)
			e = extent{e.shortest + part.shortest, e.lineFeeds + part.lineFeeds}
		}
	case syntax.OpAlternate:
		e = extentOf(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			branch := extentOf(sub)
			e = extent{min(e.shortest, branch.shortest), max(e.lineFeeds, branch.lineFeeds)}
		}
	case syntax.OpQuest:
		e = extentOf(re.Sub[0]).times(0, 1)
	case syntax.OpStar:
		e = extentOf(re.Sub[0]).times(0, -1)
	case syntax.OpPlus:
		e = extentOf(re.Sub[0]).times(1, -1)
	case syntax.OpRepeat:
		e = extentOf(re.Sub[0]).times(re.Min, re.Max)
	default:
	}
	e.lineFeeds = min(e.lineFeeds, manyLineFeeds)
	return e
}

// times repeats an extent. A negative most has no bound.
func (e extent) times(least, most int) extent {
	if most < 0 {
		most = manyLineFeeds
	}
	return extent{e.shortest * least, e.lineFeeds * most}
}
