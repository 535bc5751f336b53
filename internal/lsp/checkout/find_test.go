package checkout

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/router"
	"github.com/tine-search/tine/shard"
)

type tree = indexertest.Tree

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project has more files than a sample takes. Each starts with the release's name.
func project(release string) tree {
	files := tree{}
	for _, dir := range []string{"llvm/lib/IR", "llvm/lib/MC", "llvm/include", "clang/lib"} {
		for i := range 8 {
			path := fmt.Sprintf("%s/%s%d.cpp", dir, filepath.Base(dir), i)
			files[path] = fmt.Sprintf("// %s\n// %s\nint v%d;\n", release, dir, i)
		}
	}
	files["llvm/tools/main.cpp"] = "int main() { return 1; }\n"
	return files
}

func under(files tree, folder string) tree {
	part := tree{}
	for path, content := range files {
		if below, isBelow := strings.CutPrefix(path, folder); isBelow {
			part[below] = content
		}
	}
	return part
}

func with(files tree, path, content string) tree {
	files = maps.Clone(files)
	files[path] = content
	return files
}

func serve(t *testing.T, repos indexertest.Repos, links map[string]string) *client.Client {
	store := indexertest.New(t)
	change := indexertest.ChangeOf(repos)
	change.Links = links
	store.Run(change)
	node, err := shard.Start(t.Context(), shard.Config{Store: store.Store, Files: store.Files})
	must(t, err)
	t.Cleanup(node.Close)
	front, err := router.Start(t.Context(), router.Config{Store: store.Store, Peers: membership.SingleNode(node)})
	must(t, err)
	t.Cleanup(front.Close)
	return client.InProcess(front)
}

func write(t *testing.T, files tree) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for path, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o600))
	}
	return dir
}

func TestFindByContent(t *testing.T) {
	patched := with(project("19"), "clang/lib/lib7.cpp", "int patched;\n")
	server := serve(t, indexertest.Repos{
		"v18": project("18"), "v19": project("19"), "patched": patched, "part": under(project("17"), "llvm/"),
		"twin-a": project("16"), "twin-b": project("16"),
	}, nil)
	crlf := tree{}
	for path, content := range project("18") {
		crlf[path] = strings.ReplaceAll(content, "\n", "\r\n")
	}
	const file = "llvm/lib/IR/IR0.cpp"
	for _, test := range []struct {
		name             string
		files            tree
		root, file, repo string
		want             Checkout
		ties             []string
	}{
		{name: "a release", files: project("18"), file: file, want: Checkout{Repo: "v18"}},
		{name: "the base of a fork", files: project("19"), file: file, want: Checkout{Repo: "v19"}},
		{name: "a fork", files: patched, file: file, want: Checkout{Repo: "patched"}},
		{name: "no file open", files: patched, want: Checkout{Repo: "patched"}},
		{name: "CRLF", files: crlf, file: file, want: Checkout{Repo: "v18"}},
		{name: "a new file", files: project("18"), file: "llvm/lib/New/New.cpp", want: Checkout{Repo: "v18"}},
		{name: "a subfolder open", files: project("18"), root: "llvm/lib", file: file, want: Checkout{Repo: "v18"}},
		{name: "a subfolder indexed", files: project("17"), file: file, want: Checkout{Repo: "part", Dir: "llvm"}},
		{
			name: "a subfolder checked out", files: under(project("18"), "llvm/"), file: "lib/IR/IR0.cpp",
			want: Checkout{Repo: "v18", Prefix: "llvm/"},
		},
		{name: "twins", files: project("16"), file: file, want: Checkout{Repo: "twin-b"}, ties: []string{"twin-a"}},
		{name: "a choice", files: project("18"), file: file, repo: "part", want: Checkout{Repo: "part", Dir: "llvm"}},
		{
			name: "out of tree", files: tree{"main.cpp": "int x;\n"}, file: "main.cpp", repo: "v18",
			want: Checkout{Repo: "v18"},
		},
	} {
		dir := write(t, test.files)
		query := Query{Root: filepath.Join(dir, test.root), Repo: test.repo}
		if test.file != "" {
			query.File = filepath.Join(dir, test.file)
		}
		got, err := Find(t.Context(), server, query)
		test.want.Dir = filepath.Join(dir, test.want.Dir)
		if err != nil || got.Checkout != test.want || !slices.Equal(got.Ties, test.ties) {
			t.Errorf("%s: got %+v, %v, want %+v", test.name, got, err, test.want)
		}
	}

	dir := write(t, tree{"tools/main.cpp": "int main() {}\n"})
	for repo, want := range map[string]string{"": "neither the git remotes nor", "v20": `no repo "v20" (from --repo)`} {
		_, err := Find(t.Context(), server, Query{Root: dir, Repo: repo})
		if !errors.Is(err, ErrUnknown) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "v18, v19") {
			t.Errorf("with the repo %q: got %v", repo, err)
		}
	}
}

