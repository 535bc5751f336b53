//go:build integration

package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tine-search/tine/internal/storage/catalog"
)

// isPlaced is true once the script of a file's page has started, and has reached its line.
const isPlaced = "!!history.state?.position"

// isSeen is true if an element is within the viewport.
func isSeen(selector string) string {
	const within = "((box) => box?.height > 0 && box.top >= 0 && box.bottom <= innerHeight)"
	return fmt.Sprintf("%s(document.querySelector(%q)?.getBoundingClientRect())", within, selector)
}

func (w *window) openFile(address string) {
	w.t.Helper()
	w.open(address)
	w.await(isPlaced, "true")
}

// typeInto replaces the text of a field, and presses Enter.
func (w *window) typeInto(selector, text string) {
	w.t.Helper()
	w.value(fmt.Sprintf("((field) => (field.focus(), field.select()))(document.querySelector(%q))", selector))
	w.press(text + kb.Enter)
}

// scrollToLine scrolls as a reader does, through all the lines on the way, until a line is at a height of 400.
func (w *window) scrollToLine(line int) {
	w.t.Helper()
	// Lines may still move in the frames after a scroll, so it waits for two of those.
	w.await(fmt.Sprintf(`((row) => {
		const first = Number(document.querySelector(".block").dataset.from);
		const distance = row ? Math.round(row.getBoundingClientRect().top) - 400 : first < %[1]d ? 3000 : -3000;
		scrollBy(0, distance);
		if (distance !== 0) {
			const settled = window.settled = {isDone: false};
			requestAnimationFrame(() => requestAnimationFrame(() => settled.isDone = true));
		}
		return distance === 0 && (window.settled?.isDone ?? true);
	})(document.getElementById("L%[1]d"))`, line), "true")
}

func topOf(line int) string {
	return fmt.Sprintf("Math.round(document.getElementById('L%d')?.getBoundingClientRect().top)", line)
}

// preview opens the card of a name with the keyboard.
func (w *window) preview(at string) {
	w.t.Helper()
	w.value(fmt.Sprintf(`document.querySelector('a[href^="?at=%s"]').focus({preventScroll: true})`, at))
	w.press("h")
	w.await("!!document.querySelector('#peek a:focus')", "true")
}

func TestBrowserReturnsToTheLineThatWasBeingRead(t *testing.T) {
	t.Parallel()
	wrapped := numbered("int w%d; // "+strings.Repeat("long ", 30), 900)
	forks := repos{"r": {"a.c": calls(), "wrapped.c": wrapped}, "other": {"a.c": "// 1\n" + calls()}}
	// A browser may keep a public page whole, but not one of a reader who has signed in.
	eachBrowser(t, serve(t, forks, setup{}), func(_ *testing.T, w *window) { leaveAndReturn(w) })
	eachBrowser(t, serve(t, forks, setup{tokens: map[string]string{"reader": "*"}}), func(_ *testing.T, w *window) {
		w.open("/signin")
		w.awaitNewPage(func() { w.typeInto("#token", "reader") })
		leaveAndReturn(w)

		w.typeInto("#jump input", "3500")
		w.await(isSeen("#L3500"), "true")
		w.back("/code/other/a.c?line=1700#L1700")
		w.await(topOf(1700), "400")

		// This file is on the page whole, but the heights of its lines are known only once they are seen.
		w.openFile("/code/r/wrapped.c?line=5#L5")
		w.scrollToLine(702)
		w.await("history.state.position.line > 690", "true")
		w.reload()
		w.await(topOf(702), "400")
	})
}

// leaveAndReturn leaves a long file by a find, a switch of fork and the hover card.
func leaveAndReturn(w *window) {
	const opened = "/code/r/a.c?line=200#L200"
	w.openFile(opened)
	w.scrollToLine(1000)
	w.awaitNewPage(func() { w.typeInto("#find", "f3999") })
	w.back(opened)
	w.await(topOf(1000), "400")

	w.scrollToLine(1100)
	w.awaitNewPage(func() { w.click("#switch a.differs") })
	w.await(isPlaced, "true")
	there := w.value(address)
	w.scrollToLine(1700)
	w.await("history.state.position.line > 1680", "true")
	w.back(opened)
	w.await(topOf(1100), "400")
	w.forward(there)
	w.await(topOf(1700), "400")
	w.reload()
	w.await(topOf(1700), "400")

	w.preview("1700:22")
	w.follow("#peek .site", "/code/other/a.c?line=1699:5#L1699")
	w.back("/code/other/a.c?line=1700#L1700")
	w.await(topOf(1700), "400")
}

