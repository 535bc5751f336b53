package history

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"runtime"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/history/graph"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lru"
)

const (
	// A request waits for up to queueTimeout, behind at most maxQueue others, for its turn to run git.
	maxQueue     = 256
	queueTimeout = 30 * time.Second
	// preloadInterval is how often Preload looks for new commits.
	preloadInterval = 15 * time.Second
	cacheBytes      = 32 << 20
)

// Config configures a Service. Only the Registry is required.
type Config struct {
	Registry *Registry
	// MaxProcesses bounds the git processes that run at once. It defaults to the number of cores, and at least 4.
	MaxProcesses int
	Registerer   prometheus.Registerer
	Logger       *slog.Logger
}

// A Service is the Backend of the process that has the cache. It is safe for concurrent use.
type Service struct {
	registry  *Registry
	log       *slog.Logger
	metrics   *metrics
	processes *admit.Limiter

	graph *graph.Graph
	// loaded has the tips whose history the graph has read from each repository. Its lock is that of loading.
	loaded     map[repository][]string
	locks      keyedLocks
	changes    *lru.Cache[string, change]
	downstream *lru.Cache[[2]graph.ID, *roaring.Bitmap]
	blames     *blameCache
}

// NewService starts nothing: each request runs the git processes that it needs.
func NewService(config Config) *Service {
	s := &Service{
		registry: config.Registry, log: cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		processes: admit.NewLimiter("history requests", cmp.Or(config.MaxProcesses, max(runtime.GOMAXPROCS(0), 4)),
			maxQueue, queueTimeout),
		graph: graph.New(), loaded: map[repository][]string{},
		changes:    lru.New[string, change](cacheBytes),
		downstream: lru.New[[2]graph.ID, *roaring.Bitmap](cacheBytes),
		blames:     &blameCache{dir: config.Registry.blameDir, maxBytes: maxBlameCacheBytes},
	}
	s.metrics = newMetrics(config.Registerer, s)
	return s
}

// A repository is a git directory as it is now.
type repository struct {
	dir source.GitDir
	// shallow lists the commits whose parents it lacks.
	shallow string
}

// A tip is a repo's indexed commit, and where to read its history.
type tip struct {
	repo, commit string
	origin       source.Origin
	repository
}

// open finds the history of a repo.
func (s *Service) open(repo Repo) (*tip, error) {
	versions := readRecord(s.registry.path(repo.Name)).Versions
	for _, v := range versions {
		if v.Commit != repo.Commit || !graph.IsHash(v.Commit) {
			continue
		}
		if !v.GitDir.Exists() {
			return nil, errLost(repo.Name, repo.Commit)
		}
		return &tip{repo.Name, v.Commit, v.Origin, repository{v.GitDir, v.GitDir.Shallow()}}, nil
	}
	if len(versions) > 0 {
		return nil, api.Errorf(api.NotFound, "repo %s has no history for its commit %s in this generation; %s",
			repo.Name, api.ShortHash(repo.Commit), HowToEnable)
	}
	return nil, NotKept(repo.Name)
}

// A lostError says that git no longer has a repo's indexed commit.
type lostError struct {
	error
	repo string
}

func (e *lostError) Unwrap() error { return e.error }

func errLost(repo, commit string) error {
	err := api.Errorf(api.NotReady, "git no longer has commit %s of repo %s: its mirror or source was deleted or "+
		"rewritten. The next sync, or 'tine index --history', restores its history", api.ShortHash(commit), repo)
	return &lostError{err, repo}
}

// errStop ends git early, without an error.
var errStop = errors.New("stop")

// git runs a command in a tip's repository. consume must not run another.
func (s *Service) git(
	ctx context.Context, t *tip, input string, consume func(io.Reader) error, arguments ...string,
) error {
	if err := s.processes.Acquire(ctx); err != nil {
		return err
	}
	defer s.processes.Release()
	err := t.dir.Read(ctx, input, consume, arguments...)
	switch _, isKnown := errors.AsType[*api.Error](err); {
	case err == nil || errors.Is(err, errStop):
		return nil
	case isKnown || ctx.Err() != nil:
		return err
	case t.dir.Read(ctx, "", readAll(new(string)), "cat-file", "-e", t.commit) != nil:
		return cmp.Or(ctx.Err(), errLost(t.repo, t.commit))
	}
	// Git's message may name the paths of other repos.
	s.log.Error("git failed", "repo", t.repo, "command", arguments[0], "error", err)
	return api.Errorf(api.Internal, "git cannot read the history of repo %s, whose source may be damaged or a "+
		"partial clone; --log-level=error shows git's message", t.repo)
}

func (s *Service) output(ctx context.Context, t *tip, input string, arguments ...string) (out string, err error) {
	err = s.git(ctx, t, input, readAll(&out), arguments...)
	return out, err
}

func readAll(into *string) func(io.Reader) error {
	return func(out io.Reader) error {
		var text strings.Builder
		_, err := io.Copy(&text, out)
		*into = text.String()
		return err
	}
}

// Preload reads each repo's commits into memory as they are recorded, so that no request waits for that.
// It returns when the context ends.
func (s *Service) Preload(ctx context.Context) {
	for ticks := time.Tick(preloadInterval); ctx.Err() == nil; {
		s.preload(ctx)
		select {
		case <-ctx.Done():
		case <-ticks:
		}
	}
}

func (s *Service) preload(ctx context.Context) {
	var readable, unreadable float64
	for _, record := range s.registry.records() {
		if len(record.Versions) == 0 {
			continue
		}
		t, err := s.open(Repo{Name: record.Repo, Commit: record.Versions[0].Commit})
		if err == nil {
			_, err = s.load(ctx, t)
		}
		if err == nil {
			readable++
		} else {
			unreadable++
		}
	}
	s.metrics.repos.WithLabelValues("readable").Set(readable)
	s.metrics.repos.WithLabelValues("unreadable").Set(unreadable)
}
