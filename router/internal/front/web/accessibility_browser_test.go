//go:build integration

package web_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// axeSource installs axe-core, and returns its script.
var axeSource = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "axe")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, os.DirFS("testdata/axe")); err != nil {
		return nil, err
	}
	install := exec.Command("npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
	install.Dir = dir
	if output, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("npm ci: %w: %s", err, output)
	}
	return os.ReadFile(filepath.Join(dir, "node_modules/axe-core/axe.min.js"))
})

// axeViolations runs every rule in the light theme, and the rules on colour in the dark one.
const axeViolations = `(async () => {
	const found = [];
	for (const [theme, runOnly] of [["light"], ["dark", ["color-contrast", "link-in-text-block"]]]) {
		document.documentElement.dataset.theme = theme;
		for (const rule of (await axe.run({runOnly, resultTypes: ["violations"], preload: false})).violations) {
			found.push(theme + ": " + rule.id + " at " + rule.nodes[0].target + ": " + rule.nodes[0].failureSummary);
		}
	}
	return found.join("\n");
})()`

// watchFocus starts to record what the keyboard reaches, and gives the number of places where it should stop.
const watchFocus = `(() => {
	const isShown = (e) => e.checkVisibility({visibilityProperty: true});
	const hasOutline = (e) => e && getComputedStyle(e).outlineStyle !== "none";
	const controls = "a[href], button, input, select, textarea, summary, [tabindex]";
	window.unreached = new Set([...document.querySelectorAll(controls)]
		.filter((e) => isShown(e) && e.tabIndex >= 0 && !e.disabled));
	window.faults = [...document.querySelectorAll("body *")]
		.filter((e) => isShown(e) && getComputedStyle(e).cursor === "pointer" && !e.closest(controls + ", label"))
		.map((e) => "only a mouse can use " + e.cloneNode().outerHTML);
	addEventListener("focusin", ({target}) => {
		unreached.delete(target);
		if (![target, target.parentElement, target.nextElementSibling].some(hasOutline)) {
			faults.push("nothing shows the focus on " + target.cloneNode().outerHTML);
		}
	});
	return unreached.size;
})()`

const keyboardFaults = `[...faults, ...[...unreached].map((e) => "Tab never reaches " + e.cloneNode().outerHTML)].slice(0, 3).join("\n")`

// sidewaysOverflow gives what makes the page scroll sideways. Code and wide tables scroll in boxes of their own.
const sidewaysOverflow = `document.documentElement.scrollWidth <= innerWidth ? "" :
	[...document.querySelectorAll("body *:not(:is(.scroller, .source, .patch) *)")]
		.findLast((e) => e.getBoundingClientRect().right > innerWidth)?.cloneNode().outerHTML`

// axe returns what axe-core finds on the page that is open.
func (b *tab) axe() string {
	axe, err := axeSource()
	check(b.t, err)
	_, err = b.driver.evaluate(string(axe) + `; ""`)
	check(b.t, err)
	return b.value(axeViolations)
}

// audit checks the page that is open with axe-core, by keyboard, and at the width of a phone.
func (b *tab) audit() {
	b.t.Helper()
	b.await("document.querySelector('[aria-busy=true], a.measure')", "null")
	report := func(what, faults string) {
		b.t.Helper()
		if faults != "" {
			b.t.Errorf("%s, %s:\n%s", b.value(address), what, faults)
		}
	}
	report("axe-core", b.axe())

	stops, err := strconv.Atoi(b.value(watchFocus))
	check(b.t, err)
	// The focus may start in the middle, and leaves the page at its end. A box that scrolls is a stop too.
	for range 2 {
		if b.value("unreached.size") != "0" {
			b.press(strings.Repeat(kb.Tab, stops+2))
		}
	}
	report("by keyboard", b.value(keyboardFaults))

	report("on a desktop", b.value(sidewaysOverflow))
	b.do(chromedp.EmulateViewport(390, 800))
	b.value("new Promise(requestAnimationFrame)") // The page hears of its new size before the next frame.
	report("on a phone", b.value(sidewaysOverflow))
	b.do(chromedp.EmulateViewport(1400, 900))
}

// auditSite audits the pages that links lead to. It skips one if an earlier page had each of its kinds of element.
func auditSite(t *testing.T, s *server, seen map[string]bool, starts ...string) {
	b := openTab(t, s)
	s.crawl(func(p page) {
		known := len(seen)
		for _, element := range p.all("*") {
			seen[element.Data+"."+element.attribute("class")+"#"+strings.TrimRight(element.attribute("id"), "0123456789")] = true
		}
		if len(seen) > known {
			b.open(p.address())
			b.audit()
		}
	}, starts...)
}

const longBranch = "toy@users/someone/try_the_new_register_allocator_with_shrink_wrapping_and_tail_duplication_on_every_target_v2"

func TestBrowserEveryPageIsAccessible(t *testing.T) {
	t.Parallel()
	toys := toyForks()
	toys[longBranch] = maps.Clone(toys["toy-10"])
	delete(toys, "toy-8")
	seen := map[string]bool{}
	auditSite(t, serve(t, toys, setup{}), seen, "/", "/?q=cost", "/?q=absent", "/symbol?name=Target")
	auditSite(t, serve(t, maintainedForks(), setup{}), seen, "/fork?repo=vendor")
	auditSite(t, serve(t, namedForks(), setup{}), seen, "/record?name=Add", "/diagnostic?name=err_flat")
	lab := repos{"lab": {"lib/a b.c": numbered("int v%d;", 9)}}
	auditSite(t, serve(t, lab, setup{history: oneCommit{}}), seen, "/log?repo=lab")

	b := openTab(t, serve(t, maintainedForks(), setup{tokens: map[string]string{"all": "*"}}))
	b.open("/")
	b.signIn("wrong", "/signin")
	b.audit()
	b.signIn("all", "/")
	for _, address := range []string{"/?q=NOT", "/nowhere", "/docs", "/code/vendor/absent.c", "/compare?path=absent.c"} {
		b.open(address)
		b.audit()
	}
	b.open("/patch")
	b.submitPatch(areaFix)
	b.await(texts("#verdict"), "Present in 2 of 3 forks")
	b.audit()
}

func TestBrowserLongNameLeavesOtherColumnsInView(t *testing.T) {
	t.Parallel()
	b := openTab(t, serve(t, repos{longBranch: {"a.c": "int a;\n"}, "toy": {"a.c": "int b;\n"}}, setup{}))
	b.do(chromedp.EmulateViewport(1000, 800))
	for _, address := range []string{"/", "/cluster", "/forks", "/fork?repo=toy", "/compare?path=a.c"} {
		b.open(address)
		b.await("document.body.innerHTML.includes('register_allocator')", "true")
		equal(t, "the tables of "+address+" that overflow", b.value(
			`[...document.querySelectorAll("table")].filter((e) => e.offsetWidth > e.parentElement.clientWidth + 1).length`), "0")
	}
}
