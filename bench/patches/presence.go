package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// debianPatches asks about each patch of each series alone.
func (b *bench) debianPatches(ctx context.Context) error {
	var s score
	for _, release := range b.releases {
		dir := filepath.Join(b.corpus, ".cache", "patches-"+release)
		series, err := os.ReadFile(filepath.Join(dir, "series"))
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(series)) {
			fields := strings.Fields(line)
			if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
				continue
			}
			diff, err := os.ReadFile(filepath.Join(dir, fields[0]))
			if err != nil {
				return err
			}
			rows, _, err := askPatch(ctx, b.server, diff, fmt.Sprintf("repo:debian-%s repo:llvm-%s", release, release))
			if _, isRefused := errors.AsType[*harness.StatusError](err); err != nil && !isRefused {
				return err
			}
			isRight := len(rows) == 2 && rows[0].Status == api.Present && rows[1].Status != api.Present
			if s.add(isRight); !isRight {
				b.notef("%s %s: %v %v", release, fields[0], statuses(rows), err)
			}
		}
	}
	b.scoreRow("Debian's patches: present in debian-N, and not in llvm-N", s, 99)
	return nil
}

func statuses(rows []api.RepoPatch) (all []string) {
	for _, row := range rows {
		all = append(all, row.Repo+" "+row.Status)
	}
	return all
}

// pickedCommits gives the precision and the recall for each file of truth.
func (b *bench) pickedCommits(ctx context.Context) error {
	if b.clone == "" {
		return errors.New("it needs -clone")
	}
	for _, file := range b.picks {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		reader := csv.NewReader(bytes.NewReader(text))
		reader.Comma = '\t'
		reader.FieldsPerRecord = 3
		rows, err := reader.ReadAll()
		if err != nil || len(rows) < 2 {
			return errors.Join(fmt.Errorf("%s has no rows of branch, commit and label", file), err)
		}
		if err := b.scorePicks(ctx, rows[1:]); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) scorePicks(ctx context.Context, rows [][]string) error {
	var branches []string
	for _, row := range rows {
		if !slices.Contains(branches, row[0]) {
			branches = append(branches, row[0])
		}
	}
	server, _, err := b.serveRevisions(ctx, branches)
	if err != nil {
		return err
	}
	defer server.Kill()
	var precision, recall score
	for _, row := range rows {
		branch, commit, label := row[0], row[1], row[2]
		diff, err := output(git(ctx, b.clone, "diff", "-M", commit+"^", commit, "--", "lib", "include"))
		if err != nil {
			return err
		}
		answer, _, err := askPatch(ctx, server.URL, diff, "repo:"+branch)
		if err != nil {
			return fmt.Errorf("%s: %w", commit, err)
		}
		if label == "rewritten" {
			continue
		}
		isPresent := answer[0].Status == api.Present
		isPicked := label == "picked"
		if isPicked {
			recall.add(isPresent)
		}
		if isPresent {
			precision.add(isPicked)
		}
		if isPresent != isPicked {
			b.notef("%s %s is %s, and was found %s", branch, commit, label, answer[0].Status)
		}
	}
	what := "Commits picked into " + strings.Join(branches, ", ")
	b.scoreRow(what+": precision", precision, 99)
	b.scoreRow(what+": recall", recall, 96)
	return nil
}

// serveRevisions serves lib and include of some revisions of the clone, as plain folders in the directory trees.
func (b *bench) serveRevisions(ctx context.Context, revisions []string) (_ *harness.Process, trees string, err error) {
	if trees, err = os.MkdirTemp(b.tine.Dir, "trees"); err != nil {
		return nil, "", err
	}
	store := filepath.Join(trees, ".store")
	args := []string{"index", "--store", store}
	for _, revision := range revisions {
		archive, err := output(git(ctx, b.clone, "archive", "--prefix", revision+"/", revision, "lib", "include"))
		if err != nil {
			return nil, "", err
		}
		unpack := exec.CommandContext(ctx, "tar", "-x", "-C", trees)
		unpack.Stdin = bytes.NewReader(archive)
		if _, err := harness.Measure(unpack); err != nil {
			return nil, "", err
		}
		args = append(args, filepath.Join(trees, revision))
	}
	if _, err := harness.Measure(b.tine.Command(ctx, args...)); err != nil {
		return nil, "", err
	}
	server, err := b.tine.Serve(ctx, store)
	return server, trees, err
}
