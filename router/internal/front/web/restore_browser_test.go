//go:build integration

package web_test

import (
	"fmt"
	"testing"
)

// awaitScripts waits until the page has restored itself, and so listens to the reader.
func (w *window) awaitScripts() {
	w.t.Helper()
	w.value("import(document.querySelector('script').src.replace('main', 'restore')).then(() => '')")
}

func (w *window) submitPatch(diff string) {
	w.t.Helper()
	w.awaitScripts()
	w.value(fmt.Sprintf("document.querySelector('textarea').value = %q", diff))
	w.awaitNewPage(func() { w.click("#patch-form button") })
}

func TestBrowserComesBackToAPatchsResult(t *testing.T) {
	t.Parallel()
	const verdict, isKept = "Present in 2 of 3 forks", "document.querySelector('textarea').value.includes('shape.width()')"
	s := serve(t, maintainedForks(), setup{tokens: map[string]string{"all": "*"}})
	eachBrowser(t, s, func(t *testing.T, w *window) {
		w.open("/patch")
		w.signIn("all", "/patch")
		w.submitPatch(areaFix)
		w.await(texts("#verdict"), verdict)
		result := w.value(address)
		w.awaitNewPage(func() { w.click(".hunks a") })
		w.back(result)
		w.await(texts("#verdict")+" + "+isKept, verdict+"true")
		w.reload()
		w.await(texts("#verdict"), verdict)
		equal(t, "what is kept outside sessionStorage",
			w.value("localStorage.length + ' ' + /shape/.test(JSON.stringify(history.state) + location)"), "0 false")
		w.back("/patch")
		w.await(isKept, "true")

		w.awaitScripts()
		w.value(fmt.Sprintf(`((chosen, input) => {
			chosen.items.add(new File([%q], "1.diff"));
			chosen.items.add(new File(["--- a/README\n+++ b/README\n@@ -1 +1 @@\n-A toy.\n+A better toy.\n"], "2.diff"));
			input.files = chosen.files;
		})(new DataTransfer(), document.querySelector("[type=file]"))`, areaFix))
		w.awaitNewPage(func() { w.click("#patch-form button") })
		series := w.value(address)
		w.follow("a.brand", "/")
		w.back(series)
		w.await(texts("section h2"), "1.diff|2.diff")

		w.follow("[action='/signout'] button", "/signin")
		w.await("sessionStorage.length", "0")
		w.open(series)
		w.signIn("all", series)
		w.await("document.querySelector('#patch-answer .note').checkVisibility()", "true")
	})
}

func TestBrowserComesBackToWhatWasOpened(t *testing.T) {
	t.Parallel()
	calls := "int leaf() { return 0; }\n" + numbered("int mid%[1]d() { return leaf(); }", 90) +
		"int top() { return mid90(); }\n"
	classes := numbered("namespace n%d { struct T {}; struct U : T {}; }", 21)
	s := serve(t, repos{"r": {"a.c": calls, "b.cpp": classes}}, setup{})
	eachBrowser(t, s, func(t *testing.T, w *window) {
		for _, c := range []struct{ page, opener, link string }{
			{"/calls?name=leaf", ".graph a.expand[aria-label$=mid90]", ".graph li li a.nav-link"},
			{"/symbol?name=T", "a.load", ".tree:last-child .hierarchy a"},
		} {
			top := fmt.Sprintf("Math.round(document.querySelector(%q)?.getBoundingClientRect().top)", c.link)
			w.open(c.page)
			w.awaitScripts()
			w.click(c.opener)
			w.await(fmt.Sprintf("!document.querySelector('[aria-busy=true]') && !!document.querySelector(%q)", c.link), "true")
			w.value(fmt.Sprintf("document.querySelector(%q).scrollIntoView({block: 'center'})", c.link))
			w.value(fmt.Sprintf("addEventListener('click', () => sessionStorage.top = %s)", top))
			w.awaitNewPage(func() { w.click(c.link) })
			w.back(c.page)
			w.await("Math.abs("+top+" - sessionStorage.top) < 30", "true")
		}
	})
}
