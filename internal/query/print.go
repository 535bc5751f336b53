package query

import (
	"slices"
	"strings"
)

var escaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`)

// Quote writes text so that a query reads it as one term, or as one filter value. In a value * and ? still make a glob.
func Quote(text string) string {
	if text == "" || strings.ContainsFunc(text, isSpace) || strings.ContainsAny(text, "()") ||
		strings.ContainsAny(text[:1], `"/:`) || makesGroup(text) {
		return `"` + escaper.Replace(text) + `"`
	}
	return text
}

// String prints the query as it was understood. Parsing it gives the same tree, the order of Filters aside.
func (q *Query) String() string {
	p := printer{shared: sharedSettings(q.Expr)}
	bare, grouped := p.filters(q.Filters)
	var words []string
	switch e := q.Expr.(type) {
	case nil:
	case And:
		words = p.each(e)
	case Or:
		if len(grouped) > 0 {
			words = append(words, p.expr(e))
			break
		}
		branches := p.each(e)
		for i, branch := range e {
			if isOneFilter(branch) {
				branches[i] = "(" + branches[i] + ")"
			}
		}
		words = append(words, strings.Join(branches, " OR "))
	default:
		words = append(words, p.expr(e))
	}
	words = slices.Concat(words, p.shared, bare, grouped)
	for _, repo := range q.NotIn {
		words = append(words, "notin:"+repo.Source)
	}
	return strings.Join(words, " ")
}

type printer struct {
	// shared are the settings that are printed once, for all terms.
	shared []string
}

// settingWords returns the case:, the word: and the in: that a term needs. Each is empty if the default will do.
func (t *Text) settingWords() (words [3]string) {
	if t.FoldCase == t.hasCapital() {
		words[0] = t.caseWord()
	}
	if t.Word {
		words[1] = "word:yes"
	}
	for i, name := range regionNames {
		if t.In&(1<<i) != 0 {
			words[2] = strings.TrimSpace(words[2] + " in:" + name)
		}
	}
	return words
}

func (t *Text) caseWord() string {
	if t.FoldCase {
		return "case:no"
	}
	return "case:yes"
}

// sharedSettings returns the settings that some term needs and all terms have.
func sharedSettings(e Expr) (shared []string) {
	var first [3]string
	var needed, differs [3]bool
	Walk(e, func(e Expr, _ bool) {
		text, ok := e.(*Text)
		if !ok {
			return
		}
		words := text.settingWords()
		has := [3]string{text.caseWord(), words[1], words[2]}
		if first[0] == "" {
			first = has
		}
		for i := range words {
			needed[i] = needed[i] || words[i] != ""
			differs[i] = differs[i] || has[i] != first[i]
		}
	})
	for i, word := range first {
		if needed[i] && !differs[i] {
			shared = append(shared, word)
		}
	}
	return shared
}

// filters prints the filters that can stand bare, and those that need parentheses.
func (p printer) filters(filters And) (bare, grouped []string) {
	listed := map[string]bool{}
	for _, filter := range filters {
		key := listKey(filter)
		or, isOr := filter.(Or)
		switch {
		case isOr && key != "" && !listed[key]:
			for _, part := range or {
				bare = append(bare, p.expr(part))
			}
		case !isOneFilter(filter):
			grouped = append(grouped, p.expr(filter))
		case key != "" && listed[key]:
			grouped = append(grouped, "("+p.expr(filter)+")")
		default:
			bare = append(bare, p.expr(filter))
		}
		listed[key] = true
	}
	return bare, grouped
}

func isOneFilter(e Expr) bool {
	switch e := e.(type) {
	case *Repo, *Path, *Lang, *Is:
		return true
	case *Not:
		return isOneFilter(e.Of)
	}
	return false
}

func (p printer) each(parts []Expr) []string {
	words := make([]string, len(parts))
	for i, part := range parts {
		words[i] = p.expr(part)
	}
	return words
}

func (p printer) expr(e Expr) string {
	switch e := e.(type) {
	case And:
		return p.and(e)
	case Or:
		return "(" + strings.Join(p.each(e), " OR ") + ")"
	case *Not:
		if isOneFilter(e.Of) {
			return "-" + p.expr(e.Of)
		}
		return "NOT " + p.expr(e.Of)
	case *Text:
		return p.text(e)
	case *Symbol:
		if e.DefinitionsOnly {
			return "def:" + Quote(e.Name)
		}
		return "ref:" + Quote(e.Name)
	case *Repo:
		return "repo:" + e.Source
	case *Path:
		return "path:" + e.Source
	case *Lang:
		return "lang:" + Quote(e.Name)
	case *Is:
		return "is:" + string(e.Trait)
	}
	return ""
}

func (p printer) and(parts And) string {
	words := p.each(parts)
	listed := map[string]bool{}
	for i, part := range parts {
		// A second bare repo: or lang: would be read as an alternative to the first.
		if key := listKey(part); key != "" && isOneFilter(part) {
			if listed[key] {
				words[i] = "(" + words[i] + ")"
			}
			listed[key] = true
		}
	}
	return "(" + strings.Join(words, " AND ") + ")"
}

func (p printer) text(t *Text) string {
	term := "/" + t.Pattern + "/"
	if !t.IsRegexp {
		term = Quote(t.Pattern)
	}
	var own []string
	for _, word := range t.settingWords() {
		if word != "" && !slices.Contains(p.shared, word) {
			own = append(own, word)
		}
	}
	if own == nil {
		return term
	}
	return "(" + term + " " + strings.Join(own, " ") + ")"
}
