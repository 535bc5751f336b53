package enginetest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A pattern is a term as it is typed, and the expression that means the same to package regexp.
type pattern struct {
	source, expression string
	capital            bool
	// plain says that it is greedy, unanchored, never empty and starts with no line end, so word: and in: may apply.
	plain bool
}

func text(source string) pattern {
	literal := strings.Trim(source, `"`)
	return pattern{source, regexp.QuoteMeta(literal), literal != strings.ToLower(literal), true}
}

var patterns = rapid.SampledFrom([]pattern{
	text("tag"), text("Tag"), text("node"), text("Node"), text("getNode"), text("ag"), text("i1"), text("x"), text("mask"),
	text("été"), text("sum"), text("🙂"), text(`"x << 7"`), text(`"tag tag"`), text("a_b"), text("absent"), text("{};"),
	{`/ta\w+/`, `ta\w+`, false, true},
	{`/get\w+\(/`, `get\w+\(`, false, true},
	{`/tag.*node/`, `tag.*node`, false, true},
	{`/mask|v\d+i1|int/`, `mask|v\d+i1|int`, false, true},
	{`/[A-Z][a-z]+/`, `[A-Z][a-z]+`, true, true},
	{`/tag\s+\w+/`, `tag[\t ]+\w+`, false, true},
	{`/r.sum/`, `r.sum`, false, true},
	{`/^tag/`, `^tag`, false, false},
	{`/node$/`, `(node)\r?$`, false, false},
	{`/^$/`, `^()\r?$`, false, false},
	{`/\bi1\b/`, `\bi1\b`, false, false},
	{`/z*/`, `z*`, false, false},
	{`/[^a-z ]{3}/`, `[^a-z \r\n]{3}`, false, false},
	{`/tag\n/`, `tag\r?\n`, false, false},
	{`/(?s)./`, `(?s).`, false, false},
	{`/\n\n/`, `\r?\n\r?\n`, false, false},
	{`/tag\r?\n\w+/`, `tag\r?\n\w+`, false, true},
	{`/(?s)node.*?mask/`, `(?s)node.*?mask`, false, false},
})

// drawTerm makes a term. casing is the case: of the whole query, if it has one.
func drawTerm(t *rapid.T, casing string) condition {
	p := patterns.Draw(t, "pattern")
	ownCasing := rapid.SampledFrom([]string{"", "", "", "case:yes", "case:no"}).Draw(t, "case")
	var word, in string
	if p.plain {
		word = rapid.SampledFrom([]string{"", "", "", "word:yes"}).Draw(t, "word")
		regions := []string{"", "", "", "", "in:code", "in:comment", "in:string", "in:string in:comment"}
		in = rapid.SampledFrom(regions).Draw(t, "in")
	}
	source := p.source
	if settings := strings.Fields(ownCasing + " " + word + " " + in); len(settings) > 0 {
		source = "(" + source + " " + strings.Join(settings, " ") + ")"
	}
	expression := "(?m)" + p.expression
	if casing = cmp.Or(ownCasing, casing); casing == "case:no" || casing == "" && !p.capital {
		expression = "(?i)" + expression
	}
	find := findAll
	if word != "" {
		find = findWords
	}
	known := map[string][]span{}
	return condition{source, func(f *file) (bool, []span) {
		matches, ok := known[f.language+f.text]
		if !ok {
			matches = slices.DeleteFunc(find(expression, f.text), func(m span) bool {
				return in != "" && !strings.Contains(in, regionAt(f, m.start))
			})
			known[f.language+f.text] = matches
		}
		return len(matches) > 0, matches
	}}
}

var fileFilters = []condition{
	filter("path:lib/", func(f *file) bool { return strings.Contains(f.path, "lib/") }),
	filter("path:*.c", func(f *file) bool { return strings.HasSuffix(f.path, ".c") }),
	filter("path:lib/*.c", func(f *file) bool { return f.path == "lib/tag.c" }),
	filter(`path:"my dir"`, func(f *file) bool { return strings.HasPrefix(f.path, "my dir") }),
	filter(`file:/^(test|out)\//`, func(f *file) bool { return f.test || f.generated }),
	filter("lang:c++", func(f *file) bool { return f.language == "C++" }),
	filter("is:test", func(f *file) bool { return f.test }),
	filter("is:generated", func(f *file) bool { return f.generated }),
}

// drawRepoFilter makes a repo: filter that matches some of the repos.
func drawRepoFilter(t *rapid.T, names []string) condition {
	name := rapid.SampledFrom(names).Draw(t, "repo")
	if rapid.Bool().Draw(t, "glob") {
		return filter("repo:"+name[:2]+"*", func(f *file) bool { return strings.HasPrefix(f.repo, name[:2]) })
	}
	return filter("repo:"+name, func(f *file) bool { return f.repo == name })
}

func drawCondition(t *rapid.T, names []string, casing string, depth int) condition {
	kind := rapid.IntRange(0, 7).Draw(t, "kind")
	if depth == 0 || kind < 2 {
		return drawTerm(t, casing)
	}
	first := drawCondition(t, names, casing, depth-1)
	var second condition
	switch rapid.IntRange(0, 4).Draw(t, "second") {
	case 3:
		second = rapid.SampledFrom(fileFilters).Draw(t, "filter")
	case 4:
		second = drawRepoFilter(t, names)
	default:
		second = drawCondition(t, names, casing, depth-1)
	}
	if kind >= 6 {
		second = not(second)
	}
	if kind%2 == 0 {
		return allOf(first, second)
	}
	return anyOf(first, second)
}

var filterAfterAnd = regexp.MustCompile(`AND (NOT )?(repo|path|file|lang|is):`)

// A question is a query, with its filter parameter.
type question struct {
	query, filter string
	// terms is what stands in parentheses, and filters and repos what stands outside.
	terms, filters, repos condition
	narrowsInParentheses  bool
}

func drawQuestion(t *rapid.T, names []string) question {
	casing := rapid.SampledFrom([]string{"", "", "case:yes", "case:no"}).Draw(t, "case")
	always := filter("", func(*file) bool { return true })
	q := question{terms: drawCondition(t, names, casing, 2), filters: always, repos: always}
	if rapid.IntRange(0, 2).Draw(t, "filtered") == 2 {
		q.filters = rapid.SampledFrom(fileFilters).Draw(t, "filter")
		if rapid.Bool().Draw(t, "negated") {
			q.filters = condition{"-" + q.filters.source, not(q.filters).test}
		}
	}
	switch rapid.IntRange(0, 7).Draw(t, "repos") {
	case 3:
		q.repos = drawRepoFilter(t, names)
	case 4:
		q.repos = not(drawRepoFilter(t, names))
	case 5:
		two := []condition{drawRepoFilter(t, names), drawRepoFilter(t, names)}
		q.repos = condition{sources(two, " "), anyOf(two...).test}
	}
	outside := strings.TrimSpace(q.filters.source + " " + q.repos.source)
	switch shape := rapid.IntRange(0, 9).Draw(t, "shape"); {
	case shape == 5:
		q.terms = not(drawTerm(t, casing))
	case shape == 6 && outside != "":
		q.terms = always
	}
	q.query = q.terms.source + " " + casing
	q.narrowsInParentheses = filterAfterAnd.MatchString(q.query)
	if rapid.Bool().Draw(t, "filter parameter") {
		q.filter = outside
	} else {
		q.query += " " + outside
	}
	return q
}
