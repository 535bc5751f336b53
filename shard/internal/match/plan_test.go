package match

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/posting"
)

// formatPlan writes a plan's keys as the trigrams that they pack: a space is AND, a bar is OR.
func formatPlan(plan posting.Plan) string {
	parts, all := plan.Parts()
	if plan.AdmitsAll() {
		return "all"
	}
	if len(parts) == 0 {
		text := "none"
		plan.Admits(func(first, last uint32) bool {
			text = formatKey(first)
			if first != last {
				text += ".." + formatKey(last)
			}
			return true
		})
		return text
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = formatPlan(part)
		if below, _ := part.Parts(); len(below) > 0 {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	if all {
		return strings.Join(texts, " ")
	}
	return strings.Join(texts, "|")
}

func formatKey(key uint32) string {
	return fmt.Sprintf("%q", []byte{byte(key >> 16), byte(key >> 8), byte(key)})
}

func TestPlans(t *testing.T) {
	for _, row := range [][2]string{
		{`Node`, `nod ode`},
		{`aaaa`, `aaa`},
		{`i1`, `i1\x00..i1\xff`},
		{`x`, `all`},
		{"\u212aſa", `ksa`},
		{`éa`, `éa|Éa`},
		{`Éa`, `Éa`},
		{`/^abc$/`, `abc`},
		{`/abc\b.*def/`, `abc def`},
		{`/get\w+Cost\(/`, `get cos ost st(`},
		{`/abc|def/`, `abc|def`},
		{`/abc|d/`, `all`},
		{`/abc(de|fg)/`, `abc ((bcd cde)|(bcf cfg))`},
		{`/(abc.*def|ghi)jk/`, `((abc def)|ghi) (efj|eij|hfj|hij) (fjk|ijk)`},
		{`/colou?r/`, `col olo ((lou our)|lor)`},
		{`/ab+c/`, `ab\x00..ab\xff bc\x00..bc\xff`},
		{`/(abc)+d/`, `abc bcd`},
		{`/(abc)*def/`, `def`},
		{`/a{3,}/`, `aaa`},
		{`/[xy]ab/`, `xab|yab`},
		{`/ab[0-9]/`, `ab0..ab9`},
		{`/ab.*cde/`, `cde`},
		{`/ab.*cd/`, `ab\x00..ab\xff cd\x00..cd\xff`},
		{`/\w+\s\w+/`, `all`},
		{`/ab\ncde/`, `cde ((ab\r b\r\n)|ab\n)`},
		{`/[^\s\S]abc/`, `none`},
	} {
		if got := strings.ReplaceAll(formatPlan(compileQuery(t, row[0]).Plan()), `"`, ""); got != row[1] {
			t.Errorf("%s\n got %s\nwant %s", row[0], got, row[1])
		}
	}
}

func TestPlansAreBounded(t *testing.T) {
	var words []string
	for i := range 500 {
		words = append(words, fmt.Sprintf("%x_name", i*7919))
	}
	for _, source := range []string{
		strings.Join(words, ""),
		"/" + strings.Join(words, "|") + "/",
		"/" + strings.Repeat("(ab|cd|[ef]g)", 600) + "/",
		"/" + strings.Repeat("[a-d][a-d]x.", 600) + "/",
		strings.Repeat("σθ", 2000),
		`"` + strings.Join(words, "\n") + `"`,
	} {
		plan := compileQuery(t, source).Plan()
		if keys := strings.Count(formatPlan(plan), `"`) / 2; keys > maxLiterals*maxNarrowLists/4 {
			t.Errorf("%.30s: %d keys", source, keys)
		}
	}
}