func TestBrowserKeepsToOneVersionOfAFile(t *testing.T) {
	t.Parallel()
	s := serve(t, repos{"r": {"a.c": calls()}}, setup{})
	b, other := openTab(t, s), openTab(t, s)
	b.openFile("/code/r/a.c?line=1000#L1000")
	other.openFile("/code/r/a.c?line=1000#L1000")
	s.commit(2, "r", map[string]string{"a.c": callsAfterCommit()})
	other.reload()
	other.await(texts(".selected code"), "int f1000() { return f999(); }")
	other.arrive("/code/r/a.c?line=1003#L1003")

	const isUnmixed = `[...document.querySelectorAll(".block > div")]
		.every((row) => row.lastChild.textContent.startsWith("int f" + row.id.slice(1) + "("))`
	b.scrollToLine(2000)
	b.await(isUnmixed, "true")
	b.await(texts("#file-notice .button"), "Open the new version")
	b.preview("2000:22")
	b.await(texts("#peek .site b")+" + ' ' + "+texts("#peek .site > .muted"), "f1999 a.c:2002")
	b.preview("2001:22")
	b.await(texts("#peek a"), "Open the new version")

	s.collect()
	b.preview("2000:22")
	b.await(texts("#peek a"), "Open the new version")
	b.press(kb.Escape)
	b.await("(scrollBy(0, 1000), "+texts("#file-notice .button")+")", "Open the file again")
	b.await(isUnmixed, "true")
	b.scrollToLine(2000)
	b.awaitNewPage(func() { b.click(`a[href="?at=2000:22"]`) })
	b.await(texts("#file-notice .cause"), "What was line 2,000 may have moved.")
	b.await(texts(".selected, .target"), "")
}

func TestBrowserSwitchesForks(t *testing.T) {
	t.Parallel()
	table := numbered("// row %d"+strings.Repeat(" of the table", 20), 16_000)
	triple := numbered("int describeArchitecture%d(int kind);", 200)
	b := openTab(t, serve(t, repos{
		"old": {
			"table.inc": table, "support/triple.c": triple, "adt/triple.h": triple + "// h\n", "gone.c": "int a;\nint b;\n",
		},
		"new": {
			"table.inc":       "// a\n// b\n" + strings.Split(table, "// row 15800 ")[0],
			"parser/arch.c":   "// a\n" + triple,
			"parser/triple.h": "// a\n// b\n" + triple + "// h\n", "adt/triple.h": "#include \"parser/triple.h\"\n",
		},
	}, setup{}))
	switchFrom := func(address string) {
		b.openFile(address)
		b.awaitNewPage(func() { b.click(`#switch a[title^="new"]`) })
	}
	switchFrom("/code/old/table.inc?line=9000")
	b.arrive("/code/new/table.inc?line=9002#L9002")
	switchFrom("/code/old/table.inc?line=15900")
	b.await(texts("#file-notice .empty, .selected"), "Line 15,900 of old has no counterpart in new.")
	b.await(isSeen("#file-notice")+" && "+isSeen("#nearest"), "true")
	b.follow("#file-notice .button", "/code/old/table.inc?line=15900#L15900")

	switchFrom("/code/old/adt/triple.h?line=150")
	b.await(texts(".breadcrumbs, .selected code"), "new/parser/triple.h|int describeArchitecture150(int kind);")
	b.await(texts("#file-notice .empty"), "In old this code is in adt/triple.h.")
	switchFrom("/code/old/support/triple.c?line=150")
	b.await(texts(".selected code")+" + location.pathname.includes('/parser/')",
		"int describeArchitecture150(int kind);true")
	switchFrom("/code/old/gone.c?line=2")
	b.await(texts("h1"), "new has no file gone.c")
	b.follow("main .forks a", "/code/old/gone.c?line=2#L2")
}

func TestBrowserFindsTextInOneFile(t *testing.T) {
	t.Parallel()
	const text = "case 86: return 87;\ncase 87: break;\nCASE 87: // in b.c:1\n"
	b := openTab(t, serve(t, repos{"r": {"a.c": text, "b.c": text}, "other": {"a.c": "case 87:\n"}}, setup{}))
	const hits = "[...document.querySelectorAll('.rows .line')].map((line) => line.textContent).join()"
	b.openFile("/code/r/a.c")
	b.awaitNewPage(func() { b.typeInto("#find", "case 87:") })
	b.await(hits, "2,3")
	b.awaitNewPage(func() { b.click(".toggle [name=case]") })
	b.await(hits, "2")
	b.awaitNewPage(func() { b.click(".toggle [name=literal]") })
	b.awaitNewPage(func() { b.typeInto("#q", "b.c:1") })
	b.await(hits+" + "+texts(".search-filters a"), "3in r/a.c ×")
	b.awaitNewPage(func() { b.typeInto("#q", "absent") })
	b.follow(".notice .button", "/code/r/a.c")
}

func TestBrowserFiltersALongOutline(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, repos{"r": {"a.h": longOutline()}}, setup{}))
	const current = "document.querySelector('#outline [aria-current]')?.title"
	b.openFile("/code/r/a.h?line=4001#L4001")
	b.await(current, "method Sema::act4000")
	b.typeInto("#outline-filter", "act17")
	b.await("location.search + ' ' + document.activeElement.parentElement.id", "?line=18 L18")
	b.typeInto("#outline-filter", "CallExpr::getBeginLoc")
	b.await("location.search + ' ' + document.activeElement.parentElement.id", "?line=5006 L5006")
	b.await(texts("#outline .scope"), "CallExpr::|MemberCallExpr::")
	b.typeInto("#outline-filter", kb.Backspace+kb.Escape)
	for line, want := range map[string]string{
		"5007": "class CallExpr", "5008": "method CallExpr::operator()", "5010": "method CallExpr::operator()",
		"5013": "undefined", "3": "method Sema::act2",
	} {
		b.typeInto("#jump input", line)
		b.await("document.activeElement.parentElement.id", "L"+line)
		b.await("location.hash + !document.querySelector('#outline').ariaBusy + "+current, "#L"+line+"true"+want)
	}
}

