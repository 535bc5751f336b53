package web_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

const areaFix = `--- a/lib/Area.cpp
+++ b/lib/Area.cpp
@@ -2,3 +2,3 @@
 int area(Shape &shape) {
-  return shape.width() + shape.height();
+  return shape.width() * shape.height();
 }
`

// maintainedForks are two releases and a fork of the first. The fork and the second release have areaFix.
func maintainedForks() repos {
	first := map[string]string{
		"README":          "A toy.\n",
		"LICENSE":         "Free.\n",
		"include/Shape.h": "struct Shape {\n  int width();\n  int height();\n  int depth();\n};\n",
		"lib/Area.cpp":    "#include \"Shape.h\"\nint area(Shape &shape) {\n  return shape.width() + shape.height();\n}\n",
		"lib/Limit.cpp":   "int limit() {\n  return 100;\n}\n",
	}
	fork := maps.Clone(first)
	fork["lib/Area.cpp"] = strings.Replace(first["lib/Area.cpp"], "+", "*", 1)
	second := maps.Clone(fork)
	fork["lib/Limit.cpp"] = "int limit() {\n  return 400;\n}\n"
	fork["own/Own.cpp"] = "#include \"Shape.h\"\nint own(Shape &shape) { return shape.depth(); }\n"
	second["README"] = "A better toy.\n"
	second["lib/Limit.cpp"] = "int limit() {\n  return 200;\n}\n"
	second["include/Shape.h"] = strings.Replace(first["include/Shape.h"], "  int depth();\n", "", 1)
	return repos{"toy-1": first, "toy-2": second, "vendor": fork}
}

func TestPastedPatchGivesATable(t *testing.T) {
	s := serve(t, maintainedForks(), setup{})
	form := s.follow(s.get("/"), "a", "Who has this patch?")
	table := s.post(form.all("form.fields")[0].attribute("action"),
		url.Values{"diff": {strings.ReplaceAll(areaFix, "\n", "\r\n")}})
	equal(t, "the verdict", table.texts("#verdict"), "Present in 2 of 3 forks")
	equal(t, "the statuses", table.texts(".presence .tag"), "missing|present|present")
	equal(t, "the patch, kept in the form", table.texts("textarea"), strings.TrimSpace(areaFix))
	equal(t, "the hunk's file", s.follow(table, ".hunks a", "").url.Path, "/code/vendor/lib/Area.cpp")

	refused := s.post("/patch", url.Values{"diff": {markup}, "filter": {"repo:toy-*"}})
	equal(t, "text that is no patch", refused.status, http.StatusBadRequest)
	equal(t, "that text, kept", refused.texts("textarea"), markup)
	equal(t, "its filter, kept", refused.all(".grow input")[0].attribute("value"), "repo:toy-*")
	equal(t, "its errors", len(refused.all(".bad")), 1)
	equal(t, "elements from it", len(refused.all("img")), 0)
}

func TestUploadedPatchesAreASeries(t *testing.T) {
	s := serve(t, maintainedForks(), setup{})
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, text := range map[string]string{
		"2<img>.diff": "--- a/README\n+++ b/README\n@@ -1 +1 @@\n-A toy.\n+A better toy.\n", "1.diff": areaFix,
	} {
		file, err := form.CreateFormFile("file", name)
		check(t, err)
		_, err = io.WriteString(file, text)
		check(t, err)
	}
	check(t, form.Close())
	table := s.read(s.client.Post(s.url+"/patch", form.FormDataContentType(), &body))
	equal(t, "the patches", table.texts("section h2"), "1.diff|2<img>.diff")
	equal(t, "the counts", table.texts(".presence .number"), "0 of 2|2 of 2|1 of 2")
}

func TestForkPageJoinsBaseChangesAndMove(t *testing.T) {
	s := serve(t, maintainedForks(), setup{})
	fork := s.follow(s.follow(s.get("/"), "a", "Forks"), ".dendrogram a", "vendor")
	equal(t, "the nearest", fork.texts("#nearest a.nav-link"), "toy-1|toy-2")
	equal(t, "the move", fork.texts("#move h2"), "Moving to toy-2")

	changes := s.follow(fork, "#changes a.load", "")
	equal(t, "the directories", changes.texts(".directories a"), "lib/|own/")
	equal(t, "the symbols", changes.texts(".symbol-changes li"), "modifiedarea|modifiedlimit|addedown")
	equal(t, "a directory's diff", s.follow(changes, ".directories a", "own/").texts(".change h2 a"), "own/Own.cpp")

	rebase := s.follow(fork, "#merges a", "")
	equal(t, "the totals", rebase.texts("#verdict .tag"), "1 conflict|1 upstream|1 clean")
	equal(t, "the conflict", s.follow(rebase, ".merge-conflict a", "").texts(".selected code"), "return 400;")

	port := s.follow(rebase, ".segments a", "What breaks")
	equal(t, "the change", port.texts(".port-change h2"), "breaks Shape::depth removed")
	equal(t, "its declaration", s.follow(port, ".declared a", "").texts(".selected code"), "int depth();")
	equal(t, "its use", s.follow(port, ".uses a", "").url.Path, "/code/vendor/own/Own.cpp")
}

func TestErrorKeepsTheForm(t *testing.T) {
	s := serve(t, maintainedForks(), setup{})
	for _, page := range []string{"/port", "/rebase"} {
		refused := s.get(page + "?repo=vendor&onto=toy-2&filter=lang:nope")
		equal(t, page, refused.status, http.StatusBadRequest)
		equal(t, "its filter", refused.all(".grow input")[0].attribute("value"), "lang:nope")
		equal(t, "its errors", len(refused.all(".bad")), 1)
	}
	for _, address := range []string{"/fork?repo=nope", "/record?name=A&repo=nope", "/diagnostic?text=a&repo=nope"} {
		refused := s.get(address)
		equal(t, address, refused.status, http.StatusNotFound)
		equal(t, "its forms", len(refused.all("form.fields")), 1)
	}
	equal(t, "a part that the page lacks", s.get("/port?repo=vendor&onto=toy-2&part=form").status, http.StatusNotFound)
}

// Rebase reports progress until the caller goes away.
func (fakeService) Rebase(ctx context.Context, _ *api.RebaseRequest) (*api.Rebase, error) {
	api.ReportProgress(ctx, "merging <files>", 1, 2)
	<-ctx.Done()
	return nil, ctx.Err()
}

func (fakeService) Repos(context.Context, *api.ReposRequest) (*api.Repos, error) {
	return &api.Repos{}, nil
}

func TestLongWorkSendsItsFormAndProgressFirst(t *testing.T) {
	s := serveFake(t)
	response, err := s.client.Get(s.url + "/rebase?repo=a&onto=b")
	check(t, err)
	defer response.Body.Close()
	var sent bytes.Buffer
	for !strings.Contains(sent.String(), "merging &lt;files&gt;: 1 of 2") {
		_, err := io.CopyN(&sent, response.Body, 1)
		check(t, err)
	}
	if !strings.Contains(sent.String(), `action="/rebase"`) {
		t.Errorf("the form did not come first: %s", &sent)
	}
}
