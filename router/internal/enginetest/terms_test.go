package enginetest

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// namesakeForks have two methods of one name. In the second fork, the users' variable has the other type.
func namesakeForks(users int) repos {
	forks := repos{}
	for fork, held := range map[string]string{"a": "Pen", "b": "Box"} {
		files := map[string]string{
			"z/Pen.h": "struct Pen { int size(); };\nstruct Box { int size(); };\nusing Held = " + held + ";\n",
		}
		for i := range users {
			body := []string{"pen.size() + held.size()", "box.size()", "held.size()"}[i%3]
			files[fmt.Sprintf("%s/f%03d.cpp", []string{"lib", "test"}[i%2], i)] = fmt.Sprintf(
				"#include \"z/Pen.h\"\nint f%d(Pen pen, Box box, Held held) { return %s; }\n", i, body)
		}
		forks[fork] = files
	}
	return forks
}

func TestASoleQualifiedTermAnswersAsAnyOtherDoes(t *testing.T) {
	r := newRig(t, layout{slices: 3}).put(namesakeForks(20)).serve()
	for _, sort := range []string{"", api.SortPath} {
		// A second term makes the query resolve every file first.
		want := r.stream(api.SearchRequest{Query: "ref:Pen::size NOT absent", Paging: api.Paging{Sort: sort}})
		if len(want) < 14 {
			t.Fatalf("found only %d entries", len(want))
		}
		request := api.SearchRequest{Query: "ref:Pen::size", Paging: api.Paging{Sort: sort}}
		if got := r.stream(request); !reflect.DeepEqual(got, want) {
			t.Errorf("the stream by %q has\n%+v, want\n%+v", sort, got, want)
		}
		for _, request.Limit = range []int{1, 2, 5} {
			var got []api.File
			for _, page := range r.pages(request) {
				for i := range page.Files {
					got = append(got, clone(t, &page.Files[i]))
				}
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("pages of %d by %q have\n%+v, want\n%+v", request.Limit, sort, got, want)
			}
		}
	}
}

func TestAPageOfASoleQualifiedTermReadsFewFiles(t *testing.T) {
	bytesRead := func(query string) int64 {
		return newRig(t, layout{slices: 1}).put(namesakeForks(300)).serve().firstPage(query, 2).Stats.BytesRead
	}
	if sole, all := bytesRead("ref:Pen::size"), bytesRead("ref:Pen::size NOT absent"); sole*4 > all {
		t.Errorf("read %d bytes, against %d for every file", sole, all)
	}
}
