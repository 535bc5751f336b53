package history

import (
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/source"
)

func (f *fixture) statuses(commit string, repos ...Repo) map[string]api.CommitStatus {
	f.t.Helper()
	reply, err := f.Commit(f.t.Context(), &CommitRequest{Commit: commit, Repos: repos, MaxDiff: 1 << 20})
	must(f.t, err)
	rows := map[string]api.CommitStatus{}
	for _, row := range reply.Details.Statuses {
		rows[row.Repo] = row
	}
	return rows
}

func TestWhoHasACommit(t *testing.T) {
	f := newFixture(t)
	const other = "Bob <bob@example.invalid>"
	fixed := map[string]string{"a.c": text(map[int]string{5: "fixed", 6: "too"})}
	adapted := map[string]string{"a.c": text(map[int]string{5: "fixed", 6: "otherwise"})}
	unrelated := map[string]string{"b.c": "b\n"}
	undone := map[string]string{"a.c": text(nil)}
	base := f.put("main", "start", "a.c", text(nil))
	fix := f.commit("main", edit{message: "Fix it\n\nllvm-svn: 123456\n", files: fixed})
	at := f.clock
	picked := edit{message: "Fix it", authored: at, files: fixed}
	reverts := func(what string) edit {
		return edit{message: "Back to before\n\nThis reverts commit " + what + ".\n", files: undone}
	}

	// In a message, PREVIOUS stands for the commit before.
	cases := map[string]struct {
		want  string
		edits []edit
	}{
		"trailer": {"present picked", []edit{
			{author: other, message: "Ours\n\n(cherry picked from commit " + fix + ")", files: adapted},
		}},
		"rebased":       {"present picked", []edit{picked}},
		"reworded":      {"present picked", []edit{{message: "[backport] Fix", authored: at, files: adapted}}},
		"applied":       {"present picked", []edit{{author: other, message: "Fix it", files: fixed}}},
		"subversion":    {"present picked", []edit{{author: other, message: "Merging r123456:", files: adapted}}},
		"same-second":   {"", []edit{{message: "Else", authored: at, files: unrelated}}},
		"same-subject":  {"", []edit{{message: "Fix it", files: unrelated}}},
		"mention":       {"", []edit{{message: "Like " + fix, files: unrelated}}},
		"own-revert":    {"reverted picked", []edit{picked, reverts("PREVIOUS")}},
		"picked-revert": {"reverted picked", []edit{picked, reverts(fix[:10])}},
		"by-revision":   {"reverted picked", []edit{picked, {message: "[x] Revert r123456, it broke", files: undone}}},
		"by-subject":    {"reverted picked", []edit{picked, {message: `Revert "Fix it"`, files: undone}}},
		"partly":        {"present picked", []edit{picked, {message: "Revert part of r123456", files: adapted}}},
		"unreverted":    {"present picked", []edit{picked, reverts("PREVIOUS"), reverts("PREVIOUS")}},
		"picked-again":  {"present picked", []edit{picked, reverts(fix), picked}},
		"relanded": {"present picked", []edit{
			picked, reverts(fix), {author: other, message: `Reland "Fix it"`, files: adapted},
		}},
	}
	repos := []Repo{f.keep("main")}
	for name, c := range cases {
		previous := base
		for _, e := range c.edits {
			e.from = previous
			e.message = strings.ReplaceAll(e.message, "PREVIOUS", previous)
			previous = f.commit(name, e)
		}
		repos = append(repos, f.keep(name))
	}
	rows := f.statuses(fix[:9], repos...)
	if row := rows["main"]; row.Evidence != api.ByAncestor || row.Warning != "" {
		t.Errorf("upstream: %+v", row)
	}
	for _, repo := range repos[1:] {
		row := rows[repo.Name]
		want := cases[repo.Name].want
		if got := strings.TrimSpace(row.Status + " " + row.Evidence); got != want {
			t.Errorf("%s: got %q, want %q", repo.Name, got, want)
		}
		if len(cases[repo.Name].edits) == 1 {
			own := f.hashes(LogRequest{Repo: repo, NotIn: &repos[0]})
			if (len(own) == 0) != (want != "") || want != "" && row.Commit != repo.Commit {
				t.Errorf("%s: its own commits are %v, and its row is %+v", repo.Name, own, row)
			}
		}
	}
}

