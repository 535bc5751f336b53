// Package syncerrors shows the failures that tine sync has left in the store, in the list of repos, the status
// and the metrics.
package syncerrors

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/syncstatus"
	"github.com/tine-search/tine/router/internal/paging"
)

// readTimeout is short, because a router must keep serving while its store is unreachable.
const readTimeout = time.Second

// A Service adds sync errors to the Repos and the Status of the service that it wraps.
// It is also a prometheus.Collector.
type Service struct {
	api.Service
	store   store.Store
	log     *slog.Logger
	failing *prometheus.Desc
}

// New wraps a service that answers from the store.
func New(service api.Service, s store.Store, log *slog.Logger) *Service {
	const help = "1 for each repo or discovered source whose last sync failed, wherever that ran."
	failing := prometheus.NewDesc("tine_repo_sync_failing", help, []string{"repo"}, nil)
	return &Service{Service: service, store: s, log: log, failing: failing}
}

func (s *Service) read(ctx context.Context) syncstatus.Status {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	status, err := syncstatus.ReadAll(ctx, s.store)
	if err != nil {
		s.log.Warn("cannot read the errors of tine sync", "error", err)
	}
	return status
}

// Status tells a caller with a scope only that some of its repos are concerned, since a cause can name any repo.
func (s *Service) Status(ctx context.Context) (*api.Status, error) {
	status, err := s.Service.Status(ctx)
	if err != nil {
		return nil, err
	}
	shown := *status
	scope := api.ScopeOf(ctx)
	for _, problem := range s.read(ctx).Problems {
		described := api.SyncProblem{Kind: api.SyncDiscovery, Source: problem.Source, Detail: problem.Cause}
		if problem.Source == "" {
			described.Kind = api.SyncConfig
		}
		if scope != nil {
			described = api.SyncProblem{Kind: described.Kind}
		}
		if scope == nil || slices.ContainsFunc(problem.Repos, scope) && !slices.Contains(shown.SyncProblems, described) {
			shown.SyncProblems = append(shown.SyncProblems, described)
		}
	}
	return &shown, nil
}

// Repos also lists the repos whose first sync failed, with only a name and the error.
func (s *Service) Repos(ctx context.Context, request *api.ReposRequest) (*api.Repos, error) {
	list, err := paging.NewRepoList(request)
	if err != nil {
		return nil, err
	}
	answer, err := s.Service.Repos(ctx, request)
	if err != nil {
		return nil, err
	}
	failures := s.read(ctx).Failures
	scope := api.ScopeOf(ctx)
	for i := range answer.Repos {
		repo := &answer.Repos[i]
		repo.Error = failures[repo.Name]
		delete(failures, repo.Name)
	}
	indexed := answer.Repos
	for name, cause := range failures {
		isLater := answer.Next != "" && name > indexed[len(indexed)-1].Name
		if !isLater && (scope == nil || scope(name)) {
			answer.Repos = append(answer.Repos, api.Repo{Name: name, Error: cause})
		}
	}
	slices.SortFunc(answer.Repos, func(a, b api.Repo) int { return strings.Compare(a.Name, b.Name) })
	list.CutRepos(answer)
	return answer, nil
}

// Describe is part of prometheus.Collector.
func (s *Service) Describe(to chan<- *prometheus.Desc) { to <- s.failing }

// Collect is part of prometheus.Collector.
func (s *Service) Collect(to chan<- prometheus.Metric) {
	// Names are valid UTF-8, having come through JSON.
	status := s.read(context.Background())
	for _, problem := range status.Problems {
		if problem.Source != "" {
			status.Failures[syncstatus.MetricLabel(problem.Source)] = problem.Cause
		}
	}
	for name := range status.Failures {
		to <- prometheus.MustNewConstMetric(s.failing, prometheus.GaugeValue, 1, name)
	}
}
