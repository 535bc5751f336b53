package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

const (
	timedPatches  = 21
	hunksPerPatch = 10
	// The many forks are of manyFolder, and each edits editedFiles of its files.
	manyFolder  = "llvm/lib/CodeGen"
	editedFiles = 5
)

// sources lists the C++ files under some folders of a tree.
func sources(tree string, folders ...string) (paths []string, _ error) {
	for _, folder := range folders {
		err := fs.WalkDir(os.DirFS(tree), folder, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".cpp") {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// drawPatches returns patches that each have one real hunk in each of ten files: changes from the third newest release
// to the next, so that some repos have them, some lack them, and in some the code is different.
func (b *bench) drawPatches(ctx context.Context, folders ...string) (patches [][]byte, base string, _ error) {
	base = "llvm-" + b.releases[len(b.releases)-3]
	next := "llvm-" + b.releases[len(b.releases)-2]
	paths, err := sources(filepath.Join(b.corpus, base), folders...)
	if err != nil {
		return nil, "", err
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range timedPatches {
		var files [][]byte
		for _, i := range random.Perm(len(paths)) {
			diff, err := output(git(ctx, b.corpus, "diff", "--no-index", "--no-prefix", base+"/"+paths[i], next+"/"+paths[i]))
			if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
				return nil, "", err
			}
			if parts := bytes.Split(bytes.TrimSuffix(diff, []byte("\n")), []byte("\n@@ ")); len(parts) > 1 {
				files = append(files, fmt.Appendf(nil, "%s\n@@ %s\n", parts[0], parts[1+random.IntN(len(parts)-1)]))
			}
			if len(files) == hunksPerPatch {
				break
			}
		}
		if len(files) < hunksPerPatch {
			return nil, "", fmt.Errorf("fewer than %d files of %v change", hunksPerPatch, folders)
		}
		patches = append(patches, slices.Concat(files...))
	}
	return patches, base, nil
}

// timePatches times the first answer for each patch, and checks that the repo that it was made for lacks it.
func timePatches(
	ctx context.Context, server string, patches [][]byte, base string,
) (samples []time.Duration, repos int, _ error) {
	for _, patch := range patches {
		rows, took, err := askPatch(ctx, server, patch, "")
		if err != nil {
			return nil, 0, err
		}
		if !slices.ContainsFunc(rows, func(row api.RepoPatch) bool { return row.Repo == base && row.Applies }) {
			return nil, 0, fmt.Errorf("a patch of %s does not apply to it:\n%s", base, patch)
		}
		samples = append(samples, took)
		repos = len(rows)
	}
	return samples, repos, nil
}

func (b *bench) corpusSpeed(ctx context.Context) error {
	patches, base, err := b.drawPatches(ctx, "llvm/lib", "clang/lib")
	if err != nil {
		return err
	}
	samples, repos, err := timePatches(ctx, b.server, patches, base)
	if err == nil {
		b.timeRow(fmt.Sprintf("A ten-hunk patch against %d forks", repos), samples, 50*time.Millisecond)
	}
	return err
}

func (b *bench) manyForks(ctx context.Context) error {
	patches, base, err := b.drawPatches(ctx, manyFolder)
	if err != nil {
		return err
	}
	stream, err := branchesOf(filepath.Join(b.corpus, base), b.forks)
	if err != nil {
		return err
	}
	repository := filepath.Join(b.tine.Dir, "forks.git")
	config := filepath.Join(b.tine.Dir, "forks.yaml")
	entry := fmt.Appendf(nil, "repos: [{name: fork, path: %q, branches: '*'}]\n", repository)
	if err := os.WriteFile(config, entry, 0o644); err != nil {
		return err
	}
	store := filepath.Join(b.tine.Dir, "forks")
	load := git(ctx, repository, "-c", "core.compression=1", "fast-import", "--quiet")
	load.Stdin = stream
	for _, cmd := range []*exec.Cmd{
		git(ctx, ".", "init", "--quiet", "--bare", repository), load,
		b.tine.Command(ctx, "sync", "--store", store, "--config", config),
	} {
		if _, err := harness.Measure(cmd); err != nil {
			return err
		}
	}
	server, err := b.tine.Serve(ctx, store)
	if err != nil {
		return err
	}
	defer server.Kill()
	samples, repos, err := timePatches(ctx, server.URL, patches, "fork@0")
	if err == nil {
		what := fmt.Sprintf("A ten-hunk patch against %d forks that mostly share the files", repos)
		b.timeRow(what, samples, 250*time.Millisecond)
	}
	return err
}

// branchesOf returns input for git fast-import. Branch 0 has a tree's manyFolder, and each other inserts a line at
// a random place in a few of its files.
func branchesOf(tree string, count int) (*bytes.Buffer, error) {
	paths, err := sources(tree, manyFolder)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(2, 0))
	stream := new(bytes.Buffer)
	for branch := range count {
		fmt.Fprintf(stream, "commit refs/heads/%d\ncommitter bench <bench@example.invalid> 1 +0000\ndata 0\n", branch)
		chosen := random.Perm(len(paths))
		if branch > 0 {
			fmt.Fprintln(stream, "from refs/heads/0")
			chosen = chosen[:editedFiles]
		}
		for _, i := range chosen {
			content, err := os.ReadFile(filepath.Join(tree, paths[i]))
			if err != nil {
				return nil, err
			}
			if branch > 0 {
				at := bytes.LastIndexByte(content[:random.IntN(len(content))], '\n') + 1
				content = slices.Insert(content, at, fmt.Appendf(nil, "  forkChange(%d);\n", branch)...)
			}
			fmt.Fprintf(stream, "M 644 inline %s\ndata %d\n%s\n", paths[i], len(content), content)
		}
	}
	return stream, nil
}
