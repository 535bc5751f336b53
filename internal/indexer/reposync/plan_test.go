package reposync

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/codehost"
	"github.com/tine-search/tine/internal/indexer/discovery/hosttest"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// plan checks the steps of a dry run, and that it leaves the store and the mirror as they are.
func (f *hostFixture) plan(text string, want ...string) {
	f.Helper()
	syncer := f.write(text)
	dir := filepath.Dir(f.options.ConfigFile)
	before := filesBelow(f.T, dir)
	steps, _, err := syncer.Plan(f.Context())
	must(f.T, err)
	var got []string
	for _, step := range steps {
		got = append(got, string(step.Action)+" "+step.Repo)
	}
	if strings.Join(got, ", ") != strings.Join(want, ", ") {
		f.Errorf("got %q, want %q", steps, want)
	}
	if !maps.Equal(before, filesBelow(f.T, dir)) {
		f.Error("the dry run wrote something")
	}
}

func TestADryRunSaysWhatASyncThenDoes(t *testing.T) {
	f := newHostFixture(t, codehost.GitHub, "acme/deleted", "acme/kept", "acme/renamed")
	pushed := sourcetest.Bare(t, "pushed")
	sourcetest.Commit(t, pushed, "main", "", map[string]string{"p": "1"})
	f.host.Put(hosted{Path: "acme/pushed", Dir: pushed}, hosted{Path: "acme/secret", Private: true, Dir: f.dir})
	local := sourcetest.Write(t, t.TempDir(), map[string]string{"l": "1"})
	file := discovering(f.rule("org: acme", "history: true")) +
		"repos: [{name: local, path: " + local + "}, {name: bare, history: true, path: " + f.dir + "}]"

	f.plan(file, "add acme/deleted", "add acme/kept", "add acme/pushed", "add acme/renamed", "leave out acme/secret",
		"add bare", "add local")
	f.syncFile("acme/deleted acme/kept acme/pushed acme/renamed bare local", "", file)

	f.host.Delete("acme/deleted")
	f.host.Rename("acme/renamed", "acme/new")
	sourcetest.Commit(t, pushed, "main", "main", map[string]string{"p": "2"})
	sourcetest.Write(t, local, map[string]string{"m": "2"})
	f.plan(file, "remove acme/deleted", "keep acme/kept", "add acme/new", "update acme/pushed", "remove acme/renamed",
		"leave out acme/secret", "keep bare", "update local")
	f.syncFile("acme/kept acme/new acme/pushed bare local", "", file)

	f.plan(discovering(f.rule("org: acme", "include: kept", "prefix: llvm")), "update acme/kept", "remove acme/new",
		"remove acme/pushed", "leave out acme/secret", "remove bare", "remove local")
	f.host.SetFault(hosttest.Fail("", 500, "down"))
	f.plan(discovering(f.rule("org: acme")), "remove bare", "remove local")
}
