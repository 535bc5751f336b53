package enginetest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestCallsThatOnlyLookTooShortAreStillReferences(t *testing.T) {
	r := serveFiles(t, map[string]string{
		"box.h": `#define BOTH_SIDES 1, 2
struct Box {
  void fit(int w, int h, int d = 0);
  void wipe(void);
  template <class... A> void put(A... a);
  void log(const char *, ...);
};
`,
		"box.cpp": `#include "box.h"
void Box::fit(int w, int h, int d) {}
template <class... A> void pass(Box b, A... a) { b.fit(a...); }
void use(Box b) {
  b.fit(BOTH_SIDES);
  b.fit(1,
        2);
  b.fit((1), /* ) */ ')');
  auto member = &Box::fit;
  b.wipe(); b.put(); b.log("");
}
`,
	})
	var got []string
	for _, use := range r.usesOf(api.ReferencesRequest{Subject: api.Subject{Symbol: "Box::fit"}}) {
		got = append(got, strings.Fields(use)[1])
	}
	want := "box.cpp:2 box.cpp:3 box.cpp:5 box.cpp:6 box.cpp:8 box.cpp:9 box.h:3"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
	for name, line := range map[string]int{"wipe": 4, "put": 5, "log": 6} {
		r.expectUses("Box::"+name, fmt.Sprintf("r box.h:%d declaration", line), "r box.cpp:10 reference")
	}
}

func TestFilesThatCannotReferAreNotFetched(t *testing.T) {
	const others = 40
	body := filler("unused", 400)
	files := map[string]string{"box.h": "struct Box { void fit(int w, int h); };\nvoid open(int);\n"}
	for i := range others {
		files[fmt.Sprint("f", i, ".cpp")] = fmt.Sprintf(
			"#include \"box.h\"\ntemplate <class T> void f%d(T t) { t.fit(1); t.open(1); }\n%s", i, body)
	}
	r := newRig(t, layout{slices: 1, chunkSize: 256}).put(repos{"r": files}).serve()
	for _, symbol := range []string{"Box::fit", "::open"} {
		page, err := r.References(r.context(), &api.ReferencesRequest{Subject: api.Subject{Symbol: symbol}})
		check(t, err)
		if len(page.Files) != 1 || page.Stats.BytesRead > int64(others*len(body)/4) {
			t.Errorf("%s is in %d files, after reading %d bytes", symbol, len(page.Files), page.Stats.BytesRead)
		}
	}
}
