package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// sameKind matches the parameters that only pick a part of the same page.
var sameKind = regexp.MustCompile(`[?&](line|role)=[\w:]+`)

// crawl visits every page that links lead to from some, and fails if one is broken.
func (s *server) crawl(visit func(page), starts ...string) {
	seen := map[string]bool{}
	for queue := starts; len(queue) > 0; queue = queue[1:] {
		p := s.get(queue[0])
		// A fork that lacks a file or a directory is linked all the same, and its page says so.
		if p.status != http.StatusOK && (p.status != http.StatusNotFound || !strings.HasPrefix(p.url.Path, "/code/")) {
			s.t.Errorf("%s: status %d: %s", queue[0], p.status, p.texts(".detail"))
		}
		if !strings.HasPrefix(p.header.Get("Content-Type"), "text/html") {
			continue
		}
		if strings.Contains(p.body, "ZgotmplZ") {
			s.t.Errorf("%s has a URL that html/template refused", queue[0])
		}
		visit(p)
		for _, link := range p.all("a") {
			to, err := p.url.Parse(link.attribute("href"))
			check(s.t, err)
			to.Fragment = ""
			// Filters combine without end, so they are followed one at a time.
			isCombined := to.Path == "/" && strings.Count(to.RawQuery, "&") > 1 && !to.Query().Has("file")
			address := page{url: to}.address()
			if key := sameKind.ReplaceAllString(address, ""); to.Host == p.url.Host && to.Path != "/docs" && !isCombined && !seen[key] {
				seen[key], queue = true, append(queue, address)
			}
		}
	}
}

const markup = `"'><img src=x onerror=alert(1)></title></code><script>alert(1)</script>`

func TestMarkupStaysText(t *testing.T) {
	name := strings.ReplaceAll(markup, "/", "")
	text := "// " + markup + "\n#include \"" + name[1:2] + "<img>.h\"\nint tally; char *s = \"<img>\";\n"
	files := map[string]string{name + "/" + name + ".cpp": text, name + ".html": markup + " tally\n", name + ".bin": "\x00"}
	s := serve(t, repos{"<img>'&": files, "plain": {name + "/" + name + ".cpp": text + markup + "\n"}}, setup{})

	pages := 0
	inspect := func(p page) {
		pages++
		if policy := p.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: policy %q", p.address(), policy)
		}
		for _, element := range p.all("*") {
			if element.Data == "img" || element.Data == "style" || element.Data == "script" && !strings.HasPrefix(element.attribute("src"), "/static/") {
				t.Errorf("%s has an element %s", p.address(), element.Data)
			}
			for _, attribute := range element.Attr {
				if attribute.Key == "style" || strings.HasPrefix(attribute.Key, "on") && attribute.Key != "open" {
					t.Errorf("%s has an attribute %s", p.address(), attribute.Key)
				}
			}
		}
	}
	escaped := url.QueryEscape(markup)
	s.crawl(inspect, "/", "/?q=tally", "/?literal=1&q="+escaped, "/diff?base=plain&repo="+url.QueryEscape("<img>'&"))
	for _, address := range []string{
		"/?q=NOT+" + escaped + "+OR", "/?q=a&repo=" + escaped, "/?q=a&lang=" + escaped, "/?q=a&under=" + escaped, "/?q=a&cursor=" + escaped,
		"/symbol?name=" + escaped, "/compare?path=" + escaped, "/compare?filter=" + escaped, "/skipped?repo=" + escaped,
		"/code/plain/" + url.PathEscape(name), "/" + url.PathEscape(name), "/code/plain/a?include=" + escaped,
	} {
		inspect(s.get(address))
	}
	if pages < 50 {
		t.Errorf("only %d pages were seen", pages)
	}

	found := s.get("/?literal=1&q=" + escaped)
	equal(t, "the query", found.all("#q")[0].attribute("value"), markup)
	equal(t, "a match", found.all("mark")[0].text(), markup)
	equal(t, "a line", s.follow(found, "h3 a", name+"/"+name+".cpp").texts("#L1 code"), "// "+markup)
	raw := s.follow(s.follow(found, "h3 a", name+".html"), "a", "Raw")
	equal(t, "the type of a raw page", raw.header.Get("Content-Type")+" "+raw.header.Get("X-Content-Type-Options"), "text/plain; charset=utf-8 nosniff")
}

