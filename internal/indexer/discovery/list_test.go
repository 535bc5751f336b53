package discovery

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/discovery/hosttest"
)

type hosted = hosttest.Repository

func eachKind(t *testing.T, test func(*testing.T, *hosttest.Host)) {
	for _, kind := range codehost.Kinds {
		t.Run(string(kind), func(t *testing.T) { test(t, hosttest.Start(t, kind)) })
	}
}

func orgOf(t *testing.T, h *hosttest.Host) Source {
	return Source{Host: h.Host, Org: "acme", TokenFile: hosttest.TokenFile(t, hosttest.Token+"\n")}
}

func forksOf(t *testing.T, h *hosttest.Host) Source {
	return Source{Host: h.Host, ForksOf: "up/llvm", TokenFile: hosttest.TokenFile(t, hosttest.Token)}
}

func listWith(t *testing.T, client *Client, source Source, known ...Repository) *Listing {
	t.Helper()
	session, err := client.Open(source)
	if err != nil {
		t.Fatal(err)
	}
	return session.List(t.Context(), known)
}

func list(t *testing.T, source Source, known ...Repository) *Listing {
	t.Helper()
	return listWith(t, NewClient(nil), source, known...)
}

// expect checks a listing's paths, with a star after each private one, and a part of its error.
func expect(t *testing.T, l *Listing, paths, cause string) {
	t.Helper()
	var got []string
	for _, path := range slices.Sorted(maps.Keys(l.Repositories)) {
		if l.Repositories[path].Private {
			path += "*"
		}
		got = append(got, path)
	}
	if strings.Join(got, " ") != paths || (l.Err == nil) != (cause == "") || !strings.Contains(fmt.Sprint(l.Err), cause) {
		t.Errorf("got %q and the error %v, want %q and %q", got, l.Err, paths, cause)
	}
}

// answerWith returns a fault that gives every request the same status, body and pairs of headers.
func answerWith(status int, body string, headers ...string) hosttest.Fault {
	return func(w http.ResponseWriter, _ *http.Request) bool {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		return true
	}
}

func onlyFor(text string, fault hosttest.Fault) hosttest.Fault {
	return func(w http.ResponseWriter, r *http.Request) bool {
		return strings.Contains(r.URL.RequestURI(), text) && fault(w, r)
	}
}

func TestEveryPageIsReadOnce(t *testing.T) {
	eachKind(t, func(t *testing.T, h *hosttest.Host) {
		h.Put(hosted{Path: "up/llvm"})
		for i := range 230 {
			h.Put(hosted{Path: fmt.Sprint("acme/r", i), Parent: "up/llvm"})
		}
		pages := map[codehost.Kind]int{codehost.GitHub: 3, codehost.GitLab: 3, codehost.Gitea: 5}[h.Kind]
		// The forks come with their parent, which takes one more request.
		for extra, source := range []Source{orgOf(t, h), forksOf(t, h)} {
			l := list(t, source)
			if requests := h.Requests(); l.Err != nil || len(l.Repositories) != 230+extra || len(requests) != pages+extra {
				t.Errorf("%s: %d repositories and %v, after %q", source, len(l.Repositories), l.Err, requests)
			}
			if page := l.Repositories["acme/r7"].Page; page != h.URL+"/acme/r7" {
				t.Errorf("%s: the page is %q", source, page)
			}
		}
	})
}

func TestAGroupHasItsSubgroupsButNoSharedProjects(t *testing.T) {
	h := hosttest.Start(t, codehost.GitLab)
	h.Put(hosted{Path: "acme/a"}, hosted{Path: "acme/cpu/b"}, hosted{Path: "acme/cpu/old/c"}, hosted{Path: "other/d"})
	source := orgOf(t, h)
	expect(t, list(t, source), "acme/a acme/cpu/b acme/cpu/old/c", "")
	if requests := h.Requests(); !strings.Contains(requests[0], "with_shared=false") {
		t.Errorf("asked for %q", requests)
	}
	source.Org = "acme/cpu"
	expect(t, list(t, source), "acme/cpu/b acme/cpu/old/c", "")
}

