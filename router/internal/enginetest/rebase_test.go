package enginetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
)

// function returns a function of eight lines whose text no other has. Each replacement is an old and a new string.
func function(name string, replacements ...string) string {
	text := strings.ReplaceAll(`int NAME(int count) {
  int first = computeTheFirstPartOf_NAME(count);
  int second = computeTheSecondPartOf_NAME(first);
  report_NAME(first, second);
  if (second > limitOf_NAME)
    second = limitOf_NAME;
  return first + second;
}
`, "NAME", name)
	return strings.NewReplacer(replacements...).Replace(text)
}

func rebaseRepos() repos {
	ours := []string{"(count);", "(count + 1);"}
	theirs := []string{"first + second", "first - second"}
	return repos{
		"base": {
			"clean.c": function("a"), "conflict.c": function("b") + function("c"), "upstream.c": function("d"),
			"gone.c": function("e"), "old/moved.c": function("f"), "before.c": function("g"), "logo": "\x001",
			"dropped.c": function("h"), "dropped-too.c": function("i"), "dropped-changed.c": function("j"),
			"ours/x.c": function("k"), "gone/Makefile": "gone:\n", "copy.c": function("e"), "kept": "", "kept-too": "",
		},
		"fork": {
			"clean.c": function("a", ours...), "conflict.c": function("b") + function("c", ours...),
			"upstream.c": function("d", ours...), "gone.c": function("e", ours...), "old/moved.c": function("f", ours...),
			"before.c": function("g", ours...), "logo": "\x002", "mine/x.c": function("k", ours...),
			"new.c": "1\n", "new-too.c": "1\n", "new-other.c": "1\n", "gone/Makefile": "gone: more\n",
			"copy.c": function("e"), "kept": "", "kept-too": "",
		},
		"next": {
			"clean.c": function("a", theirs...), "conflict.c": function("b") + function("c", "(first);", "(0);"),
			"upstream.c": function("d", slices.Concat(ours, theirs)...), "new/moved.c": function("f", theirs...),
			"after.c": function("g", theirs...), "logo": "\x003", "dropped.c": function("h"),
			"dropped-changed.c": function("j", theirs...), "ours/x.c": function("k", theirs...),
			"new-too.c": "1\n", "new-other.c": "2\n", "unrelated/Makefile": "unrelated:\n", "copy.c": function("e"),
		},
	}
}

func TestRebase(t *testing.T) {
	want := []string{
		"before.c clean after.c []",
		"clean.c clean clean.c []",
		"conflict.c conflict conflict.c [{10 10 c}]",
		"dropped-changed.c conflict dropped-changed.c []",
		"dropped-too.c upstream  []",
		"dropped.c clean dropped.c []",
		"gone.c gone  []",
		"gone/Makefile gone  []",
		"logo conflict logo []",
		"mine/x.c clean ours/x.c []",
		"new-other.c conflict new-other.c [{1 1 }]",
		"new-too.c upstream new-too.c []",
		"new.c clean  []",
		"old/moved.c clean new/moved.c []",
		"ours/x.c clean ours/x.c []",
		"upstream.c upstream upstream.c []",
	}
	for limit, l := range []layout{{slices: 1}, {slices: 8, nodes: 3}} {
		r := newRig(t, l).put(rebaseRepos()).serve()
		var got []string
		for request := (api.RebaseRequest{Repo: "fork", Base: "base", Onto: "next", Limit: 3 * limit}); ; {
			page, err := r.Rebase(r.context(), &request)
			check(t, err)
			for _, file := range page.Files {
				got = append(got, fmt.Sprint(file.Path, " ", file.Status, " ", file.OntoPath, " ", file.Conflicts))
			}
			if request.Cursor = page.Next; page.Next == "" {
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got\n%s\nwant\n%s", l, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

func TestRebaseOfARenameThatOntoHasToo(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(repos{
		"base": {"before.c": function("a")},
		"fork": {"after.c": function("a", "(count);", "(0);")},
		"next": {"after.c": function("a", "(count);", "(0);")},
	}).serve()
	got, err := r.Rebase(r.context(), &api.RebaseRequest{Repo: "fork", Base: "base", Onto: "next"})
	if err != nil || len(got.Files) != 2 || got.Files[0].Status != api.Upstream || got.Files[1].Status != api.Upstream {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRebaseFiltersAndErrors(t *testing.T) {
	r := newRig(t, layout{slices: 2}).put(rebaseRepos()).serve()
	got, err := r.Rebase(r.context(), &api.RebaseRequest{Repo: "fork", Onto: "next", Filter: "path:moved"})
	if err != nil || got.Base != "base" || len(got.Files) != 1 || got.Files[0].OntoPath != "new/moved.c" {
		t.Errorf("got %+v, %v", got, err)
	}

	ctx, cancel := context.WithCancel(r.context())
	ctx = api.WithProgress(ctx, func(api.Progress) { cancel() })
	_, err = r.Rebase(ctx, &api.RebaseRequest{Repo: "fork", Onto: "next"})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("after the caller went away, got %v", err)
	}

	r.hidden = "next"
	for request, want := range map[api.RebaseRequest]api.Problem{
		{Repo: "fork", Onto: "next"}:                      api.NotFound,
		{Repo: "fork", Base: "next", Onto: "base"}:        api.NotFound,
		{Repo: "fork"}:                                    api.BadRequest,
		{Repo: "fork", Onto: "base", Filter: "repo:fork"}: api.BadQuery,
	} {
		_, err := r.Rebase(r.context(), &request)
		expectProblem(t, err, want)
	}
}
