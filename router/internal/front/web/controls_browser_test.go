//go:build integration

package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestBrowserControlsShowTheURL(t *testing.T) {
	const controls = "q.value + ' ' + [...document.querySelectorAll('.toggle :checked')].map((e) => e.name)"
	const selectQuery = "(q.focus(), q.select())"
	eachBrowser(t, serve(t, toyForks(), setup{}), func(t *testing.T, w *window) {
		w.open("/?q=cost")
		w.value("window.wasKept = true")
		w.follow(".toggle [name=word]", "/?q=cost&word=1")
		w.follow(".toggle [name=case]", "/?q=cost&case=1&word=1")
		w.back("/?q=cost&word=1")
		w.await(controls, "cost word")
		w.back("/?q=cost")
		w.await(controls, "cost ")
		equal(t, "whether the back/forward cache kept the page", w.value("!!window.wasKept") == "true", w.keepsPages)
		w.forward("/?q=cost&word=1")
		w.await(controls, "cost word")

		w.value(selectQuery)
		w.press("width")
		w.awaitNewPage(func() { w.press(kb.Enter) })
		w.arrive("/?q=width&word=1")
		w.back("/?q=cost&word=1")
		w.await(controls, "cost word")
		w.value(selectQuery)
		w.press("unsent")
		w.await(controls, "unsent word")
		w.reload()
		w.await(controls, "cost word")

		const base = "document.querySelector('[name=base]').value"
		w.open("/diff?base=toy-9&repo=toy-10")
		w.value(base + " = 'toy-8'")
		w.follow("a.brand", "/")
		w.back("/diff?base=toy-9&repo=toy-10")
		w.await(base, "toy-9")
	})
}