func TestForksOfForks(t *testing.T) {
	eachKind(t, func(t *testing.T, h *hosttest.Host) {
		h.Put(hosted{Path: "up/llvm"}, hosted{Path: "up/other"}, hosted{Path: "a/llvm", Parent: "up/llvm"},
			hosted{Path: "b/clang", Parent: "a/llvm"}, hosted{Path: "c/llvm", Parent: "b/clang", Private: true})
		source := forksOf(t, h)
		expect(t, list(t, source), "a/llvm b/clang c/llvm* up/llvm", "")
		source.TokenFile = ""
		expect(t, list(t, source), "a/llvm b/clang up/llvm", "")

		// A fork whose parent is deleted is on no list.
		h.Delete("a/llvm")
		h.Put(hosted{Path: "d/llvm", Parent: "up/llvm"})
		expect(t, list(t, source, Repository{Path: "b/clang"}), "b/clang d/llvm up/llvm", "")
	})
}

func TestOnlyWhatEveryoneMayReadIsPublic(t *testing.T) {
	const path = `"full_name": "acme/a", "path_with_namespace": "acme/a"`
	for _, c := range []struct {
		kind         codehost.Kind
		fields, want string
	}{
		{codehost.GitHub, `"visibility": "public"`, "acme/a"},
		{codehost.GitHub, `"private": true`, "acme/a*"},
		{codehost.GitHub, `"private": false, "visibility": "internal"`, "acme/a*"},
		{codehost.GitLab, `"visibility": "public", "repository_access_level": "enabled"`, "acme/a"},
		{codehost.GitLab, `"visibility": "public", "repository_access_level": "private"`, "acme/a*"},
		{codehost.GitLab, `"visibility": "internal"`, "acme/a*"},
		{codehost.GitLab, `"id": 1`, "acme/a*"},
		{codehost.Gitea, `"owner": {"visibility": "public"}`, "acme/a"},
		{codehost.Gitea, `"owner": {"visibility": "limited"}`, "acme/a*"},
		{codehost.Gitea, `"internal": true`, "acme/a*"},
	} {
		h := hosttest.Start(t, c.kind)
		h.SetFault(answerWith(http.StatusOK, "[{"+path+", "+c.fields+"}]", "X-Total-Count", "1"))
		expect(t, list(t, orgOf(t, h)), c.want, "")
	}
}

func TestARepositoryIsGoneOnlyIfTheHostSaysSo(t *testing.T) {
	eachKind(t, func(t *testing.T, h *hosttest.Host) {
		var known []Repository
		for _, name := range []string{"kept", "unlisted", "deleted", "renamed", "moved"} {
			h.Put(hosted{Path: "acme/" + name})
			known = append(known, Repository{Path: "acme/" + name})
		}
		h.Unlist("acme/unlisted")
		h.Delete("acme/deleted")
		h.Rename("acme/renamed", "acme/new")
		h.Rename("acme/moved", "other/moved")
		l := list(t, orgOf(t, h), known...)
		expect(t, l, "acme/kept acme/new acme/unlisted", "")
		if !maps.Equal(l.Gone, map[string]string{"acme/deleted": "", "acme/renamed": "acme/new", "acme/moved": ""}) {
			t.Errorf("gone: %q", l.Gone)
		}
	})
}

func TestAnUnlistedRepositoryOfARenamedOrganisationIsNotGone(t *testing.T) {
	h := hosttest.Start(t, codehost.Gitea)
	h.Put(hosted{Path: "newco/a"}, hosted{Path: "newco/b"})
	h.Unlist("newco/b")
	h.SetFault(onlyFor("/orgs/acme/", func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, strings.Replace(r.URL.RequestURI(), "acme", "newco", 1), http.StatusTemporaryRedirect)
		return true
	}))
	expect(t, list(t, orgOf(t, h), Repository{Path: "newco/b"}), "newco/a newco/b", "")
}

