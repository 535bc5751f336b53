package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// A searchMode is how much of the result a search asks for.
type searchMode string

const (
	firstPage searchMode = "first page"
	allHits   searchMode = "every hit"
)

// An engine is a running server that can be timed.
type engine interface {
	// search copies the answer to w, and returns the time until its last byte.
	search(ctx context.Context, q *query, e searchMode, w io.Writer) (time.Duration, error)
	// countLines counts the matching lines of an answer, once for each repo that has them.
	countLines(answer []byte, e searchMode) (int, error)
	Stop()
}

type tineServer struct{ *harness.Process }

func (b *bench) serve(ctx context.Context, store string) (tineServer, error) {
	server, err := b.tine.Serve(ctx, store, b.serveFlags...)
	return tineServer{server}, err
}

// startTine serves some forks from a warm cache.
func (b *bench) startTine(ctx context.Context, f *forkSet) (engine, error) {
	store, err := b.tineStore(ctx, f)
	if err != nil {
		return nil, err
	}
	if err := warm(store.Dir); err != nil {
		return nil, err
	}
	return b.serve(ctx, store.Dir)
}

func (t tineServer) search(ctx context.Context, q *query, e searchMode, w io.Writer) (time.Duration, error) {
	parameters := url.Values{"q": {q.Tine}}
	if e == allHits {
		parameters.Set("stream", "true")
	}
	return harness.Fetch(ctx, http.MethodGet, harness.Route(t.URL, "search", parameters), nil, w)
}

func (tineServer) countLines(answer []byte, e searchMode) (lines int, err error) {
	count := func(file *api.File) { lines += len(file.Lines) * len(file.Repos) }
	if e == allHits {
		err = harness.ReadStream(bytes.NewReader(answer), count)
		return lines, err
	}
	var page api.Page
	err = json.Unmarshal(answer, &page)
	for i := range page.Files {
		count(&page.Files[i])
	}
	return lines, err
}

type zoektServer struct{ *harness.Process }

// startZoekt serves some forks from a warm cache.
func (b *bench) startZoekt(ctx context.Context, f *forkSet) (engine, error) {
	served := filepath.Join(b.work, "zoekt", "served")
	if err := errors.Join(os.RemoveAll(served), os.MkdirAll(served, 0o755)); err != nil {
		return nil, err
	}
	for _, tree := range f.trees {
		shards, err := b.zoektShards(ctx, tree)
		if err != nil {
			return nil, err
		}
		link := func(path string, entry fs.DirEntry) error { return os.Link(path, filepath.Join(served, entry.Name())) }
		if err := harness.EachFile(link, shards.Dir); err != nil {
			return nil, err
		}
	}
	if err := warm(served); err != nil {
		return nil, err
	}
	addresses, err := harness.FreeAddresses(1)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "zoekt-webserver", "-rpc", "-index", served, "-listen", addresses[0])
	cmd.Env = append(os.Environ(), "ZOEKT_WATCHDOG_TICK=0") // Its watchdog would search while we time.
	server, err := harness.Start(cmd, addresses[0], filepath.Join(b.tine.Dir, "zoekt.log"))
	if err != nil {
		return nil, err
	}
	if err := server.AwaitReady(ctx); err != nil {
		server.Kill()
		return nil, err
	}
	return zoektServer{server}, nil
}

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
			Files   []struct{ LineMatches []struct{} }
		}
	}
	if err := json.Unmarshal(answer, &reply); err != nil {
		return 0, err
	}
	if reply.Result.Crashes > 0 {
		return 0, fmt.Errorf("%d of Zoekt's shards did not answer", reply.Result.Crashes)
	}
	for _, file := range reply.Result.Files {
		lines += len(file.LineMatches)
	}
	return lines, nil
}

// ripgrep scans some forks once. It only counts, which saves printing and skips binary files.
func (b *bench) ripgrep(ctx context.Context, f *forkSet, args []string) (timing, error) {
	var counts strings.Builder
	args = slices.Concat(harness.RipgrepFlags, []string{"--count", "--no-filename"}, args, b.paths(f.trees))
	cmd := exec.CommandContext(ctx, "rg", args...)
	cmd.Stdout = &counts
	usage, err := harness.Measure(cmd)
	if err != nil && !harness.FoundNothing(err) {
		return timing{}, err
	}
	t := timing{Median: usage.Wall}
	for count := range strings.FieldsSeq(counts.String()) {
		lines, err := strconv.Atoi(count)
		if err != nil {
			return t, err
		}
		t.Lines += lines
	}
	return t, nil
}