func TestFindByRemote(t *testing.T) {
	link := "https://git.example.com/tools/llvm/-/blob/{revision}/{path}#L{line}"
	server := serve(t, indexertest.Repos{
		"vendor@main": project("19"), "vendor@release/18": project("18"), "upstream": project("17"),
	}, map[string]string{"vendor@main": link, "vendor@release/18": link})
	dir := write(t, project("17"))
	git := func(arguments ...string) {
		t.Helper()
		must(t, exec.Command("git", append([]string{"-C", dir}, arguments...)...).Run())
	}
	expect := func(repo, evidence string) {
		t.Helper()
		got, err := Find(t.Context(), server, Query{Root: dir, File: filepath.Join(dir, "clang/lib/lib0.cpp")})
		if err != nil || got.Checkout != (Checkout{Repo: repo, Dir: dir}) || got.Evidence != evidence {
			t.Errorf("got %+v, %v, want %s by %s", got, err, repo, evidence)
		}
	}
	git("init", "--quiet", "--initial-branch", "topic")
	git("remote", "add", "origin", "https://git.example.com/me/llvm.git")
	expect("upstream", "content")
	git("remote", "add", "team", "git@git.example.com:tools/llvm.git")
	must(t, os.WriteFile(filepath.Join(dir, "clang/lib/lib0.cpp"), []byte(project("19")["clang/lib/lib0.cpp"]), 0o600))
	expect("vendor@main", "git remote")
	git("config", "branch.topic.remote", "team")
	git("config", "branch.topic.merge", "refs/heads/release/18")
	expect("vendor@release/18", "git remote and branch")
	git("config", "tine.repo", "upstream")
	expect("upstream", "git config tine.repo")
}

func TestSpellingsOfARemote(t *testing.T) {
	linked := api.Repo{Name: "x@main", Link: "https://example.com/Org/LLVM/blob/{revision}/{path}#L{line}"}
	for _, location := range []string{
		"https://example.com/org/llvm", "https://user:secret@example.com:8443/org/llvm.git/", "git://example.com/org/llvm",
		"ssh://git@ssh.example.com:2222/org/llvm.git", "git@example.com:org/llvm.git", "alias:/org/llvm",
	} {
		for repo, want := range map[*api.Repo]bool{
			&linked: true, {Name: "llvm"}: true, {Name: "org/llvm@main"}: true,
			{Name: "other/llvm"}: false, {Name: "vm"}: false,
			{Name: "llvm", Link: "https://example.com/org/llvm-fork/blob/{path}"}: false,
		} {
			if got := parseRemote(location).isOf(repo); got != want {
				t.Errorf("%s is of %+v: %v", location, repo, got)
			}
		}
	}
}

func TestCommitPicksAmongBranches(t *testing.T) {
	repos := []api.Repo{
		{Name: "llvm@main", Revision: "aa"}, {Name: "llvm@v19", Revision: "bb"}, {Name: "copy", Revision: "bb"},
	}
	state := gitState{head: "bb", remotes: map[string][]remotePath{"origin": {"org/llvm"}}}
	if got, _ := state.candidates(repos); !slices.Equal(got, []string{"llvm@v19"}) {
		t.Errorf("got %v", got)
	}
}

func TestPathsStayInTheCheckout(t *testing.T) {
	c := Checkout{Dir: "/src/mine", Prefix: "llvm/"}
	for path, want := range map[string]bool{"llvm/a.h": true, "clang/a.h": false, "llvm/../../a.h": false} {
		if _, got := c.LocalPath(path); got != want {
			t.Errorf("%s has a place: %v", path, got)
		}
	}
}
