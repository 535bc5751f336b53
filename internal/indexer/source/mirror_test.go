package source

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

func commitVersions(t *testing.T, repository string, count int) (commits []string) {
	t.Helper()
	parent := ""
	for i := range count {
		parent = sourcetest.Commit(t, repository, "main", parent, map[string]string{"a": fmt.Sprint(i)})
		commits = append(commits, parent)
	}
	return commits
}

func shallowClone(t *testing.T, repository string, depth int) string {
	t.Helper()
	clone := filepath.Join(t.TempDir(), "shallow.git")
	sourcetest.Git(t, repository, "", "clone", "--quiet", "--bare", fmt.Sprint("--depth=", depth),
		"file://"+repository, clone)
	return clone
}

func TestShallowSourcesLeaveTheMirrorWhole(t *testing.T) {
	upstream := sourcetest.Bare(t, "upstream")
	commitVersions(t, upstream, 5)
	options := Options{CacheDir: t.TempDir(), History: true}
	var group sync.WaitGroup
	for depth := 1; depth <= 4; depth++ {
		clone := shallowClone(t, upstream, depth)
		group.Go(func() {
			tree, err := Open(t.Context(), "file://"+clone, options)
			if err != nil {
				t.Errorf("depth %d: %v", depth, err)
				return
			}
			_ = tree.Close()
			if tree.Origin.GitDir.Shallow() == "" {
				t.Errorf("depth %d: not known to be shallow", depth)
			}
		})
	}
	group.Wait()
	tree := open(t, "file://"+upstream, options)
	if count := sourcetest.Git(t, string(tree.Origin.GitDir), "", "rev-list", "--count", tree.Revision); count != "5" {
		t.Errorf("upstream has %s of its 5 commits", count)
	}
	sourcetest.Git(t, string(tree.Origin.GitDir), "", "gc", "--quiet")
}

func TestShallowSourceIsDeepened(t *testing.T) {
	upstream := sourcetest.Bare(t, "upstream")
	commitVersions(t, upstream, 3)
	clone := shallowClone(t, upstream, 1)
	options := Options{CacheDir: t.TempDir(), History: true}
	open(t, "file://"+clone, options)
	sourcetest.Git(t, clone, "", "fetch", "--quiet", "--unshallow", "origin", "main")
	if cut := open(t, "file://"+clone, options).Origin.GitDir.Shallow(); cut != "" {
		t.Errorf("history still ends at %s", cut)
	}
}

func TestMirrorThatAnEarlierReleaseCutIsReplaced(t *testing.T) {
	upstream := sourcetest.Bare(t, "upstream")
	commitVersions(t, upstream, 3)
	cache := t.TempDir()
	must(t, os.Rename(shallowClone(t, upstream, 1), cache+"/mirror.git"))
	tree := open(t, "file://"+upstream, Options{CacheDir: cache})
	if count := sourcetest.Git(t, cache+"/mirror.git", "", "rev-list", "--count", tree.Revision); count != "3" {
		t.Errorf("upstream has %s of its 3 commits", count)
	}
}

func TestPullRequestsAreNotListed(t *testing.T) {
	upstream := sourcetest.Bare(t, "upstream")
	commits := commitVersions(t, upstream, 2)
	sourcetest.Git(t, upstream, "", "update-ref", "refs/pull/1/head", commits[0])
	// This git keeps what the server sends.
	sent := filepath.Join(t.TempDir(), "sent")
	ssh := sourcetest.Write(t, t.TempDir(), map[string]string{
		"ssh": fmt.Sprintf("GIT_PROTOCOL=version=2 git upload-pack %q | tee -a %q\n", upstream, sent),
	})
	t.Setenv("GIT_SSH_COMMAND", "sh "+ssh+"/ssh")
	t.Setenv("GIT_SSH_VARIANT", "ssh")
	cache := t.TempDir()
	for _, revision := range []string{"", "main"} {
		open(t, "ssh://host.invalid/upstream", Options{CacheDir: cache, Revision: revision})
	}
	if text, _ := os.ReadFile(sent); !strings.Contains(string(text), "refs/heads/main") ||
		strings.Contains(string(text), "refs/pull") {
		t.Errorf("the server sent %q", text)
	}
	for _, revision := range []string{"pull/1/head", "refs/pull/1/head"} {
		if tree := open(t, "file://"+upstream, Options{CacheDir: cache, Revision: revision}); tree.Revision != commits[0] {
			t.Errorf("%s is %s", revision, tree.Revision)
		}
	}
}