func TestTheWrongSchemeIsExplained(t *testing.T) {
	plain := hosttest.Start(t, codehost.Gitea)
	source := orgOf(t, plain)
	source.URL = strings.Replace(plain.URL, "http:", "https:", 1)
	expect(t, list(t, source), "", "write http://")

	secure := httptest.NewTLSServer(plain)
	defer secure.Close()
	source.URL = strings.Replace(secure.URL, "https:", "http:", 1)
	expect(t, list(t, source), "", "write https://")
}

func TestAListingThatGoesWrongFindsNothingGone(t *testing.T) {
	eachKind(t, func(t *testing.T, h *hosttest.Host) {
		h.Put(hosted{Path: "acme/a"}, hosted{Path: "acme/b"})
		h.SetMaxPage(1)
		const onePage = `[{"full_name": "acme/a", "path_with_namespace": "acme/a", "visibility": "public"}]`
		for _, c := range []struct {
			fault        hosttest.Fault
			paths, cause string
		}{
			{hosttest.Fail("", 500, "oops"), "", `500 Internal Server Error: "oops" (the next sync tries again)`},
			{hosttest.Fail("", 401, "no"), "", "the token is wrong or has expired"},
			{hosttest.Fail("", 403, "no"), "", "the token needs"},
			{hosttest.Fail("", 404, "no"), "", "check the URL, the kind of host and the name"},
			{hosttest.Fail("page=2", 500, "oops"), "acme/a", "500"},
			{hosttest.Fail("page=2", 404, "no"), "acme/a", "404"},
			{hosttest.Fail("deleted", 500, "oops"), "acme/a acme/b", "acme/deleted: the host answers 500"},
			{onlyFor("deleted", answerWith(404, "<h1>No backend</h1>")), "acme/a acme/b", "404"},
			{answerWith(200, "[]"), "", "lists no repository"},
			{answerWith(200, "<h1>Sign in</h1>"), "", "no sign-in page"},
			{answerWith(200, "[{", "Content-Length", "100"), "", "broke off"},
			{answerWith(200, onePage, "Link", `<x>; rel="next"`), "acme/a", "pages do not end"},
			{answerWith(200, strings.ReplaceAll(onePage, "acme/a", "acme/../a")), "", "for a repository's path"},
			{answerWith(200, "[{}]"), "", "with no path"},
		} {
			h.SetFault(c.fault)
			l := list(t, orgOf(t, h), Repository{Path: "acme/b"}, Repository{Path: "acme/deleted"})
			expect(t, l, c.paths, c.cause)
			if len(l.Gone) > 0 {
				t.Errorf("%s: gone: %q", c.cause, l.Gone)
			}
		}
	})
}

func TestATokenThatLosesItsRightsFindsNothingGone(t *testing.T) {
	eachKind(t, func(t *testing.T, h *hosttest.Host) {
		h.Put(hosted{Path: "up/llvm"}, hosted{Path: "acme/open"})
		for cause, source := range map[string]Source{"no private repository": orgOf(t, h), "no fork": forksOf(t, h)} {
			l := list(t, source, Repository{Path: "acme/hidden", Private: true})
			if !strings.Contains(fmt.Sprint(l.Err), cause) || len(l.Gone) > 0 {
				t.Errorf("%s: the error is %v, and gone are %q", source, l.Err, l.Gone)
			}
		}
	})
}

func TestPartialResultsOfSingleSignOnAreAFailure(t *testing.T) {
	h := hosttest.Start(t, codehost.GitHub)
	h.SetFault(answerWith(200, `[{"full_name": "acme/a"}]`, "X-GitHub-SSO", "partial-results; organizations=1"))
	expect(t, list(t, orgOf(t, h)), "", "authorize the token for single sign-on")
}
