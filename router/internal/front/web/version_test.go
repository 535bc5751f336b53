package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/store"
)

// awaitStatus asks until an address has a status, which a node that follows the store gives only after a while.
func (s *server) awaitStatus(address string, status int) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); s.get(address).status != status; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("%s never has the status %d", address, status)
		}
	}
}

// commit replaces a repo's files, and waits until they are served as the given generation.
func (s *server) commit(generation int, repo string, contents map[string]string) {
	files, _ := store.InPlace(s.store)
	_, err := ingest.Run(s.t.Context(), s.store, files, ingest.Change{Put: []*source.Tree{source.Memory(repo, contents)}})
	check(s.t, err)
	s.awaitStatus(fmt.Sprint("/api/v1/repos?min_generation=", generation), http.StatusOK)
}

// collect removes all generations but the newest.
func (s *server) collect() {
	_, err := maintenance.GC(s.t.Context(), s.store, 0)
	check(s.t, err)
	s.awaitStatus("/api/v1/repos?generation=1", http.StatusGone)
}

// calls is a long file in which line N+1 calls the function of line N.
func calls() string {
	var text strings.Builder
	text.WriteString("int f1() { return 0; }\n")
	for line := 2; line <= 4000; line++ {
		fmt.Fprintf(&text, "int f%d() { return f%d(); }\n", line, line-1)
	}
	return text.String()
}

// callsAfterCommit has three more lines at the top, and another line in place of 2,001.
func callsAfterCommit() string {
	return "// 1\n// 2\n// 3\n" + strings.Replace(calls(), "int f2001() { return f2000(); }", "long f2001 = 7;", 1)
}

func TestRequestsOfAPageKeepToItsVersion(t *testing.T) {
	t.Parallel()
	s := serve(t, repos{"r": {"a.c": calls(), "b.c": "int b;\n"}, "other": {"a.c": "// 1\n" + calls()}}, setup{})
	versionOf := func(path string) string {
		return "/code/r/" + path + "?version=" + s.get("/code/r/" + path).all("#source")[0].attribute("data-version")
	}
	a, b := versionOf("a.c"), versionOf("b.c")
	raw := strings.Replace(a, "/code/", "/raw/", 1) + "&from=2000&to=2000"
	fork := strings.Replace(a, "/r/", "/other/", 1) + "&like=r&line=2000"
	s.commit(2, "r", map[string]string{"a.c": callsAfterCommit(), "b.c": "int b;\n"})

	equal(t, "lines", s.get(a+"&part=lines&from=2000&to=2000").texts("code"), "int f2000() { return f1999(); }")
	equal(t, "a raw line", s.get(raw).body, "int f2000() { return f1999(); }\n")
	equal(t, "the outline", s.get(a + "&part=outline&name=f2000").all("a")[0].attribute("href"), "?line=2000#L2000")
	equal(t, "a name", s.get(a+"&at=2000:22").address(), "/code/r/a.c?line=2002:5#L2002")
	equal(t, "a name in a changed line", s.get(a+"&at=2001:22").texts("#file-notice .empty"),
		"The file has changed since you opened it, and no longer has what was line 2,001.")
	equal(t, "blame", s.get(a+"&line=2000&blame=1").address(), "/code/r/a.c?blame=1&line=2003#L2003")
	equal(t, "another fork", s.get(fork).address(), "/code/other/a.c?line=2001#L2001")

	s.collect()
	for _, address := range []string{a + "&part=lines&from=9", a + "&part=outline", a + "&part=unreferenced", raw} {
		equal(t, address, s.get(address).status, http.StatusGone)
	}
	for _, address := range []string{a + "&at=2000:22", a + "&line=2000", fork} {
		p := s.get(address)
		equal(t, address, p.texts("#file-notice .empty")+p.texts(".selected"),
			"The file has changed since you opened it, and that version is not available.")
	}
	equal(t, "a file that has not changed", s.get(b+"&part=lines").texts("code"), "int b;")
}
