//go:build integration

package web_test

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/history"
)

func hrefs(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.getAttribute('href')).join('|')", selector)
}

func valueOfField(name string) string {
	return "document.querySelector('main [name=" + name + "]').value"
}

func TestBrowserComparesEachDefinitionWhereItsForkHasIt(t *testing.T) {
	t.Parallel()
	const vendor = "int vendor() {\n  return 1;\n}\n"
	gap := strings.Repeat("\n", 20)
	dir := func(parameter string, value int) string {
		return fmt.Sprintf("static int dir(%s) {\n  return %d;\n}\n", parameter, value)
	}
	b := openTab(t, serve(t, repos{
		"v1": {"Support/T.cpp": vendor, "Hurd.cpp": dir("", 1), "Linux.cpp": dir("int", 2) + gap + dir("long", 3)},
		"v2": {"Parser/T.cpp": gap + vendor, "Hurd.cpp": dir("", 1), "Linux.cpp": dir("int", 2) + gap + gap + dir("long", 4)},
	}, setup{}))

	b.open("/compare?symbol=vendor")
	b.await(texts(".piece h3"), "Support/T.cpp:1|Parser/T.cpp:21")
	b.follow(".piece .forks [title=v2]", "/code/v2/Parser/T.cpp?line=21#L21")
	b.await(texts(".selected code"), "int vendor() {")

	b.open("/compare?symbol=dir")
	b.await(texts("#variant-1 h3"), "Hurd.cpp:1|Linux.cpp:1|Linux.cpp:24")
	b.await(texts("#variant-1 .patch a"), "1|2|3|1|2|3|24|25|26")
	b.await(texts("#variant-2 :is(h3, .hunk, .omitted)"),
		"Linux.cpp:44|@@ -24,3 +44,3 @@|The same as in variant 1: 2 other definitions.")
	b.await(hrefs("#variant-2 .removed a"), "/code/v1/Linux.cpp?line=25#L25")
	b.follow("#variant-2 .added a", "/code/v2/Linux.cpp?line=45#L45")
	b.await(texts(".selected code"), "return 4;")
}

func TestBrowserCorrectsWhatIsCompared(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, toyForks(), setup{}))
	for _, path := range []string{"lib/Toy.cpp ", "lib/Toy.cpp:99"} {
		b.open("/compare?path=" + url.QueryEscape(path))
		b.await(texts("h1 .count"), "2 variants")
	}
	for _, c := range []struct{ field, typed, cause, next string }{
		{"path", "lib/Tyo.cpp", "check its spelling", "/?q=path:Tyo"},
		{"path", "lib/Targte.cpp", "check its spelling", "/compare?path=lib/Target.cpp"},
		{"path", "src/Toy.cpp", "check its spelling", "/compare?path=lib/Toy.cpp"},
		{"path", "lib/", "is a directory", "/diff?base=toy-9&filter=path:lib/&repo=toy-10"},
		{"symbol", "toy::neverCaled", "check its spelling", "/compare?symbol=toy::neverCalled"},
		{"symbol", "Nope::cost", "check its spelling", "/compare?symbol=cost"},
	} {
		b.open("/compare?" + c.field + "=" + c.typed)
		b.await(valueOfField(c.field), c.typed)
		if text := b.value(texts("main")); !strings.Contains(text, c.cause) || strings.Contains(text, "Absent") {
			t.Errorf("%s: the page says %s", c.typed, text)
		}
		b.follow(".notice .button", c.next)
		b.await(texts(".notice.bad"), "")
	}
}

// modeChange is a history whose one commit makes a script executable and points a link elsewhere.
type modeChange struct{ history.Backend }

func (modeChange) Commit(context.Context, *history.CommitRequest) (*history.CommitReply, error) {
	return &history.CommitReply{Details: api.CommitDetails{Commit: onlyCommit, DiffRepo: "a", Diff: `diff --git a/run b/run
old mode 100644
new mode 100755
diff --git a/link b/link
index 1111111..2222222 120000
--- a/link
+++ b/link
@@ -1 +1 @@
-here
+there
`}}, nil
}