func TestBrowserOffersAWayOnFromAPlaceThatIsNotThere(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, repos{
		"r": {"lib/a.c": numbered("int v%d;", 4000)}, "other": {"lib/a.c": numbered("int v%d;", 5000), "lib/x/y/a.c": ""},
	}, setup{}))
	b.do(chromedp.EmulateViewport(390, 800))
	for _, asked := range []string{"?line=4500", "#L4500"} {
		b.openFile("/code/r/lib/a.c" + asked)
		b.await(texts("#file-notice .empty"), "In r this file has 4,000 lines, so there is no line 4,500.")
		b.await(isSeen("#file-notice")+" && "+isSeen("#L4000"), "true")
		b.follow("#file-notice .forks a", "/code/other/lib/a.c?line=4500#L4500")
	}
	b.openFile("/code/r/lib/a.c?line=L3500")
	b.await(isSeen("#L3500.selected"), "true")
	b.typeInto("#jump input", "abc")
	b.await(isSeen("#file-notice .notice")+" && "+isSeen("#L3500.selected"), "true")
	b.typeInto("#jump input", "L1,200")
	b.await(isSeen("#L1200.selected")+" && !document.querySelector('.notice')", "true")
	b.open("/code/r/lib/a.c?line=abc")
	b.await(texts("#file-notice .empty"), "“abc” is not a line number.")

	for address, want := range map[string]string{
		"/code/r/lib/x/y/":    "r has no directory lib/x/y|other|Open r/lib/",
		"/code/r/lib/x/y/a.c": "r has no file lib/x/y/a.c|other|Open r/lib/|lib/a.c|r",
		"/code/nope/lib/a.c":  "There is no fork nope|other|r|See all forks",
	} {
		b.open(address)
		b.await(texts("h1, main a"), want)
	}
	b.open("/code/other/lib/x/")
	b.await(texts(".switch .absent"), "r")
}

func TestBrowserNeverTakesAMissingSliceForAMissingFile(t *testing.T) {
	t.Parallel()
	// The shard serves the even slices.
	var names [2]string
	for i := 0; names[0] == "" || names[1] == ""; i++ {
		name := fmt.Sprintf("f%d.c", i)
		names[catalog.SliceOf(name, 4)%2] = name
	}
	served, lost := names[0], names[1]
	b := openTab(t, serve(t, repos{"r": {
		served: "int one() { return two(); }\n", lost: "int two() { return 2; }\n", "lost/" + lost: "",
	}}, setup{peers: halfOfTheSlices}))
	for _, path := range []string{lost, "lost/", "lost"} {
		b.open("/code/r/" + path)
		b.await(texts("h1, main .button"), "r/"+path+" cannot be read just now|Try again|See the cluster|Open r/")
	}
	b.follow("main .button:last-child", "/code/r/")
	b.await(texts(".banner strong, tbody a"), "This answer is incomplete.|"+served)
	b.openFile("/code/r/" + served)
	b.preview("1:20")
	b.await(texts("#peek .muted, #peek .bad"),
		"Part of the index cannot be searched just now, and may hold the definition.")
}

func TestBrowserReadsAFileByKeyboard(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, toyForks(), setup{}))
	b.openFile("/code/toy-10/lib/Target.cpp?line=99")
	b.audit()
	b.openFile("/code/toy-9/lib/Toy.cpp?line=5")
	b.press("jJ")
	b.arrive("/code/toy-9/lib/Toy.cpp?line=6-7#L6")
	b.press(kb.Tab)
	b.await(texts("#peek .site b"), "toy::Target::cost")
	b.press("h")
	b.await("document.activeElement.className", "site")
	equal(t, "axe-core on the card", b.axe(), "")
	b.press(kb.Tab + kb.Tab)
	b.await(focused+" + "+texts("#peek"), "cost")

	// chromedp types a key's character even if the page has taken the key.
	b.press("o" + kb.Backspace)
	b.await("document.querySelector('#outline').ariaBusy", "null")
	b.press(kb.ArrowDown + kb.ArrowUp + kb.Enter)
	b.arrive("/code/toy-9/lib/Toy.cpp?line=4#L4")
	b.leave(chromedp.KeyEvent("s"+kb.Tab+kb.Enter), "/code/toy-10/lib/Toy.cpp?line=6#L6")
	b.await(isPlaced, "true")
	b.press("?")
	b.await(isSeen("#keys"), "true")
	equal(t, "axe-core on the keys", b.axe(), "")
	b.leave(chromedp.KeyEvent(kb.Escape+"t"+kb.ArrowDown+kb.Enter), "/code/toy-10/lib/Toy.td")
}
