package enginetest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tine-search/tine/internal/api"
)

func (r *rig) port(request api.PortRequest) *api.Port {
	r.t.Helper()
	request.At = r.at
	answer, err := r.Port(r.context(), &request)
	check(r.t, err)
	return answer
}

// portMark is an expected change in a comment: "breaks: renamed old to new", or "survives: signature name".
var portMark = regexp.MustCompile(`(?:breaks|survives): [^;\n]+`)

// expectMarks checks that the uses of an answer are just those that are marked in some files.
func expectMarks(t *testing.T, answer *api.Port, files map[string]string) {
	t.Helper()
	wanted := map[string]bool{}
	for path, text := range files {
		for i, line := range strings.Split(text, "\n") {
			for _, mark := range portMark.FindAllString(line, -1) {
				wanted[fmt.Sprintf("%s:%d: %s", path, i+1, mark)] = true
			}
		}
	}
	for _, change := range answer.Changes {
		outcome := map[bool]string{true: "breaks", false: "survives"}[change.Breaks]
		mark := fmt.Sprintf("%s: %s %s", outcome, change.Change, change.Symbol)
		if change.After != nil && change.After.Name != change.Symbol {
			mark += " to " + change.After.Name
		}
		for _, use := range change.Uses {
			got := fmt.Sprintf("%s:%d: %s", use.Path, use.Line, mark)
			if !wanted[got] {
				t.Errorf("unexpected %s (%s)", got, change.Detail)
			}
			delete(wanted, got)
		}
	}
	for _, mark := range slices.Sorted(maps.Keys(wanted)) {
		t.Errorf("missing %s", mark)
	}
}

// portCase reads the repos old, new and own from an archive. The files of own are below "own/".
func portCase(t *testing.T, path string) repos {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	check(t, err)
	all := repos{"old": {}, "new": {}, "own": {}}
	for _, f := range archive.Files {
		repo, name, _ := strings.Cut(f.Name, "/")
		if repo == "own" {
			name = f.Name
		}
		all[repo][name] = string(f.Data)
	}
	return all
}

func TestPortListsTheMarkedChanges(t *testing.T) {
	paths, err := filepath.Glob("testdata/port/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases (error: %v)", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			all := portCase(t, path)
			// Your code is in a repo of its own, in a fork of the base, or in the base itself.
			all["fork"] = maps.Clone(all["old"])
			maps.Copy(all["fork"], all["own"])
			r := newRig(t, layout{slices: 3, nodes: 2}).put(all).serve()
			question := api.PortRequest{Repo: "own", Base: "old", Onto: "new"}
			apart := r.port(question)
			expectMarks(t, apart, all["own"])
			for _, request := range []api.PortRequest{
				{Repo: "fork", Base: "old", Onto: "new"}, {Repo: "fork", Base: "fork", Onto: "new", Filter: "path:own/"},
			} {
				expectMarks(t, r.port(request), all["own"])
			}
			alone := newRig(t, layout{slices: 1}).put(all).serve().port(question)
			if !reflect.DeepEqual(alone.Changes, apart.Changes) {
				t.Errorf("one process gives %+v, and a cluster %+v", alone.Changes, apart.Changes)
			}
			expectMarks(t, r.port(api.PortRequest{Repo: "own", Base: "old", Onto: "old"}), nil)
		})
	}
}

