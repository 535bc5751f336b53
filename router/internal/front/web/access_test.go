package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestSignIn(t *testing.T) {
	s := serve(t, toyForks(), setup{tokens: map[string]string{"all": "*"}})
	form := s.get("/code/toy-9/lib/Toy.cpp?line=3")
	equal(t, "where an anonymous visitor lands", form.url.Path, "/signin")
	equal(t, "an anonymous visitor's part", s.get("/?q=cost&part=forks").status, http.StatusUnauthorized)
	equal(t, "an anonymous visitor's style sheet", s.get(form.all("link")[1].attribute("href")).status, http.StatusOK)

	next := form.url.Query().Get("next")
	refused := s.post("/signin", url.Values{"token": {"guess"}, "next": {next}})
	equal(t, "a wrong token", refused.status, http.StatusUnauthorized)
	equal(t, "its message", refused.texts("#refusal"), "The token is unknown or has been revoked.")
	accepted := s.post("/signin", url.Values{"token": {" all\n"}, "next": {next}})
	equal(t, "after signing in", accepted.address(), "/code/toy-9/lib/Toy.cpp?line=3")

	for _, private := range []string{
		"/code/toy-9/lib/Toy.cpp", "/raw/toy-9/lib/Toy.cpp", "/suggest?prefix=co", "/api/v1/repos",
	} {
		equal(t, "how a browser may cache "+private, s.get(private).header.Get("Cache-Control"), "no-store")
	}
	byBot, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+"/api/v1/repos", nil)
	check(t, err)
	byBot.Header.Set("Authorization", "Bearer all")
	equal(t, "how a bot may cache", s.read(s.client.Do(byBot)).header.Get("Cache-Control"), "private, no-cache")

	// The client stops at the redirect, wherever that would lead.
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for _, elsewhere := range []string{
		"https://host.example/", "//host.example", `/\host.example`, "/\t/host.example", "javascript:void(0)", "",
	} {
		redirect := s.post("/signin", url.Values{"token": {"all"}, "next": {elsewhere}})
		equal(t, "the redirect to "+elsewhere, redirect.header.Get("Location"), "/")
	}
	s.client.CheckRedirect = nil
	s.post("/signout", nil)
	equal(t, "after signing out", s.get("/").url.Path, "/signin")
}

func TestHiddenRepoIsOnNoPage(t *testing.T) {
	forks := toyForks()
	forks["zebra"] = map[string]string{
		"lib/Toy.cpp": forks["toy-9"]["lib/Toy.cpp"] +
			"namespace toy { class Zebra : public Target { int cost(int) const; }; }\n",
		"lib/zebra.cpp":    "int zebra() { return toy::neverCalled(); }\n",
		"include/Target.h": forks["toy-9"]["include/Target.h"],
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
		"/code/zebra/", "/code/zebra/lib/Toy.cpp", "/raw/zebra/lib/Toy.cpp", "/code/zebra/lib/Toy.cpp?at=3:7",
		"/code/zebra/lib/Toy.cpp?part=lines", "/code/toy-9/lib/Toy.cpp?like=zebra&line=4", "/skipped?repo=zebra",
		"/diff?base=toy-9&repo=zebra", "/?q=cost&repo=zebra",
	} {
		hidden := s.get(address)
		unknown := s.get(strings.ReplaceAll(address, "zebra", "quagga"))
		if hidden.body != strings.ReplaceAll(unknown.body, "quagga", "zebra") {
			t.Errorf("%s differs from the page of a repo that does not exist: %s", address, hidden.texts("main"))
		}
	}
}
