package web_test

import (
	"net/http"
	"net/url"
	"testing"
)

func TestCompare(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	symbol := s.get("/compare?symbol=ToyTarget::cost")
	equal(t, "forks by variant", symbol.texts("article .fork-group"), "toy-89|toy-10")
	equal(t, "what differs", symbol.texts(".patch mark"), "2|3")
	equal(t, "an added line's link", s.follow(symbol, ".added a", "").address(), "/code/toy-10/lib/Toy.cpp?line=6#L6")
	equal(t, "forks without a file", s.get("/compare?path=lib/New.cpp").texts(".list .muted"), "Absent|toy-8, toy-9")

	forks := s.get("/diff?base=toy-9&repo=toy-10")
	equal(t, "files", forks.texts(".change h2"), "lib/New.cpp added|lib/Toy.cpp")
	equal(t, "diffstats", forks.texts(".change .diffstat"), "+1 −0|+3 −1")
	equal(t, "swapped", s.follow(forks, "a", "Swap").texts(".change h2"), "lib/New.cpp deleted|lib/Toy.cpp")
}

func TestCompareKeepsToItsFilter(t *testing.T) {
	s := serve(t, toyForks(), setup{})
	for _, subject := range []string{"symbol=ToyTarget::cost", "path=lib/Toy.cpp"} {
		p := s.get("/compare?" + subject + "&filter=-repo:toy-8")
		equal(t, subject, p.texts("article .fork-group"), "toy-10|toy-9")
		equal(t, "the form", p.all(".fields label input")[1].attribute("value"), "-repo:toy-8")
		same := s.get("/compare?" + subject + "&filter=-repo:toy-10")
		equal(t, "one variant", same.texts(".note"), "It is the same in every fork that the filter selects.")
		equal(t, "a misspelt filter", s.get("/compare?"+subject+"&filter=repo:tyo").status, http.StatusBadRequest)
	}
	other := s.follow(s.get("/compare?symbol=cost&filter=repo:toy-9"), ".note a", "")
	equal(t, "another meaning of the name", other.texts("article .fork-group"), "toy-9")
}

func TestCompareTakesARuntimesNamesakeLast(t *testing.T) {
	const class = " { struct Cell { int kind() { return 0; } }; }\n"
	s := serve(t, repos{"r": {"a.h": "namespace __check" + class, "b.h": "namespace toy" + class}}, setup{})
	equal(t, "the name", s.get("/compare?symbol=Cell::kind").texts(".subject"), "toy::Cell::kind 1 variant")
}

func TestAPatchThatWasNotComparedSaysSo(t *testing.T) {
	s := serve(t, repos{"r": {"a.c": "int after;\n"}}, setup{})
	const diff = "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-int before;\n+int after;\n"
	equal(t, "the verdict", s.post("/patch", url.Values{"diff": {diff}, "filter": {"path:none"}}).texts("#verdict"),
		"Present in 0 of 1 fork, but nothing was compared in 1")
}

func TestVariantsAreNumberedAsInTheirFiles(t *testing.T) {
	const text = "\ntemplate <class T>\nT one() {}\nvoid two(int) {}\n\nvoid two(long) {}\n"
	s := serve(t, repos{"r": {"a.cpp": text}}, setup{})
	equal(t, "a name below the start", s.get("/compare?symbol=one").texts(".patch a"), "2|3")
	overloads := s.get("/compare?symbol=two")
	equal(t, "overloads", overloads.texts(".patch code"), "void two(int) {}|void two(long) {}")
	equal(t, "their line numbers", overloads.texts(".patch a"), "4|6")
}

func TestLongDiffSaysWhatItOmits(t *testing.T) {
	s := serve(t, repos{"a": {"f": "-- x\n"}, "b": {"f": numbered("++ %d", 1000)}}, setup{})
	p := s.get("/diff?base=a&repo=b")
	equal(t, "the diffstat", p.texts(".change .diffstat"), "+1,000 −1")
	equal(t, "the notice", p.texts(".omitted"), "702 more lines. Show more")
	equal(t, "all rows", len(s.follow(p, "a", "Show more").all(".patch .added")), 1000)
}

func TestEveryRowOfAVeryLongDiffCanBeReached(t *testing.T) {
	s := serve(t, repos{"a": {"f": "x\n"}, "b": {"f": numbered("%d", 5100)}}, setup{})
	for _, address := range []string{"/diff?base=a&repo=b", "/compare?path=f"} {
		last := s.follow(s.follow(s.get(address), "a", "Show more"), "a", "Show more")
		added := last.all(".added code")
		equal(t, address, added[0].text()+" "+added[len(added)-1].text(), "4999 5100")
		equal(t, "its way back", len(s.follow(last, "a", "Show earlier").all(".patch .added")), 4998)
	}
}

func TestALocalIsNotOfferedForComparison(t *testing.T) {
	s := serve(t, repos{"r": {"a.c": "int global;\nint f(int own) { return own + global; }\n"}}, setup{})
	equal(t, "a parameter", s.get("/symbol?repo=r&path=a.c&at=2:25").texts(".row .action"), "References|Search as text")
	equal(t, "a global", s.follow(s.get("/symbol?repo=r&path=a.c&at=2:31"), "main a", "Compare").texts(".patch code"),
		"int global;")
}