func TestUpstreamsRevertWarnsAndHiddenReposDoNot(t *testing.T) {
	f := newFixture(t)
	base := f.put("main", "start", "a.c", "a\n")
	fix := f.put("main", "Fix", "a.c", "b\n")
	pick := f.commit("fork", edit{from: base, message: "Fix", authored: f.clock, files: map[string]string{"a.c": "b\n"}})
	revert := f.put("main", "Revert \"Fix\"\n\nThis reverts commit "+fix+".\n", "a.c", "a\n")
	upstream := f.keep("main")
	fork := f.keep("fork")
	for _, commit := range []string{fix, pick} {
		rows := f.statuses(commit, fork, upstream)
		if rows["main"].Revert != revert || rows["fork"].Status != api.Present ||
			rows["fork"].Warning != "main later reverted it in "+revert[:12] {
			t.Errorf("%.7s: %+v", commit, rows)
		}
	}
	// The graph and the git directory now have upstream's commits.
	if row := f.statuses(pick, fork)["fork"]; row.Warning != "" {
		t.Errorf("a hidden repo shows in %+v", row)
	}
	for _, commit := range []string{fix, strings.Repeat("0", 40)} {
		_, err := f.Commit(t.Context(), &CommitRequest{Commit: commit, Repos: []Repo{fork}})
		wantProblem(t, err, api.NotFound, "no repo has commit "+commit+" in its history")
	}
}

func TestOnlyUpstreamsStandingRevertWarns(t *testing.T) {
	f := newFixture(t)
	changed := map[string]string{"a.c": "b\n"}
	base := f.put("main", "start", "a.c", "a\n")
	// The fork's clock is slow, so its pick seems to be older than the original.
	pick := f.commit("fork", edit{from: base, message: "Fix", authored: f.clock + 20, files: changed})
	fix := f.commit("main", edit{message: "Fix", files: changed})
	f.put("fork", "Wrong branch\n\nThis reverts commit "+pick+".", "a.c", "a\n")
	behind := f.keepAs("behind", f.put("main", "Undo\n\nThis reverts commit "+fix+".", "a.c", "a\n"))
	f.commit("main", edit{message: `Reland "Fix"`, files: changed})
	rows := f.statuses(fix, behind, f.keep("fork"), f.keep("main"))
	if rows["behind"].Status != api.Reverted || rows["fork"].Status != api.Reverted ||
		rows["main"].Status != api.Present || rows["main"].Warning != "" {
		t.Errorf("got %+v", rows)
	}
}

func TestSquashDoesNotJoinItsPicks(t *testing.T) {
	f := newFixture(t)
	base := f.put("main", "start", "a", "a\n")
	one := f.put("main", "One", "b", "b\n")
	older := f.keepAs("older", one)
	two := f.put("main", "Two", "c", "c\n")
	f.commit("fork", edit{from: base, files: map[string]string{"b": "b\n", "c": "c\n"},
		message: "Both\n\n(cherry picked from commit " + one + ")\n(cherry picked from commit " + two + ")"})
	rows := f.statuses(two, f.keep("fork"), f.keep("main"), older)
	if len(rows) != 2 || rows["fork"].Evidence != api.ByPick {
		t.Errorf("got %+v", rows)
	}
}

func (f *fixture) keepAs(branch, commit string) Repo {
	f.git("branch", branch, commit)
	return f.keep(branch)
}

func TestLongDiffIsCutAtAFile(t *testing.T) {
	f := newFixture(t)
	commit := f.commit("main", edit{message: "add", files: map[string]string{"a": "a\n", "b": text(nil)}})
	reply, err := f.Commit(t.Context(), &CommitRequest{Commit: commit, Repos: []Repo{f.keep("main")}, MaxDiff: 200})
	if err != nil || !reply.Partial || !strings.HasSuffix(reply.Details.Diff, "+a\n") || reply.Details.DiffNote == "" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestDiffHasGitsPathsUnlessARepoIsNamed(t *testing.T) {
	f := newFixture(t)
	older := f.keepAs("older", f.put("main", "start", "a.c", "a\n"))
	fix := f.put("main", "Fix", "a.c", "b\n")
	repos := []Repo{f.keepFrom(f.dir, source.Options{Name: "below", Prefix: "llvm"}), f.keep("main"), older}
	for repo, path := range map[string]string{"": "a.c", "below": "llvm/a.c", "main": "a.c", "older": "a.c"} {
		reply, err := f.Commit(t.Context(), &CommitRequest{Commit: fix, Repos: repos, MaxDiff: 1 << 20, DiffRepo: repo})
		if err != nil || !strings.Contains(reply.Details.Diff, "+++ b/"+path+"\n") {
			t.Errorf("%q: got %+v, %v", repo, reply, err)
		}
	}
}
