package lsp

import (
	"strings"
	"testing"
)

func TestHoverNamesTheForksThatDiffer(t *testing.T) {
	own := shapes(t)
	server := startTine(t, repos{
		"main":          own,
		"changed":       edited(t, own, shapeFile, "(int factor) {}", "(int factor) { area(); }"),
		"otherOverload": edited(t, own, shapeFile, "scale(2);", "scale(5);", "namespace", "\nnamespace"),
		"older":         {shapeFile: "int a;\n", mainFile: "int b;\n", armFile: own[armFile]},
		"unrelated":     {"a.c": "int a;\n", mainFile: "int main() {}\n"},
	})
	e := server.session(t, checkOut(t, t.TempDir(), own)).start()
	want := strings.Join([]string{
		"```cpp\nvoid Shape::scale(int factor)\n```",
		"```text\nScales by a whole factor.\n```",
		"method `geo::Shape::scale` in `lib/shape.cpp:4` of `main`",
		"Differs in `changed`.",
		"Not in `older`.",
	}, "\n\n")
	if got := e.hover(mainFile, "square.^scale"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	for marked, want := range map[string]string{
		"shape.^scale":  "Differs in `otherOverload`.",
		"+= ^total":     "The same in every fork that has it.",
		"helper(^count": "variable `count` in `lib/main.cpp:7` of `main`",
	} {
		if got := e.hover(mainFile, marked); !strings.Contains(got, want) {
			t.Errorf("%s has\n%s\nwithout %q", marked, got, want)
		}
	}
	if got := e.hover(armFile, ": ^Register"); !strings.HasPrefix(got, "```tablegen\nclass Register<string name>") {
		t.Errorf("a TableGen class has\n%s", got)
	}

	e.replace(shapeFile, "int total(const Shape &first,", "\nlong total(const Shape &one,\n")
	want = "long total(const Shape &one, const Shape &second)\n"
	if got := e.hover(mainFile, "+= ^total"); !strings.Contains(got, want) {
		t.Errorf("an edited function has\n%s", got)
	}
}

func TestMarkupKeepsText(t *testing.T) {
	m := markup{isMarkdown: true}
	m.block("", "```\n![x](y) <b>\x1b[31m")
	m.paragraph(m.code("`a``\n# b") + " " + m.plain("[a](b) <i> *c*\n# d"))
	want := "````text\n```\n![x](y) <b>\\x1b[31m\n````\n\n" +
		"``` `a``\\n# b ``` \\[a\\](b) \\<i\\> \\*c\\*\\\\n# d"
	if got := m.content().Value; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	plain := markup{}
	plain.block("C++", "int *p")
	plain.paragraph(plain.code("a_b") + plain.plain("*"))
	if got := plain.content(); got.Kind != "plaintext" || got.Value != "int *p\n\na_b*" {
		t.Errorf("got %+v", got)
	}
}

func TestHoverJoinsTheLinesOfATableGenHead(t *testing.T) {
	files := tree{"a.td": "class Op<int size, // In bytes.\n         string name> {\n}\ndef Nop : Op<1, \"nop\">;\n"}
	got := edit(t, files, files).hover("a.td", ": ^Op")
	if !strings.HasPrefix(got, "```tablegen\nclass Op<int size, string name>\n```") {
		t.Errorf("the hover is %q", got)
	}
}
