package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// A zoektSetup is a way to give Zoekt several forks.
type zoektSetup string

const (
	// asBranches of one git repository, Zoekt stores equal files once.
	asBranches zoektSetup = "branches"
	asRepos    zoektSetup = "repos"
)

var zoektSetups = []zoektSetup{asBranches, asRepos}

// zoektIndexes returns the directories of Zoekt's index of the four forks.
func (b *bench) zoektIndexes(ctx context.Context, setup zoektSetup) (indexes []*index, err error) {
	if setup == asBranches {
		x, err := cachedIndex(filepath.Join(b.work, "zoekt", string(setup)), func(x *index) error {
			return b.indexBranches(ctx, x)
		})
		return []*index{x}, err
	}
	for _, tree := range fourForks.trees {
		x, err := cachedIndex(filepath.Join(b.work, "zoekt", tree), func(x *index) error {
			return b.runZoektIndexer(ctx, x, filepath.Join(b.corpus, tree), "zoekt-index", "-ignore_dirs", ".git")
		})
		if err != nil {
			return nil, err
		}
		indexes = append(indexes, x)
	}
	return indexes, nil
}

// indexBranches commits each tree to a branch, which is not timed, and indexes those.
func (b *bench) indexBranches(ctx context.Context, x *index) error {
	repository := x.Dir + ".git"
	defer os.RemoveAll(repository)
	git := func(tree string, args ...string) error {
		// The files are stored as they are, whatever their attributes say.
		settings := []string{"--git-dir", repository, "-c", "core.compression=0", "-c", "gc.auto=0",
			"-c", "user.name=bench", "-c", "user.email=bench@example.com"}
		cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
		if tree != "" {
			cmd.Dir = filepath.Join(b.corpus, tree)
			cmd.Env = append(os.Environ(), "GIT_WORK_TREE=.", "GIT_INDEX_FILE="+filepath.Join(repository, "index-"+tree))
		}
		_, err := harness.Measure(cmd)
		return err
	}
	if err := errors.Join(os.RemoveAll(repository), git("", "init", "--bare")); err != nil {
		return err
	}
	attributes := []byte("* -text -filter -ident -working-tree-encoding\n")
	if err := os.WriteFile(filepath.Join(repository, "info", "attributes"), attributes, 0o644); err != nil {
		return err
	}
	for _, tree := range fourForks.trees {
		for _, args := range [][]string{
			{"symbolic-ref", "HEAD", "refs/heads/" + tree}, {"add", "--force", "."}, {"commit", "--quiet", "-m", tree},
		} {
			if err := git(tree, args...); err != nil {
				return err
			}
		}
	}
	return b.runZoektIndexer(ctx, x, repository,
		"zoekt-git-index", "-submodules=false", "-branches", strings.Join(fourForks.trees, ","))
}

func (b *bench) runZoektIndexer(ctx context.Context, x *index, source, program string, flags ...string) (err error) {
	if err := warm(source); err != nil {
		return err
	}
	noLimit := strconv.Itoa(1 << 30)
	common := []string{"-index", x.Dir, "-require_ctags", "-file_limit", noLimit, "-max_trigram_count", noLimit,
		"-parallelism", strconv.Itoa(runtime.NumCPU())}
	cmd := exec.CommandContext(ctx, program, slices.Concat(common, flags, []string{source})...)
	cmd.Env = append(os.Environ(), "CTAGS_COMMAND="+b.ctags, "ZOEKT_DISABLE_CATFILE_BATCH=false")
	cmd.Stderr = os.Stderr
	// Zoekt waits for its ctags processes, so their time counts as its own.
	x.Usage, err = harness.Measure(cmd)
	return err
}

// zoektDirectory links the shards of a set-up into one directory, as Zoekt's server needs.
func (b *bench) zoektDirectory(ctx context.Context, setup zoektSetup) (string, error) {
	served := filepath.Join(b.work, "zoekt", "served")
	if err := errors.Join(os.RemoveAll(served), os.MkdirAll(served, 0o755)); err != nil {
		return "", err
	}
	indexes, err := b.zoektIndexes(ctx, setup)
	for _, x := range indexes {
		link := func(path string, entry fs.DirEntry) error { return os.Link(path, filepath.Join(served, entry.Name())) }
		err = errors.Join(err, harness.EachFile(link, x.Dir))
	}
	return served, err
}

type zoektServer struct {
	*harness.Process
	setup zoektSetup
}

// serveZoekt returns once every shard in a directory is loaded.
func (b *bench) serveZoekt(ctx context.Context, dir string, setup zoektSetup) (engine, error) {
	addresses, err := harness.FreeAddresses(1)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "zoekt-webserver", "-rpc", "-index", dir, "-listen", addresses[0])
	cmd.Env = append(os.Environ(), "ZOEKT_WATCHDOG_TICK=0") // Its watchdog would search while we time.
	server, err := harness.Start(cmd, addresses[0], filepath.Join(b.tine.Dir, "zoekt.log"))
	if err != nil {
		return nil, err
	}
	if err := server.AwaitReady(ctx); err != nil {
		server.Kill()
		return nil, err
	}
	return zoektServer{server, setup}, nil
}

var repoFilter = regexp.MustCompile(`\brepo:\^(\S+)\$`)

func (z zoektServer) search(ctx context.Context, q *query, e searchMode, w io.Writer) (time.Duration, error) {
	var request struct {
		Q    string
		Opts struct {
			MaxDocDisplayCount, MaxMatchDisplayCount int
			ShardMaxMatchCount, TotalMaxMatchCount   int
			MaxWallTime                              time.Duration
		}
	}
	request.Q = q.Zoekt
	if z.setup == asBranches {
		request.Q = repoFilter.ReplaceAllString(q.Zoekt, "branch:$1")
	}
	request.Opts.MaxWallTime = 5 * time.Minute
	if e == allHits {
		request.Opts.ShardMaxMatchCount = 1 << 30
		request.Opts.TotalMaxMatchCount = 1 << 30
	} else {
		// Zoekt derives from these how early each of its shards may stop.
		request.Opts.MaxDocDisplayCount = api.DefaultLimit
		request.Opts.MaxMatchDisplayCount = api.DefaultLimit * api.DefaultLines
	}
	body, err := json.Marshal(request)
	if err != nil {
		return 0, err
	}
	return harness.Fetch(ctx, http.MethodPost, z.URL+"/api/search", body, w)
}

func (zoektServer) countLines(answer []byte, _ searchMode) (lines int, err error) {
	var reply struct {
		Result struct {
			Crashes int
			Files   []struct {
				Branches    []string
				LineMatches []struct{}
			}
		}
	}
	if err := json.Unmarshal(answer, &reply); err != nil {
		return 0, err
	}
	if reply.Result.Crashes > 0 {
		return 0, fmt.Errorf("%d of Zoekt's shards did not answer", reply.Result.Crashes)
	}
	for _, file := range reply.Result.Files {
		lines += len(file.LineMatches) * max(len(file.Branches), 1)
	}
	return lines, nil
}
