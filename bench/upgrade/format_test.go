//go:build integration

package upgrade

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// copyStore returns a copy of the store that the release wrote.
func (u *upgrade) copyStore(t *testing.T) string {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(u.store)))
	return dir
}

func latest(t *testing.T, dir string) *catalog.Generation {
	t.Helper()
	s, err := store.Open(dir)
	check(t, err)
	generation, err := catalog.Latest(t.Context(), s)
	check(t, err)
	return generation
}

// expectRefusal runs commands, which must each name the format that they cannot use.
func expectRefusal(t *testing.T, tine *harness.Tine, dir string, format int, commands ...[]string) {
	t.Helper()
	for _, args := range commands {
		output, err := tine.Command(t.Context(), append(args, "--store", dir)...).CombinedOutput()
		if err == nil || !strings.Contains(string(output), fmt.Sprint("catalog format ", format)) {
			t.Errorf("%s %s does not refuse by name: %v\n%s", tine.Path, args[0], err, output)
		}
	}
}

func (u *upgrade) writerCommands() [][]string {
	return [][]string{{"index", u.trees["fork"]}, {"remove", "fork"}, {"compact"}, {"gc"}}
}

// testStoreUpgrade upgrades a store under a new cluster, and under a released server that was forgotten.
func (u *upgrade) testStoreUpgrade(t *testing.T) {
	dir := u.copyStore(t)
	c := &cluster{t: t, store: dir}
	c.addShard(u.checkout)
	c.addShard(u.checkout)
	router := c.addRouter(u.checkout)
	forgotten, err := u.release.Serve(t.Context(), dir)
	check(t, err)
	t.Cleanup(forgotten.Kill)

	run(t, u.checkout, dir, "upgrade")
	upgraded := latest(t, dir)
	run(t, u.checkout, dir, "upgrade")
	if again := latest(t, dir); upgraded.Format != catalog.Format || again.Number != upgraded.Number {
		t.Fatalf("the format is %d, and a second upgrade led from %d to %d", upgraded.Format, upgraded.Number, again.Number)
	}

	check(t, forgotten.Await(t.Context(), func(ctx context.Context) error {
		status, err := harness.Get[api.Status](ctx, forgotten.URL, "status", nil)
		if err == nil && !strings.Contains(status.StoreError, fmt.Sprint("catalog format ", catalog.Format)) {
			err = fmt.Errorf("the released server reports %q", status.StoreError)
		}
		return err
	}))
	comparison{}.expectSameFor(t, textRequests, forgotten.URL, u.releasedReference)
	expectRefusal(t, u.release, dir, catalog.Format, append(u.writerCommands(), []string{"search", "area"})...)

	run(t, u.checkout, dir, "gc", "--retain", "0")
	run(t, u.checkout, dir, "verify", "--all")
	_, err = harness.Get[api.Repos](t.Context(), router, "repos",
		url.Values{"min_generation": {fmt.Sprint(latest(t, dir).Number)}})
	check(t, err)
	same := comparison{anyGeneration: true}
	for _, server := range []string{router, serve(t, u.checkout, dir)} {
		same.expectSame(t, server, u.newReference)
		same.expectSameFor(t, slices.Concat(newRequests, forkRequests), server, u.newReference)
	}
}

func (u *upgrade) testNewStore(t *testing.T) {
	dir := t.TempDir()
	run(t, u.checkout, dir, "index", "--slices", "2", u.trees["fork"])
	expectRefusal(t, u.release, dir, catalog.Format, append(u.writerCommands(), []string{"search", "area"})...)
}

// testNewerFormat gives the newest generation the header of a later version that this one may only read.
func (u *upgrade) testNewerFormat(t *testing.T) {
	dir := u.copyStore(t)
	run(t, u.checkout, dir, "upgrade")
	newest := filepath.Join(dir, catalog.ObjectName(latest(t, dir).Number))
	generation, err := os.ReadFile(newest)
	check(t, err)
	newer := catalog.Format + 1
	header := fmt.Sprintf(`{"format":%d,"min_reader":%d,"min_writer":%d,`, newer, catalog.Format, newer)
	_, rest, _ := strings.Cut(string(generation), `"crc32c"`)
	check(t, os.WriteFile(newest, []byte(header+`"crc32c"`+rest), 0o644))

	expectRefusal(t, u.release, dir, newer, u.writerCommands()...)
	expectRefusal(t, u.checkout, dir, newer, append(u.writerCommands(), []string{"upgrade"})...)
	comparison{anyGeneration: true}.expectSame(t, serve(t, u.checkout, dir), u.newReference)
}