func TestLeftoversOfAKilledFetchAreRemoved(t *testing.T) {
	upstream := sourcetest.Bare(t, "upstream")
	first := commitVersions(t, upstream, 1)[0]
	options := Options{CacheDir: t.TempDir()}
	open(t, "file://"+upstream, options)
	mirror := options.CacheDir + "/mirror.git"
	ref := sourcetest.Git(t, mirror, "", "for-each-ref", "--format=%(refname)")
	leftovers := map[string]string{"objects/pack/tmp_pack_a1": "PACK", ref + ".lock": "", "packed-refs.lock": ""}

	// While another writer runs, the files may be its own.
	other, err := GitDir(mirror).lock()
	must(t, err)
	sourcetest.Write(t, mirror, leftovers)
	must(t, RepackMirror(t.Context(), options.CacheDir))
	if _, err := os.Stat(mirror + "/objects/pack/tmp_pack_a1"); err != nil {
		t.Errorf("a running writer lost its pack: %v", err)
	}
	must(t, other.Close())

	sourcetest.Commit(t, upstream, "main", first, map[string]string{"a": "new"})
	expect(t, open(t, "file://"+upstream, options), map[string]string{"a": "new"})
	for name := range leftovers {
		if _, err := os.Stat(filepath.Join(mirror, name)); err == nil {
			t.Errorf("%s is still there", name)
		}
	}
}

func TestKillInTheMiddleOfAFetch(t *testing.T) {
	upstream := sourcetest.Bare(t, "upstream")
	files := map[string]string{}
	for i := range 120 { // Git keeps a transfer of over 100 objects as a pack.
		var noise strings.Builder
		for range 100 {
			noise.WriteString(rand.Text())
		}
		files[fmt.Sprint(i)] = noise.String()
	}
	sourcetest.Commit(t, upstream, "main", "", files)
	options := Options{CacheDir: t.TempDir()}
	packs := options.CacheDir + "/mirror.git/objects/pack"
	// This stand-in for ssh sends part of the pack, and then kills the process group of the git that started it.
	ssh := sourcetest.Write(t, t.TempDir(), map[string]string{"ssh": fmt.Sprintf(
		"git upload-pack %q | { dd bs=1 count=100000; until ls %q | grep -q tmp_pack; do sleep 0.02; done; kill -9 0; }\n",
		upstream, packs)})
	t.Setenv("GIT_SSH_COMMAND", "sh "+ssh+"/ssh")
	t.Setenv("GIT_SSH_VARIANT", "ssh")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_, err := Open(t.Context(), "ssh://host.invalid/upstream", options)
	if left, _ := filepath.Glob(packs + "/tmp_*"); err == nil || len(left) == 0 {
		t.Fatalf("the kill left %q, and the error is %v", left, err)
	}
	// The lock is free once the last of the killed processes is gone.
	lock, err := os.Open(options.CacheDir + "/mirror.git/writers")
	must(t, err)
	must(t, errors.Join(unix.Flock(int(lock.Fd()), unix.LOCK_EX), lock.Close()))

	expect(t, open(t, "file://"+upstream, options), files)
	if left, _ := filepath.Glob(packs + "/tmp_*"); len(left) > 0 {
		t.Errorf("%q is still there", left)
	}
}

func TestMirrorIgnoresTheDefaultHash(t *testing.T) {
	upstream := sourcetest.Bare(t, "upstream")
	commitVersions(t, upstream, 1)
	t.Setenv("GIT_DEFAULT_HASH", "sha256")
	expect(t, open(t, "file://"+upstream, Options{CacheDir: t.TempDir()}), map[string]string{"a": "0"})
}

func TestOldGitIsRefused(t *testing.T) {
	for version, isOld := range map[string]bool{
		"git version 2.28.1\n": true, "git version 1.8.3.1\n": true, "git version 2.29.0\n": false,
		"git version 2.39.3 (Apple Git-146)\n": false, "git version 3.0.0\n": false,
	} {
		if err := checkVersion(version); (err != nil) != isOld {
			t.Errorf("%q: %v", version, err)
		}
	}
}

func TestDubiousOwnershipSaysWhatToDo(t *testing.T) {
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{"a": "a"})
	sourcetest.Git(t, dir, "", "init", "--quiet")
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, revision := range []string{"", "HEAD"} {
		_, err := Open(t.Context(), dir, Options{Revision: revision})
		if err == nil || !strings.Contains(err.Error(), "run Tine as its owner") {
			t.Errorf("at %q: %v", revision, err)
		}
	}
}
