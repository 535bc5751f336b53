package query

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// An Outcome is what came of running a query.
type Outcome uint8

// The outcomes of a query.
const (
	NoHit Outcome = iota
	Hit
	// Rejected is a query that does not parse, or that names no repo.
	Rejected
)

// A correction rewrites one kind of mistake, and returns any other query as it is.
type correction struct {
	rewrite func(text string) string
	// ifRejected keeps it from changing a query that is valid.
	ifRejected bool
}

// corrections go from the surest to the most doubtful. Each works on the result of those before it.
var corrections = []correction{
	{rewrite: plainPunctuation},
	{rewrite: func(text string) string { return eachWord(fromGrep(requote(text)), fixOperator) }},
	{rewrite: func(text string) string { return eachWord(text, widenRepo) }, ifRejected: true},
	{rewrite: func(text string) string { return eachWord(text, fixKeyword) }},
	{rewrite: func(text string) string { return eachWord(text, fixTerm) }},
	{rewrite: func(text string) string { return eachWord(text, loosen) }},
	{rewrite: inPartsOfWords},
	{rewrite: ignoringCaseOfText},
}

// Suggest returns the text that was probably meant by a query that had no hit or was rejected, or nothing.
// It knows the habits of other search tools, and what chat programs and word processors do to text.
// It tries a few corrections with run, and returns the first that has a hit. If nothing looks mistaken it tries none.
func Suggest(in Input, outcome Outcome, run func(text string) Outcome) string {
	if len(in.Text) > MaxBytes {
		return ""
	}
	applicable := corrections
	if in.Literal {
		applicable = corrections[:1]
	}
	text := in.Text
	for _, c := range applicable {
		if c.ifRejected && outcome != Rejected {
			continue
		}
		if corrected := c.rewrite(text); corrected != text {
			text = corrected
			if outcome = run(text); outcome == Hit {
				return text
			}
		}
	}
	return ""
}

var typography = strings.NewReplacer(
	"“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`, "″", `"`, "‘", "'", "’", "'", "‚", "'", "′", "'",
	"‐", "-", "‑", "-", "–", "-", "−", "-", "—", "--", "→", "->", "≠", "!=", "≤", "<=", "≥", ">=",
	// A soft hyphen, zero-width characters and marks of direction.
	"\u00ad", "", "\u200b", "", "\u200c", "", "\u200d", "", "\u200e", "", "\u200f", "", "\u2060", "", "\ufeff", "",
	"\u202a", "", "\u202c", "",
)

// entity is narrow, since in code an ampersand often comes before a name such as reg or copy.
var entity = regexp.MustCompile(`&(?:lt|gt|amp|quot|apos|nbsp|#\d+|#x[[:xdigit:]]+);`)

// plainPunctuation undoes typesetting. NFKC takes care of ligatures, wide forms, the ellipsis and unusual spaces.
func plainPunctuation(text string) string {
	if strings.Contains(text, "&") {
		text = entity.ReplaceAllStringFunc(text, html.UnescapeString)
	}
	return norm.NFKC.String(typography.Replace(text))
}

// otherQuotes matches text in a shell's quotes or in Markdown's marks, as a word or as a value.
// A character literal is too short for it.
var otherQuotes = regexp.MustCompile(
	`(^|[\s(:=-])(?:'([^']{3,})'|` + "`+\\s*([^`]*[^`\\s])\\s*`+" + `|\*\*(\w[^*]*)\*\*)($|[\s).,?])`)

// requote puts double quotes in place of others, and closes one that was left open.
func requote(text string) string {
	if strings.Count(text, `"`) == 1 && strings.Contains(" "+text, ` "`) {
		return text + `"`
	}
	if !strings.ContainsAny(text, "'`*") || strings.Contains(text, `"`) {
		return text
	}
	// Neighbours share the space between them, so one pass finds only every other.
	for range 2 {
		text = otherQuotes.ReplaceAllStringFunc(text, func(match string) string {
			parts := otherQuotes.FindStringSubmatch(match)
			return parts[1] + Quote(parts[2]+parts[3]+parts[4]) + strings.TrimLeft(parts[5], ".,?")
		})
	}
	return text
}

// A wordAt is a word of a query, without the parentheses that may group it.
type wordAt struct {
	text            string
	isFirst, isLast bool
}

// eachWord replaces each word. If that changes none it returns the text as it is.
func eachWord(text string, replace func(wordAt) string) string {
	words := wordsOf(text)
	var replaced []string
	for i, whole := range words {
		open, core, closing := cutParentheses(whole)
		fixed := replace(wordAt{text: core, isFirst: i == 0, isLast: i == len(words)-1})
		if fixed = open + fixed + closing; fixed != "" {
			replaced = append(replaced, fixed)
		}
	}
	if joined := strings.Join(replaced, " "); !slices.Equal(strings.Fields(joined), strings.Fields(text)) {
		return joined
	}
	return text
}

// wordsOf splits a query at its spaces. Unlike the parser, it keeps together a quoted value after any key or a minus,
// and a filter's key with a value that follows a space.
func wordsOf(text string) (words []string) {
	joins := false
	for _, w := range splitWords(text, false) {
		word := text[w.start:w.end]
		if joins {
			words[len(words)-1] += word
		} else {
			words = append(words, word)
		}
		last := words[len(words)-1]
		key, isKey := strings.CutSuffix(strings.TrimLeft(last, "(-"), ":")
		inQuotes := strings.Count(last, `"`) == 1 && (strings.Contains(last, `:"`) || strings.HasPrefix(last, `-"`))
		if inQuotes {
			words[len(words)-1] += " "
		}
		joins = inQuotes || isKey && slices.Contains([]string{"path", "file", "lang", "repo"}, operatorFor(key))
	}
	return words
}

// cutParentheses takes from the ends of a word the parentheses that have no partner in it.
func cutParentheses(word string) (open, core, closing string) {
	excess := strings.Count(word, "(") - strings.Count(word, ")")
	start := min(max(excess, 0), len(word)-len(strings.TrimLeft(word, "(")))
	end := max(len(word)+min(excess, 0), len(strings.TrimRight(word, ")")))
	return word[:start], word[start:end], word[end:]
}
