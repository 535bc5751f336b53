package document

import (
	"bytes"
	"regexp"

	"github.com/tine-search/tine/internal/linediff"
)

var tokenPattern = regexp.MustCompile(`[\pL\p{Nd}\pM_]+|::|->|\S`)

// tokens are the words and punctuation of some lines.
type tokens struct {
	starts []int
	// keys has a line for each token, for a diff to compare.
	keys []byte
}

// tokenize reads the lines from start up to end, but for those that have moved.
func tokenize(t *Text, start, end int, moved map[int]int) (found tokens) {
	var owner, previous string
	for line := start; line < end; line++ {
		if _, hasMoved := moved[line]; hasMoved {
			continue
		}
		text := t.Line(line)
		for _, at := range tokenPattern.FindAllStringIndex(text, -1) {
			token := text[at[0]:at[1]]
			// The size in a.size() is not that in b.size().
			if previous == "." || previous == "->" || previous == "::" {
				found.keys = append(found.keys, owner+previous...)
			}
			found.keys = append(append(found.keys, token...), '\n')
			found.starts = append(found.starts, t.LineSpan(line).Start+at[0])
			owner, previous = previous, token
		}
	}
	return found
}

// pairTokens maps the start of each token that two lists share. Swapping the lists gives the inverse.
func pairTokens(from, to tokens) map[int]int {
	pairs := map[int]int{}
	// A diff breaks ties differently in each direction, so it always runs in the same one.
	if bytes.Compare(from.keys, to.keys) > 0 {
		for start, paired := range pairTokens(to, from) {
			pairs[paired] = start
		}
		return pairs
	}
	i, j := 0, 0
	end := linediff.Edit{OldStart: len(from.starts)}
	for _, edit := range append(linediff.Edits(from.keys, to.keys), end) {
		for ; i < edit.OldStart; i, j = i+1, j+1 {
			pairs[from.starts[i]] = to.starts[j]
		}
		i, j = edit.OldEnd, edit.NewEnd
	}
	return pairs
}
