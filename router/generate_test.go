package router

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// Random repos and requests use few words, so that requests often match. Repos mostly have different contents at
// the same path, and a name that one repo defines may only be used in another.
var (
	repoNames = []string{"nda", "open-a", "open-b", "private"}
	names     = []string{"Node", "NodeSet", "Leaf", "Walker"}
	paths     = []string{
		"lib/Node.h", "lib/Use.cpp", "moved/Use.cpp", "test/Leaf.cpp", "lib/Ops.td", "gen/Ops.inc", "odd/r\xe9.bin",
	}

	cxxLines = []string{
		"struct %s { virtual int cost() const; };", "struct %s : %s { int cost() const { return 1; } };",
		"namespace ns { enum Kind { %s }; }", "int use(%s *n) { return n->cost() + ns::%s; }", "typedef %s %s;",
		"static int %s() { return 0; }", "// %s is not a %s.", "int %s::cost() const { return 2; }", `#include "%s.h"`,
	}
	tableGenLines = []string{
		"class %s;", "def %s : %s;", "class %s : %s;", "multiclass %s { def Set; }", "defm %s : %s;", "// %s",
	}
)

func oneOf[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

// fill replaces each %s with a name, and each %r with a repo.
func fill(t *rapid.T, form string) string {
	for strings.Contains(form, "%s") {
		form = strings.Replace(form, "%s", oneOf(t, names...), 1)
	}
	for strings.Contains(form, "%r") {
		form = strings.Replace(form, "%r", oneOf(t, repoNames...), 1)
	}
	return form
}

func drawFile(t *rapid.T, path string) string {
	forms := cxxLines
	if strings.HasSuffix(path, ".td") {
		forms = tableGenLines
	}
	content := ""
	if strings.HasSuffix(path, ".bin") {
		content = oneOf(t, "\x00", "\xe9\n")
	} else if strings.HasSuffix(path, ".inc") {
		content = oneOf(t, "/*===- TableGen'erated file -===*/\n", "")
	}
	for range rapid.IntRange(1, 6).Draw(t, "lines") {
		content += fill(t, oneOf(t, forms...)) + "\n"
	}
	return content
}

func drawRepos(t *rapid.T) repos {
	drawn := repos{}
	shared := map[string]string{}
	for _, path := range paths {
		shared[path] = drawFile(t, path)
	}
	for _, repo := range repoNames {
		drawn[repo] = map[string]string{}
		for _, path := range paths {
			switch oneOf(t, "shared", "edited", "own", "copied", "absent") {
			case "shared":
				drawn[repo][path] = shared[path]
			case "edited":
				drawn[repo][path] = shared[path] + drawFile(t, path)
			case "copied":
				drawn[repo][path] = shared[oneOf(t, paths...)]
			case "own":
				drawn[repo][path] = drawFile(t, path)
			}
		}
	}
	return drawn
}

// drawArguments draws a request from the names of its parameters, so that a new route or tool is tested automatically.
func drawArguments(t *rapid.T, parameters, required []string) arguments {
	drawn := arguments{}
	for _, name := range parameters {
		wanted := slices.Contains(required, name) || slices.Contains([]string{"q", "symbol", "diff"}, name) ||
			name == "path" && !slices.Contains(parameters, "symbol")
		if value := drawValue(t, name); value != nil && (wanted || oneOf(t, false, false, false, false, true)) {
			drawn[name] = value
		}
	}
	// A subject is either a name or a location.
	if _, isSubject := drawn["symbol"]; isSubject {
		delete(drawn, "path")
		delete(drawn, "line")
		delete(drawn, "column")
		if oneOf(t, false, false, true) {
			delete(drawn, "symbol")
			for _, name := range []string{"path", "line", "column"} {
				if slices.Contains(parameters, name) {
					drawn[name] = drawValue(t, name)
				}
			}
		}
	}
	return drawn
}

func drawValue(t *rapid.T, parameter string) any {
	switch parameter {
	case "q":
		return fill(t, oneOf(t,
			"%s", "%s", "%s %s", "%s OR %s", "NOT %s", `/%s\w*/`, "def:%s", "ref:%s", "ref:%s::cost", "ref:ns::%s",
			"%s in:comment", "notin:%r", "%s notin:%r", "%s repo:%r", "%s -repo:%r", "(repo:%r %s) OR %s",
			"repo:/a$/", "is:generated", "lang:tablegen", "%s OR"))
	case "filter":
		return fill(t, oneOf(t, "path:lib", "-is:test", "repo:%r", "repo:*-*", "repo:p*", "notin:%r"))
	case "symbol":
		return fill(t, oneOf(t,
			"%s", "%s", "%s::cost", "cost", "ns::%s", "use", "Use.cpp:1", "%r:Node.h:1:8", "Ops.td:2"))
	case "repo", "base", "onto", "notin", "prefer":
		return oneOf(t, "open-a", "open-b", "open-a", "open-b", "nda", "private", "none")
	case "path":
		return oneOf(t, append(slices.Clone(paths), "Use.cpp", "lib", "moved", "")...)
	case "prefix":
		return oneOf(t, "n", "Node", "l", "w", "c", "Node::c", "ns::l")
	case "diff":
		hunk := "@@ -1 +1 @@\n-" + oneOf(t, cxxLines...) + "\n+" + oneOf(t, cxxLines...) + "\n"
		return fill(t, "--- a/lib/Node.h\n+++ b/lib/Node.h\n"+hunk)
	case "text":
		return fill(t, oneOf(t, "error: no %s fits 'x'", "/src/%r/lib/Use.cpp:1:2: error: no %s fits 'x'", "%r:Node.h:1"))
	}
	return drawOption(t, parameter)
}

// drawOption draws a parameter that does not depend on the repos' contents.
func drawOption(t *rapid.T, parameter string) any {
	switch parameter {
	case "commit":
		return "abc1234"
	case "author", "message":
		return oneOf(t, "ada", "--all")
	case "field":
		return []string{"Size"}
	case "view":
		return oneOf(t, "stat", "symbols", "patch")
	case "role":
		return []string{oneOf(t, "definition", "reference", "derived", "override")}
	case "use":
		return []string{oneOf(t, "call", "write", "read")}
	case "direction":
		return oneOf(t, "in", "out")
	case "sort":
		return oneOf(t, "path", "rank")
	case "limit", "lines", "line", "after_line", "context", "depth", "from", "offset", "files", "skip":
		return oneOf(t, 1, 2)
	case "to", "column":
		return oneOf(t, 8, 2, 9, 5)
	case "max_bytes":
		return oneOf(t, 2000, 300)
	case "generation", "min_generation":
		return 1
	case "literal", "partial", "stream", "unreferenced", "doc", "overloads", "no_context", "no_text", "exact",
		"truncate":
		return true
	case "cursor":
		return nil // The tests follow real ones.
	case "progress":
		return nil // How many lines it adds depends on the clock.
	}
	t.Fatalf("there are no values to draw for the parameter %s", parameter)
	return nil
}

func (a arguments) encode() string {
	values := url.Values{}
	for name, value := range a {
		if list, ok := value.([]string); ok {
			value = strings.Join(list, ",")
		}
		values.Set(name, fmt.Sprint(value))
	}
	return values.Encode()
}

// drawPage draws the address of a web page.
func drawPage(t *rapid.T) string {
	with := func(parameters ...string) string {
		return "?" + drawArguments(t, parameters, parameters).encode()
	}
	pages := []string{
		"/", "/symbol", "/calls", "/includes", "/resolution", "/compare", "/diff", "/skipped", "/cluster", "/code",
		"/record", "/diagnostic", "/forks", "/fork", "/changes", "/port", "/rebase",
	}
	switch page := oneOf(t, pages...); page {
	case "/":
		return page + oneOf(t, with("q"), "")
	case "/diagnostic":
		return page + with("text")
	case "/forks":
		return page + "?" + arguments{"near": drawValue(t, "repo")}.encode()
	case "/fork":
		return page + with("repo")
	case "/port", "/rebase":
		return page + with("repo", "onto")
	case "/symbol", "/record":
		return page + "?" + arguments{"name": drawValue(t, "symbol")}.encode()
	case "/calls":
		return page + "?" + arguments{"name": drawValue(t, "symbol"), "direction": drawValue(t, "direction")}.encode()
	case "/includes":
		return page + with("repo", "path", "direction")
	case "/compare":
		return page + with("symbol")
	case "/code":
		return (&url.URL{Path: fmt.Sprint(page, "/", drawValue(t, "repo"), "/", drawValue(t, "path"))}).String()
	default:
		return page + with("base", "repo")
	}
}
