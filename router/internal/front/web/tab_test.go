//go:build integration

package web_test

import (
	"context"
	"os/exec"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var (
	chromiumWithoutCache = sync.OnceValues(func() (context.Context, error) { return startChromium(false) })
	chromiumWithCache    = sync.OnceValues(func() (context.Context, error) { return startChromium(true) })
)

func startChromium(backForwardCache bool) (context.Context, error) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	// chromedp turns the sandbox off for root alone.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.IgnoreCertErrors, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-back-forward-cache", !backForwardCache))
	ctx, stopProgram := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	exitHooks = append(exitHooks, closeBrowser, stopProgram)
	return ctx, chromedp.Do(ctx)
}

// routineMessage matches what Chromium logs for every error page, and on signing out.
var routineMessage = regexp.MustCompile(`the server responded with a status of [45]|Cleared data types`)

// A chromiumTab is the driver of headless Chromium. Anything that a page writes to the console fails the test.
type chromiumTab struct{ ctx context.Context }

// openChromiumTab opens a tab with cookies and caches of its own.
func openChromiumTab(t *testing.T, start func() (context.Context, error)) chromiumTab {
	browser, err := start()
	check(t, err)
	return newChromiumTab(t, browser, chromedp.WithNewBrowserContext())
}

func newChromiumTab(t *testing.T, parent context.Context, options ...chromedp.ContextOption) chromiumTab {
	ctx, stopWaiting := context.WithTimeout(parent, 5*time.Minute)
	ctx, closeTab := chromedp.NewContext(ctx, options...)
	messages := chromedp.Console(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for message, err := range messages {
			// The server stops when the test ends, while the page may still be loading its parts.
			if err == nil && t.Context().Err() == nil && message.Type != chromedp.ConsoleDebug &&
				!routineMessage.MatchString(message.Text) {
				t.Errorf("console: %s", message)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); stopWaiting(); <-ended })
	check(t, chromedp.Do(ctx, chromedp.EmulateViewport(1400, 900)))
	return chromiumTab{ctx}
}

func (c chromiumTab) navigate(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }

func (c chromiumTab) evaluate(script string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
}

func (c chromiumTab) clickAt(x, y int) error {
	return chromedp.Do(c.ctx, chromedp.MouseClickXY(float64(x), float64(y)))
}

func (c chromiumTab) sendKeys(keys string) error { return chromedp.Do(c.ctx, chromedp.KeyEvent(keys)) }

func (c chromiumTab) newTab(t *testing.T) driver {
	return newChromiumTab(t, c.ctx, chromedp.WithExistingBrowserContext(chromedp.FromContext(c.ctx).BrowserContextID))
}

// A tab is a window of Chromium that also takes chromedp's actions.
type tab struct {
	*window
	ctx context.Context
}

func openTab(t *testing.T, s *server) *tab {
	opened := openChromiumTab(t, chromiumWithoutCache)
	return &tab{&window{t: t, driver: opened, base: s.url}, opened.ctx}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

// load does what leads to another page, and waits for that.
func (b *tab) load(by chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, browserTimeout)
	defer cancel()
	_, err := chromedp.RunResponse(ctx, by)
	check(b.t, err)
}

func (b *tab) leave(by chromedp.Action[chromedp.Void], wantAddress string) {
	b.t.Helper()
	b.load(by)
	b.arrive(wantAddress)
}
