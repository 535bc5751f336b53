package router

import (
	"fmt"
	"net/http"
	"reflect"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

func TestPagingWhileTheIndexChanges(t *testing.T) {
	version := func(n int) map[string]string {
		files := map[string]string{}
		for i := n; i < 40; i += n + 1 {
			files[fmt.Sprintf("dir/%02d.c", i)] = fmt.Sprintf("int tick = %d;\n", n*i%3)
		}
		return files
	}
	s := newStore(t, repos{"a": version(0), "b": version(1)})
	routers := []*Router{s.router(t, ""), s.router(t, "")}
	const target = api.Prefix + "/search?q=tick"
	want := decode[api.Page](t, call(routers[0], "", target+"&limit=1000", "")).Files

	var got []api.File
	cursor := ""
	for turn := 0; turn == 0 || cursor != ""; turn++ {
		page := decode[api.Page](t, call(routers[turn%len(routers)], "", target+"&limit=7&cursor="+cursor, ""))
		got = append(got, page.Files...)
		cursor = page.Next
		var newest uint64
		switch turn {
		case 0:
			newest = s.commit(t, repos{"a": version(2)})
		case 2:
			newest = s.commit(t, repos{"c": version(3)}, "b")
			routers = append(routers, s.router(t, "")) // One that never served the cursor's generation.
		}
		for _, router := range routers {
			now := decode[api.Page](t, call(router, "", fmt.Sprint(target, "&min_generation=", newest), ""))
			if now.Generation == page.Generation {
				t.Fatal("the index has not changed")
			}
		}
	}
	if len(want) < 40 || !reflect.DeepEqual(got, want) {
		t.Errorf("the pages hold %d entries, and the first generation %d:\n%v\n%v", len(got), len(want), got, want)
	}
}

func TestETagLastsAsLongAsItsGeneration(t *testing.T) {
	s := newStore(t, repos{"a": {"f.c": "int one;\n"}})
	router := s.router(t, "")
	revalidate := func(target string) (unchanged func() bool) {
		tag := call(router, "", target, "").Header().Get("ETag")
		return func() bool {
			return call(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				r.Header.Set("If-None-Match", tag)
				router.ServeHTTP(w, r)
			}), "", target, "").Code == http.StatusNotModified
		}
	}
	newest := revalidate(api.Prefix + "/file?repo=a&path=f.c")
	pinned := revalidate(api.Prefix + "/count?q=one&generation=1")
	if !newest() || !pinned() {
		t.Error("an answer changed within its generation")
	}
	generation := s.commit(t, repos{"a": {"f.c": "int two;\n"}})
	call(router, "", fmt.Sprint(api.Prefix, "/repos?min_generation=", generation), "")
	if newest() || !pinned() {
		t.Error("only the answer of the newest generation should have changed")
	}
}
