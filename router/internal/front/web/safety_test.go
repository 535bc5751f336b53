package web_test

import (
	"net/url"
	"strings"
	"testing"
)

const markup = `"'><img src=x onerror=alert(1)></title></code><script>alert(1)</script>`

func TestMarkupStaysText(t *testing.T) {
	name := strings.ReplaceAll(markup, "/", "")
	text := "// " + markup + "\n#include \"" + name[1:2] + "<img>.h\"\nint tally; char *s = \"<img>\";\n"
	source := name + "/" + name + ".cpp"
	files := map[string]string{source: text, name + ".html": markup + " tally\n", name + ".bin": "\x00"}
	s := serve(t, repos{"<img>'&": files, "plain": {source: text + markup + "\n"}}, setup{})

	pages := 0
	inspect := func(p page) {
		pages++
		policy := p.header.Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: policy %q", p.address(), policy)
		}
		for _, element := range p.all("*") {
			isForeignScript := element.Data == "script" && !strings.HasPrefix(element.attribute("src"), "/static/")
			if element.Data == "img" || element.Data == "style" || isForeignScript {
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
		"/?q=NOT+" + escaped + "+OR", "/?q=a&repo=" + escaped, "/?q=a&lang=" + escaped, "/?q=a&under=" + escaped,
		"/?q=a&cursor=" + escaped, "/symbol?name=" + escaped, "/compare?path=" + escaped,
		"/compare?filter=" + escaped, "/skipped?repo=" + escaped,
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
	equal(t, "the type of a raw page", raw.header.Get("Content-Type"), "text/plain; charset=utf-8")
	equal(t, "its type options", raw.header.Get("X-Content-Type-Options"), "nosniff")
}

func TestOddPathsOpen(t *testing.T) {
	for _, path := range []string{
		"a b/c d.c", "c++/x+y.c", "100%/%2F.c", "#1/#L2.c", "what?/*.c", "a&b=c;d/e:1.c", `back\slash/"q".c`,
		"caf\xe9/é.c", " lead/trail .c",
	} {
		t.Run(path, func(t *testing.T) {
			const repo = "team@release/1.x"
			text := numbered("int needle%d;", 12)
			s := serve(t, repos{repo: {path: text, "other/file.c": "int needle;\n"}}, setup{})
			found := s.search("needle -path:other")
			file := s.follow(found, "a.nav-link", "")
			equal(t, "the line", file.texts(".selected code"), "int needle1;")
			equal(t, "the download", s.follow(found, "a", "Download").body, text)
			equal(t, "all lines", len(s.follow(found, "a.all", "").all("mark")), 12)

			host, err := url.Parse(file.all("#host")[0].attribute("href"))
			check(t, err)
			equal(t, "the code host", host.Path+" "+host.Fragment, "/"+path+" n1")

			crumbs := file.all(".breadcrumbs a")
			directory := s.get(crumbs[len(crumbs)-1].attribute("href"))
			equal(t, "the file from its directory", s.follow(directory, "td a", "").texts("#L2 code"), "int needle2;")
			under := url.QueryEscape(path[:strings.IndexByte(path, '/')])
			equal(t, "files under its directory", len(s.get("/?q=needle&under="+under).all(".hit")), 1)
		})
	}
}