func TestBrowserSaysHowFilesDifferWhereLinesDoNot(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, repos{
		"a": {"binary": "\x00\x01", "ends": "x\n", "link": "here", "mixed": "x\ny\n", "run": "same\n"},
		"b": {"binary": "\x00\x01\x02", "ends": "x\r\n", "link": "there", "mixed": "x\r\nz\n", "run": "same\n"},
	}, setup{symlinks: []string{"link"}, history: modeChange{}}))
	for path, want := range map[string]string{
		"binary": "the binary content differs: 2 bytes, then 3",
		"ends":   "only line ends differ: LF, then CRLF",
		"link":   "the link points to another target",
	} {
		for _, page := range []string{"/compare?path=", "/diff?base=a&repo=b&filter=path:"} {
			b.open(page + path)
			b.await(texts(".difference"), "How it differs: "+want+".")
			b.await("document.body.textContent.includes('+0 −0')", "false")
		}
	}
	b.open("/diff?base=a&repo=b&file=mixed")
	b.await(texts(".patch .added code"), "xCRLF|z")
	b.open("/diff?base=a&repo=b&filter=path:run")
	b.await(texts(".notice :is(.empty, .cause)"), "No file differs.|The content of 1 file was compared. "+
		"File modes are not indexed, so a change of mode alone is not seen.")
	b.open("/commit?commit=abcdef0")
	b.await(texts(".difference"),
		"How it differs: the mode differs: 100644, then 100755.|How it differs: it is a link, and the line is its target.")
	b.audit()
}

func TestBrowserDiffSaysWhenNothingWasCompared(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, toyForks(), setup{}))
	for _, query := range []string{"base=toy-9&file=lib/Nope.cpp", "base=toy-10", "base=toy-9&filter=path:nope"} {
		b.open("/diff?repo=toy-10&" + query)
		b.await(texts(".empty"), "Nothing was compared.")
	}
	b.await(valueOfField("filter"), "path:nope")
	b.follow(".notice .button", "/diff?base=toy-9&repo=toy-10")
	b.await(texts("#totals b"), "2 changed files:")
}

func TestBrowserPagesThroughALongDiff(t *testing.T) {
	t.Parallel()
	forks := repos{"a": {"gone": "1\n"}, "b": {}}
	for i := range 60 {
		path := fmt.Sprintf("f%02d.c", i)
		forks["a"][path] = "int a;\nint b;\nint c;\n"
		forks["b"][path] = "int a;\nlong b;\nint c;\n"
	}
	b := openTab(t, serve(t, forks, setup{}))
	const first, second = "/diff?base=a&repo=b", "/diff?base=a&repo=b&start=25"
	b.open(first)
	b.await(texts("#totals b, .file-list summary > *"), "61 changed files:|List all files|+60 −61")
	b.follow("[rel=next]", second)
	b.await(texts("#totals .muted, #file-26 h2"), "This page has files 26–50. File modes are not compared.|f25.c")
	b.follow("[rel=prev]", first)
	b.click(".file-list summary")
	b.follow(".file-list li:last-child a", "/diff?base=a&repo=b&start=50#file-61")
	b.await(texts(":target:has(> details[open]) h2, [rel=next]"), "gone deleted")

	b.open(second)
	b.value("import(document.querySelector('script').src.replace('main', 'patch')).then(() => '')")
	b.value("document.querySelector('#file-26 h2 a').focus()")
	b.press(kb.Tab + kb.Tab)
	b.await("document.activeElement.getAttribute('href')", "/code/a/f25.c?line=2#L2")
	b.press(kb.ArrowDown + kb.ArrowDown + kb.ArrowLeft)
	b.await("document.activeElement.getAttribute('href')", "/code/a/f25.c?line=3#L3")
	b.press(kb.ArrowUp)
	b.awaitNewPage(func() { b.press(kb.Enter) })
	b.await(texts(".selected code"), "long b;")
}