func TestOddPathsOpen(t *testing.T) {
	for _, path := range []string{"a b/c d.c", "c++/x+y.c", "100%/%2F.c", "#1/#L2.c", "what?/*.c", "a&b=c;d/e:1.c", `back\slash/"q".c`, "caf\xe9/é.c", " lead/trail .c"} {
		t.Run(path, func(t *testing.T) {
			const repo = "team@release/1.x"
			text := numbered("int needle%d;", 12)
			s := serve(t, repos{repo: {path: text, "other/file.c": "int needle;\n"}}, setup{})
			found := s.search("needle -path:other")
			file := s.follow(found, "a.stop", "")
			equal(t, "the line", file.texts(".selected code"), "int needle1;")
			equal(t, "the download", s.follow(found, "a", "Download").body, text)
			equal(t, "all lines", len(s.follow(found, "a.all", "").all("mark")), 12)

			host, err := url.Parse(file.all("#host")[0].attribute("href"))
			check(t, err)
			equal(t, "the code host", host.Path+" "+host.Fragment, "/"+path+" n1")

			crumbs := file.all(".crumbs a")
			directory := s.get(crumbs[len(crumbs)-1].attribute("href"))
			equal(t, "the file from its directory", s.follow(directory, "td a", "").texts("#L2 code"), "int needle2;")
			under := url.QueryEscape(path[:strings.IndexByte(path, '/')])
			equal(t, "files under its directory", len(s.get("/?q=needle&under="+under).all(".hit")), 1)
		})
	}
}

func TestSignIn(t *testing.T) {
	s := serve(t, toyForks(), setup{tokens: map[string]string{"all": "*"}})
	form := s.get("/code/toy-9/lib/Toy.cpp?line=3")
	equal(t, "where a stranger lands", form.url.Path, "/signin")
	equal(t, "a stranger's part", s.get("/?q=cost&part=forks").status, http.StatusUnauthorized)
	equal(t, "a stranger's style sheet", s.get(form.all("link")[1].attribute("href")).status, http.StatusOK)

	next := form.url.Query().Get("next")
	refused := s.post("/signin", url.Values{"token": {"guess"}, "next": {next}})
	equal(t, "a wrong token", refused.status, http.StatusUnauthorized)
	equal(t, "its message", refused.texts("#refusal"), "the token is unknown or has been revoked")
	equal(t, "after signing in", s.post("/signin", url.Values{"token": {" all\n"}, "next": {next}}).address(), "/code/toy-9/lib/Toy.cpp?line=3")

	// The client stops at the redirect, wherever that would lead.
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for _, elsewhere := range []string{"https://host.example/", "//host.example", `/\host.example`, "/\t/host.example", "javascript:void(0)", ""} {
		equal(t, "the way on to "+elsewhere, s.post("/signin", url.Values{"token": {"all"}, "next": {elsewhere}}).header.Get("Location"), "/")
	}
	s.client.CheckRedirect = nil
	s.post("/signout", nil)
	equal(t, "after signing out", s.get("/").url.Path, "/signin")
}

func TestHiddenRepoIsOnNoPage(t *testing.T) {
	forks := toyForks()
	forks["zebra"] = map[string]string{
		"lib/Toy.cpp":   forks["toy-9"]["lib/Toy.cpp"] + "namespace toy { class Zebra : public Target { int cost(int) const; }; }\n",
		"lib/zebra.cpp": "int zebra() { return toy::neverCalled(); }\n", "include/Target.h": forks["toy-9"]["include/Target.h"],
	}
	delete(forks, "toy-8")
	s := serve(t, forks, setup{tokens: map[string]string{"toys": "toy-*"}})
	s.post("/signin", url.Values{"token": {"toys"}})
	s.crawl(func(p page) {
		if strings.Contains(strings.ToLower(p.body), "zebra") {
			t.Errorf("%s tells of the hidden repo", p.address())
		}
	}, "/", "/?q=cost&counts=1", "/symbol?name=Target", "/diff?base=toy-9&repo=toy-10")

	equal(t, "suggestions", s.get("/suggest?prefix=zeb").body, "[]\n")
	for _, address := range []string{
		"/code/zebra/", "/code/zebra/lib/Toy.cpp", "/raw/zebra/lib/Toy.cpp", "/code/zebra/lib/Toy.cpp?at=3:7", "/code/zebra/lib/Toy.cpp?part=lines",
		"/code/toy-9/lib/Toy.cpp?like=zebra&line=4", "/skipped?repo=zebra", "/diff?base=toy-9&repo=zebra", "/?q=cost&repo=zebra",
	} {
		hidden, unknown := s.get(address), s.get(strings.ReplaceAll(address, "zebra", "quagga"))
		if hidden.body != strings.ReplaceAll(unknown.body, "quagga", "zebra") {
			t.Errorf("%s differs from the page of a repo that does not exist: %s", address, hidden.texts("main"))
		}
	}
}
