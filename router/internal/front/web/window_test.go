//go:build integration

package web_test

import (
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"
)

// browserTimeout bounds each wait for a browser.
const browserTimeout = 45 * time.Second

// exitHooks stop the browsers, which all tests share.
var exitHooks []func()

func TestMain(m *testing.M) {
	status := m.Run()
	for _, stop := range exitHooks {
		stop()
	}
	os.Exit(status)
}

// A driver controls one tab of some browser. Keys are written as in chromedp's package kb.
type driver interface {
	navigate(url string) error
	// evaluate returns the string that a script gives or promises.
	evaluate(script string) (string, error)
	clickAt(x, y int) error
	sendKeys(keys string) error
	// newTab opens a tab that shares this one's cookies.
	newTab(t *testing.T) driver
}

// A window is a tab of any browser, on a server's pages.
type window struct {
	t      *testing.T
	driver driver
	base   string
	// keepsPages says that the back/forward cache is on.
	keepsPages bool
}

// eachBrowser runs a test in Chromium, with and without its back/forward cache, and in Firefox.
func eachBrowser(t *testing.T, s *server, test func(*testing.T, *window)) {
	t.Run("chromium", func(t *testing.T) { test(t, openTab(t, s).window) })
	t.Run("chromium-bfcache", func(t *testing.T) {
		test(t, &window{t, openChromiumTab(t, chromiumWithCache), s.url, true})
	})
	t.Run("firefox", func(t *testing.T) { test(t, &window{t, openFirefoxTab(t), s.url, true}) })
}

// address is the expression for a page's URL without its origin.
const address = "location.href.slice(location.origin.length)"

func (w *window) open(address string) {
	w.t.Helper()
	check(w.t, w.driver.navigate(w.base+address))
}

func (w *window) newTab() *window { return &window{w.t, w.driver.newTab(w.t), w.base, w.keepsPages} }

func (w *window) press(keys string) {
	w.t.Helper()
	check(w.t, w.driver.sendKeys(keys))
}

// click scrolls to an element, if it is out of view, and clicks on it with the mouse.
func (w *window) click(selector string) {
	w.t.Helper()
	w.await(fmt.Sprintf("document.querySelector(%q)?.checkVisibility()", selector), "true")
	var x, y int
	// Rows that come into view take their true heights in the next frames, which moves the element again.
	_, err := fmt.Sscan(w.value(fmt.Sprintf(`(async (e) => {
		let box;
		for (let tries = 0; tries < 20 && box?.y !== e.getClientRects()[0].y; tries++) {
			e.scrollIntoView({block: "nearest", inline: "nearest"});
			box = e.getClientRects()[0];
			await new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame));
		}
		return Math.round(box.x + box.width / 2) + " " + Math.round(box.y + box.height / 2);
	})(document.querySelector(%q))`, selector)), &x, &y)
	check(w.t, err)
	check(w.t, w.driver.clickAt(x, y))
}

// arrive waits until the page at an address has loaded.
func (w *window) arrive(wantAddress string) {
	w.t.Helper()
	w.await("document.readyState + ' ' + "+address, "complete "+wantAddress)
}

func (w *window) follow(selector, wantAddress string) {
	w.t.Helper()
	w.awaitNewPage(func() { w.click(selector) })
	w.arrive(wantAddress)
}

func (w *window) back(wantAddress string) {
	w.t.Helper()
	w.value("setTimeout(() => history.back())")
	w.arrive(wantAddress)
}

func (w *window) forward(wantAddress string) {
	w.t.Helper()
	w.value("setTimeout(() => history.forward())")
	w.arrive(wantAddress)
}

func (w *window) reload() {
	w.t.Helper()
	w.awaitNewPage(func() { w.value("setTimeout(() => location.reload())") })
}

// awaitNewPage does what leads to another document, perhaps at the same address, and waits for that.
func (w *window) awaitNewPage(action func()) {
	w.t.Helper()
	w.value("window.isOldPage = true")
	action()
	w.await("!window.isOldPage && document.readyState", "complete")
}

// await waits until an expression has a value. The page may be replaced meanwhile.
func (w *window) await(expression, want string) {
	w.t.Helper()
	for deadline := time.Now().Add(browserTimeout); ; time.Sleep(15 * time.Millisecond) {
		got, err := w.driver.evaluate("String(" + expression + ")")
		if err == nil && got == want {
			return
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("%s is %q, not %q: %v", expression, got, want, err)
		}
	}
}

func (w *window) value(expression string) string {
	w.t.Helper()
	value, err := w.driver.evaluate("(async () => String(await (" + expression + ")))()")
	check(w.t, err)
	return value
}

func texts(selector string) string {
	return "[...document.querySelectorAll(" + strconv.Quote(selector) + ")].map((e) => e.textContent.trim()).join('|')"
}