func TestPortGivesBothDeclarationsAndPutsBreaksFirst(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{
		"old": {"kit.h": "void tag(int id,\n  int color = 0);\n", "gone.h": "\n"},
		"new": {"kit.h": "\nvoid tag(int id, int color);\n"},
		"own": {
			"a.cpp":     "#include \"kit.h\"\n#include \"gone.h\"\nvoid f() {\n  tag(1, 2);\n  tag(3, 4);\n  tag(1);\n}\n",
			"b.cpp":     "int b;\n",
			"loose.inc": "tag(1);\n",
		},
	}).serve()
	request := api.PortRequest{Repo: "own", Base: "old", Onto: "new"}
	whole := r.port(request)
	var got []string
	for _, change := range whole.Changes {
		got = append(got, fmt.Sprint(change.Symbol, " ", change.Kind, " ", change.Breaks, " ", len(change.Uses)))
	}
	if want := []string{"gone.h header true 1", "tag function true 1", "tag function false 2"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	tag := whole.Changes[1]
	got = []string{
		fmt.Sprint(tag.Before.Repos, tag.Before.Line, " ", tag.Before.Signature),
		fmt.Sprint(tag.After.Repos, tag.After.Line, " ", tag.After.Signature), tag.Detail, tag.Uses[0].Text, tag.Uses[0].In,
	}
	want := []string{
		"[old] 1 void tag(int id, int color = 0)", "[new] 2 void tag(int id, int color)",
		"too few arguments: expected 2, have 1", "  tag(1);", "f",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if whole.Files != 2 || whole.BrokenFiles != 1 || len(whole.Notes) != 1 ||
		!strings.Contains(whole.Notes[0], "loose.inc") {
		t.Errorf("got %+v, want two files, one of them broken, and a note on the third", whole)
	}

	var paged []api.PortChange
	request.Limit = 2
	for more := true; more; more = request.Cursor != "" {
		page := r.port(request)
		paged = append(paged, page.Changes...)
		request.Cursor = page.Next
	}
	if !reflect.DeepEqual(paged, whole.Changes) {
		t.Errorf("the pages have %+v, want %+v", paged, whole.Changes)
	}
}

func TestPortOfAForkIsOfTheLinesThatItAdds(t *testing.T) {
	const (
		header = "#pragma once\nstruct Kit {\n  void gone();\n  void keep();\n\n  void last();\n};\n"
		source = "#include \"kit.h\"\nvoid upstream(Kit k) {\n  k.gone();\n  k.keep();\n\n  k.last();\n}\n"
	)
	fork := map[string]string{
		"kit.h": strings.Replace(header, "\n\n", "\n\n  void hook() { gone(); } // breaks: removed Kit::gone\n", 1),
		"src/kit.cpp": strings.Replace(source, "\n\n",
			"\n\n  k.hook();\n  k.gone(); // breaks: removed Kit::gone\n  k.last(); // survives: signature Kit::last\n\n", 1),
	}
	r := newRig(t, layout{slices: 2}).put(repos{
		"old":  {"kit.h": header, "src/kit.cpp": source},
		"fork": fork,
		"new": {
			"include/kit.h": "// A longer head.\n" +
				strings.NewReplacer("  void gone();\n", "", "last()", "last(int = 0)").Replace(header),
			"src/kit.cpp": "// Also longer.\n\n" + strings.Replace(source, "  k.gone();\n", "", 1),
		},
	}).serve()
	answer := r.port(api.PortRequest{Repo: "fork", Onto: "new"})
	expectMarks(t, answer, fork)
	if answer.Base != "old" {
		t.Errorf("the base is %q, want the nearest repo", answer.Base)
	}
	if last := answer.Changes[len(answer.Changes)-1].After; last.Path != "include/kit.h" || last.Line != 6 {
		t.Errorf("got %+v, want the place in the repo new", last)
	}
}

func TestPortSaysWhatItCouldNotCheck(t *testing.T) {
	r := newRig(t, layout{slices: 1}).put(repos{
		"old": {"kit.h": "void put(int);\n"},
		"new": {"kit.h": "void put(long);\n"},
		"own": {"a.cpp": "#include \"kit.h\"\nvoid f() {\n  put(1);\n  put(Generated);\n}\n"},
	}).serve()
	changes := r.port(api.PortRequest{Repo: "own", Base: "old", Onto: "new"}).Changes
	if len(changes) != 2 || !changes[0].Uncertain || changes[0].Uses[0].Line != 4 || changes[1].Uncertain {
		t.Errorf("got %+v, want the call with an unknown argument first, and only that uncertain", changes)
	}
	if notes := r.port(api.PortRequest{Repo: "old", Base: "old", Onto: "new"}).Notes; len(notes) != 1 {
		t.Errorf("got the notes %q, want one that says that nothing was checked", notes)
	}
}

func TestPortWhenTheNearestRepoIsOnto(t *testing.T) {
	r := newRig(t, layout{slices: 1}).put(repos{
		"old": {"kit.h": "void put(int);\n", "a.cpp": "#include \"kit.h\"\nvoid f() { put(1); }\n"},
		"new": {"kit.h": "void put();\n"},
	}).serve()
	got := r.port(api.PortRequest{Repo: "old", Onto: "new", Filter: "path:a.cpp"})
	if got.Base != "old" || got.BrokenFiles != 1 {
		t.Errorf("got %+v, want a break against the repo itself", got)
	}
	if got = r.port(api.PortRequest{Repo: "old", Onto: "new"}); got.Base != "new" || len(got.Notes) != 1 {
		t.Errorf("got %+v, want a note that says why nothing changes", got)
	}
}

func TestPortRefusesWhatItCannotAnswer(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(portCase(t, "testdata/port/calls.txtar")).serve()
	valid := api.PortRequest{Repo: "own", Base: "old", Onto: "new"}
	cancelled, cancel := context.WithCancel(r.context())
	_, err := r.Port(api.WithProgress(cancelled, func(api.Progress) { cancel() }), &valid)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after the caller went away", err)
	}
	r.port(valid)
	for request, want := range map[api.PortRequest]api.Problem{
		{Repo: "own", Base: "old"}:                                      api.BadRequest,
		{Repo: "own", Base: "old", Onto: "new", Limit: -1}:              api.BadRequest,
		{Repo: "own", Base: "old", Onto: "new", Cursor: "x"}:            api.BadCursor,
		{Repo: "own", Base: "old", Onto: "new", Filter: "repo:own"}:     api.BadQuery,
		{Repo: "own", Base: "old", Onto: "new", Filter: "path:nowhere"}: api.NotFound,
	} {
		_, err := r.Port(r.context(), &request)
		expectProblem(t, err, want)
	}
	for _, r.hidden = range []string{"own", "old", "new"} {
		_, err := r.Port(r.context(), &valid)
		expectProblem(t, err, api.NotFound)
	}
}
