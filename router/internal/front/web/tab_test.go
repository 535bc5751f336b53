//go:build integration

package web_test

import (
	"context"
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// A tab is a page of headless Chromium. Anything that it writes to its console fails the test.
type tab struct {
	t    *testing.T
	ctx  context.Context
	base string
}

func openTab(t *testing.T, s *server) *tab {
	program, err := exec.LookPath("chromium")
	check(t, err)
	// chromedp turns the sandbox off for root alone.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, stopWaiting := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopProgram := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages := chromedp.Console(ctx)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for message, err := range messages {
			if err == nil && message.Type != chromedp.ConsoleDebug {
				t.Errorf("console: %s", message)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); stopProgram(); stopWaiting(); <-ended })
	b := &tab{t, ctx, s.url}
	b.do(chromedp.EmulateViewport(1400, 900))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *tab) open(address string) { b.do(chromedp.Navigate(b.base + address)) }

func (b *tab) press(keys string) { b.do(chromedp.KeyEvent(keys)) }

func (b *tab) click(selector string) { b.do(chromedp.Click(chromedp.CSS(selector))) }

// load does what leads to another page, and waits for that.
func (b *tab) load(by chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 45*time.Second)
	defer cancel()
	_, err := chromedp.RunResponse(ctx, by)
	check(b.t, err)
}

func (b *tab) leave(by chromedp.Action[chromedp.Void], wantAddress string) {
	b.t.Helper()
	b.load(by)
	b.await("location.href.slice(location.origin.length)", wantAddress)
}

func (b *tab) follow(selector, wantAddress string) {
	b.t.Helper()
	b.leave(chromedp.Click(chromedp.CSS(selector)), wantAddress)
}

// await waits until an expression has a value.
func (b *tab) await(expression, want string) {
	b.t.Helper()
	script := fmt.Sprintf(`(async () => {
		const read = () => String(%s);
			const end = Date.now() + 30000;
			while (read() !== %q && Date.now() < end) await new Promise(requestAnimationFrame);
		return read();
	})()`, expression, want)
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil || got != want {
		b.t.Fatalf("%s is %q, not %q: %v", expression, got, want, err)
	}
}

func (b *tab) value(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	check(b.t, err)
	return value
}

func texts(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.textContent.trim()).join('|')", selector)
}
