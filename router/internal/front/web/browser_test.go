//go:build integration

package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBrowserFromSignInToCompare(t *testing.T) {
	b := openTab(t, serve(t, toyForks(), setup{tokens: map[string]string{"reader": "*"}}))
	b.open("/")
	b.do(chromedp.SendKeys(chromedp.CSS("#token"), "reader"))
	b.follow("button.primary", "/")

	b.do(chromedp.SendKeys(chromedp.CSS("#q"), "def:tot"))
	b.await(texts("#suggestions code"), "total")
	b.press(kb.ArrowDown)
	b.leave(chromedp.KeyEvent(kb.Enter), "/?q=def%3Atotal")
	b.await(texts(".bars .number"), "1|1|1")
	b.press("j")
	b.leave(chromedp.KeyEvent(kb.Enter), "/code/toy-10/lib/Toy.cpp?line=8:5#L8")
	b.await(texts(".block .unreferenced"), "ToyTarget|total")

	b.follow(`#L9 a[href="?at=9:17"]`, "/code/toy-10/lib/Target.cpp?line=3:13#L3")
	b.follow("#L3 a.definition", "/symbol?at=3:13&path=lib/Target.cpp&repo=toy-10")
	b.follow(".hierarchy a.nav-link", "/code/toy-10/lib/Toy.cpp?line=6:7#L6")
	b.await(texts(".target"), "cost")

	b.await(texts("#outline a"), "cToyTarget|mcost|ftotal")
	b.follow(`#switch a[title^="toy-9"]`, "/code/toy-9/lib/Toy.cpp?line=4#L4")
	b.await(texts(".selected code"), "int cost(int width) const override { return 2 * width; }")
	b.follow(`.file-head a[href^="/compare"]`, "/compare?path=lib/Toy.cpp")
	b.await(texts(".patch mark"), "2|3")

	b.click("#theme")
	b.press("/")
	b.await("document.activeElement.id", "q")
	b.follow(`form[action="/signout"] button`, "/signin")
	b.await("document.documentElement.dataset.theme", "dark")
}

func TestBrowserScrollsThroughALongFile(t *testing.T) {
	b := openTab(t, serve(t, repos{"r": {"long.c": numbered("int v%d;", 20_000)}}, setup{}))
	const lineInView = "document.elementFromPoint(700, 450)?.closest('.block > div')?.id"
	b.open("/code/r/long.c?line=9000#L9000")
	b.await(isPlaced, "true")

	// Each step is of 100 lines, and must move the text by just that, whatever is loaded and dropped meanwhile.
	var line int
	_, err := fmt.Sscanf(b.value(lineInView), "L%d", &line)
	check(t, err)
	for step := range 90 {
		direction := 1
		if step >= 40 {
			direction = -1
		}
		line += 100 * direction
		b.await(fmt.Sprintf("!!document.getElementById('L%d')", line+40*direction), "true")
		b.value(fmt.Sprintf("scrollBy(0, %d * document.querySelector('.block > div').offsetHeight)", 100*direction))
		b.await(lineInView, fmt.Sprint("L", line))
	}
	b.await("document.querySelectorAll('.block > div').length < 4000", "true")

	b.click(fmt.Sprintf("#L%d > a", line))
	const shiftClick = "new MouseEvent('click', {bubbles: true, cancelable: true, shiftKey: true})"
	b.value(fmt.Sprintf("document.querySelector('#L%d > a').dispatchEvent(%s)", line+2, shiftClick))
	b.await("location.search", fmt.Sprintf("?line=%d-%d", line, line+2))
	b.await("document.querySelectorAll('.selected').length", "3")
	const selectAndCopy = "(getSelection().setBaseAndExtent(L%d, 0, L%d, 2), getSelection().toString().trim())"
	copied := fmt.Sprintf(selectAndCopy, line, line+1)
	equal(t, "copied lines", b.value(copied), fmt.Sprintf("int v%d;\nint v%d;", line, line+1))
	b.press("j")
	b.await(texts(".selected code"), fmt.Sprintf("int v%d;", line+3))

	b.press(kb.End)
	b.arrive("/code/r/long.c?line=20000#L20000")
	b.await(isSeen(".selected"), "true")
	// The server never sees a fragment, so the script asks for those lines.
	b.value("location.hash = '#L77-L78'")
	b.await(texts(".selected code"), "int v77;|int v78;")
}

