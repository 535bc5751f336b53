//go:build integration

package web_test

import (
	"os"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// awaitSignIn waits for the form that leads on to a page.
func (w *window) awaitSignIn(next string) {
	w.t.Helper()
	w.await("location.pathname + ' ' + document.querySelector('[name=next]').value", "/signin "+next)
}

// signIn fills in the form that is open.
func (w *window) signIn(token, wantAddress string) {
	w.t.Helper()
	w.click("#token")
	w.awaitNewPage(func() { w.press(token + kb.Enter) })
	w.arrive(wantAddress)
}

func TestBrowserSigningOutLeavesNothing(t *testing.T) {
	t.Parallel()
	const private, search = "/code/toy-10/lib/New.cpp", "/?q=fresh"
	const showsCode = "document.documentElement.textContent.includes('int fresh;')"
	const twoStepsBack = "setTimeout(() => history.go(-2))"
	const signOut = "form[action='/signout'] button"
	// Browsers treat their caches differently over HTTPS, and obey Clear-Site-Data only there and on loopback.
	for name, tls := range map[string]bool{"http": false, "https": true} {
		s := serve(t, toyForks(), setup{tokens: map[string]string{"all": "*", "old": "toy-8"}, tls: tls})
		t.Run(name, func(t *testing.T) {
			eachBrowser(t, s, func(t *testing.T, w *window) {
				w.open(private)
				w.signIn("all", private)
				w.await(showsCode, "true")
				w.follow("a.brand", "/")
				w.value("sessionStorage.setItem('draft', 'int fresh;')")
				w.follow(signOut, "/signin")
				w.await("sessionStorage.length + localStorage.length", "0")
				w.value(twoStepsBack)
				w.awaitSignIn(private)
				w.await(showsCode, "false")

				// A narrower token sees only its own repos in the pages that a wider one opened.
				w.open("/")
				w.signIn("all", "/")
				w.open(search)
				w.await(showsCode, "true")
				w.follow(signOut, "/signin")
				w.signIn("old", "/")
				w.value(twoStepsBack)
				w.arrive(search)
				w.await(showsCode, "false")

				other := w.newTab()
				other.open("/")
				other.follow(signOut, "/signin")
				w.awaitSignIn(search)
			})
		})
	}
}

func TestBrowserSaysWhyATokenSeesNothing(t *testing.T) {
	t.Parallel()
	s := serve(t, toyForks(), setup{tokens: map[string]string{"typo": "tyo-*"}})
	b := openTab(t, s)
	b.open("/")
	b.await(texts("#refusal"), "")
	b.signIn("typo", "/")
	for _, address := range []string{"/", "/?q=cost", "/forks", "/cluster"} {
		b.open(address)
		b.await(texts("#no-access strong"), "The token typo matches no repo.")
		b.await("document.body.textContent.includes('Nothing is indexed')", "false")
	}

	check(t, os.WriteFile(s.tokenFile, []byte("tokens: []\n"), 0o600))
	b.await("fetch('/api/v1/repos').then((response) => window.lastStatus = response.status) && window.lastStatus", "401")
	b.reload()
	b.await(texts("#refusal"), "The token that you signed in with has been revoked.")
}
