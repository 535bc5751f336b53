package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// A move is a rebase of trees that are in one directory, and on one server.
type move struct{ server, trees, repo, base, onto string }

func (m *move) ask(ctx context.Context) (*api.Rebase, error) {
	parameters := url.Values{"repo": {m.repo}, "base": {m.base}, "onto": {m.onto}}
	return harness.Get[api.Rebase](ctx, m.server, "rebase", parameters)
}

// rebases moves each of Debian's forks onto each later release, and one of Apple's branches onto upstream's tip.
func (b *bench) rebases(ctx context.Context) error {
	// This comes first, while the server has read none of the files. It finds its own base.
	last := len(b.releases) - 1
	timed := move{server: b.server, repo: "debian-" + b.releases[last-1], onto: "llvm-" + b.releases[last]}
	samples := make([]time.Duration, 5)
	for i := range samples {
		start := time.Now()
		if _, err := timed.ask(ctx); err != nil {
			return err
		}
		samples[i] = time.Since(start)
	}
	b.timeRow(fmt.Sprintf("`rebase` of %s onto %s", timed.repo, timed.onto), samples, 2*time.Second)

	var debian score
	for i, release := range b.releases {
		for _, later := range b.releases[i+1:] {
			m := &move{b.server, b.corpus, "debian-" + release, "llvm-" + release, "llvm-" + later}
			if err := b.scoreMove(ctx, m, &debian); err != nil {
				return err
			}
		}
	}
	b.scoreRow("`rebase` agrees with `git merge-file`: Debian's forks", debian, 99)
	if b.clone == "" {
		return nil
	}
	return b.vendorRebase(ctx)
}

func (b *bench) vendorRebase(ctx context.Context) error {
	const branch = "swift-5.1-branch"
	base, err := output(git(ctx, b.clone, "merge-base", branch, "master"))
	if err != nil {
		return err
	}
	m := &move{repo: branch, base: strings.TrimSpace(string(base)), onto: "master"}
	server, trees, err := b.serveRevisions(ctx, []string{m.repo, m.base, m.onto})
	if err != nil {
		return err
	}
	defer server.Kill()
	m.server = server.URL
	m.trees = trees
	var s score
	err = b.scoreMove(ctx, m, &s)
	b.scoreRow("`rebase` agrees with `git merge-file`: "+branch, s, 99)
	return err
}

func (b *bench) scoreMove(ctx context.Context, m *move, s *score) error {
	answer, err := m.ask(ctx)
	if err != nil {
		return err
	}
	for _, file := range answer.Files {
		want, err := m.mergeFile(ctx, &file)
		if err != nil {
			return err
		}
		if want == "" {
			continue
		}
		if s.add(file.Status == want); file.Status != want {
			b.notef("%s onto %s: %s is %s, and git says %s", m.repo, m.onto, file.Path, file.Status, want)
		}
	}
	return nil
}

// mergeFile returns git's status for a file, or nothing unless the repo and onto both have it.
// Git is given the file at the same path or, failing that, the one that Tine says it has moved to.
func (m *move) mergeFile(ctx context.Context, file *api.RebaseFile) (string, error) {
	ours := existing(filepath.Join(m.trees, m.repo, file.Path))
	theirs := existing(filepath.Join(m.trees, m.onto, file.Path))
	base := existing(filepath.Join(m.trees, m.base, file.Path))
	if theirs == "" && base != "" && file.OntoPath != "" {
		theirs = filepath.Join(m.trees, m.onto, file.OntoPath)
	}
	if ours == "" || theirs == "" {
		return "", nil
	}
	merged, err := output(exec.CommandContext(ctx, "git", "merge-file", "-p", ours, cmp.Or(base, os.DevNull), theirs))
	// It exits with the number of conflicts, up to 127.
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && exit.ExitCode() > 0 && exit.ExitCode() < 128 {
		return api.Conflict, nil
	}
	if err != nil {
		return "", err
	}
	theirText, err := os.ReadFile(theirs)
	if bytes.Equal(merged, theirText) {
		return api.Upstream, err
	}
	return api.Clean, err
}

// existing returns a path if a regular file is there.
func existing(path string) string {
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeType != 0 {
		return ""
	}
	return path
}