func TestBrowserWithoutScripts(t *testing.T) {
	text := numbered("int v%d;", 5000) + "// " + markup + "\n"
	b := openTab(t, serve(t, repos{"r": {"a b/c+%#.c": text}}, setup{}))
	disabled := emulation.SetScriptExecutionDisabledParams{Value: true}
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, disabled)
	check(t, err)
	b.open("/")
	b.load(chromedp.SendKeys(chromedp.CSS("#q"), "onerror"+kb.Enter))
	b.load(chromedp.Click(chromedp.CSS("a.nav-link")))
	equal(t, "the hit", b.value(texts(".selected code")), "// "+markup)
	b.load(chromedp.Click(chromedp.CSS("a[rel=prev]")))
	equal(t, "the earlier lines", b.value(texts(".block:last-child > :last-child code")), "int v4601;")
	b.load(chromedp.SendKeys(chromedp.CSS("#jump input"), "1234"+kb.Enter))
	equal(t, "the line that was typed", b.value(texts(".selected code")), "int v1234;")
	if !strings.HasPrefix(b.value("document.title"), "c+%#.c") {
		t.Errorf("the title is %q", b.value("document.title"))
	}
}

const focused = "document.activeElement.textContent"

func TestBrowserExpandsCallers(t *testing.T) {
	b := openTab(t, serve(t, shapes(), setup{}))
	b.open("/symbol?name=Box::area")
	b.await(texts("#calls [aria-expanded=false]"), "Callers|Callees")
	b.click("#calls a.expand")
	b.await(texts("#calls code"), "measure")

	b.press(kb.ArrowDown + kb.ArrowRight)
	b.await(texts("#calls li li li code"), "report")
	b.press(kb.ArrowRight)
	b.await(focused, "report")
	b.press(kb.ArrowLeft + kb.ArrowLeft)
	b.await("document.querySelector('#calls li li ul').hidden", "true")
	b.leave(chromedp.KeyEvent(kb.Enter), "/code/r/use.cpp?line=2:5#L2")
}

func TestBrowserLoadsMoreCallers(t *testing.T) {
	b := openTab(t, serveFake(t))
	b.open("/calls?name=f")
	b.await("document.querySelectorAll('.graph [aria-expanded]').length", "2")
	b.click("a.more")
	b.await(texts(".graph code"), "moved|odd|last")
	b.await(focused, "last")
}

func TestBrowserHoverCard(t *testing.T) {
	b := openTab(t, serve(t, shapes(), setup{}))
	b.open("/code/r/box.h")
	// The event is sent until the script has loaded, but not again while the card is on its way.
	const hover = `(document.querySelector('.same-name') || document.querySelector('a[href="?at=3:38"]')` +
		`.dispatchEvent(new PointerEvent('pointerover', {bubbles: true, pointerType: 'mouse'})), `
	b.await(hover+texts("#peek .site > code")+")", "int scale(int value, int factor)")
	b.await(texts("#peek .doc"), "Scales a <b>whole</b> number.")
	b.press(kb.Escape)
	b.await(texts("#peek"), "")
}

func TestBrowserMeasuresUnresolvedNames(t *testing.T) {
	b := openTab(t, serve(t, shapes(), setup{}))
	b.open("/cluster")
	b.await(texts("a.share")+".endsWith('%')", "true")
}

func TestBrowserFromAPatchToAForksPage(t *testing.T) {
	b := openTab(t, serve(t, maintainedForks(), setup{}))
	b.open("/patch")
	// A slash in the text area is text, not the key of the search box.
	b.await("document.activeElement.name", "diff")
	b.press(strings.ReplaceAll(areaFix, "\n", kb.Enter))
	b.awaitNewPage(func() { b.click("button.primary") })
	b.await(texts(".presence .tag"), "missing|present|present")

	b.follow(`.presence a[href="/fork?repo=vendor"]`, "/fork?repo=vendor")
	b.await(texts("#merges .tag"), "1 conflict|1 upstream|1 clean")
	b.await(texts("#breaks code"), "Shape::depth")
	b.await(texts(".directories a"), "lib/|own/")
	b.await(texts(".dendrogram [aria-current]"), "vendor")
}
