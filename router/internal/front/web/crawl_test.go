package web_test

import (
	"net/http"
	"regexp"
	"strings"
)

// sameKind matches the parameters that only pick a part of the same page.
var sameKind = regexp.MustCompile(`[?&](line|role|use|overloads)=[\w:]+`)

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
			key := sameKind.ReplaceAllString(address, "")
			if to.Host == p.url.Host && to.Path != "/docs" && !isCombined && !seen[key] {
				seen[key] = true
				queue = append(queue, address)
			}
		}
	}
}
