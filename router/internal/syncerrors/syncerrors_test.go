package syncerrors

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

type twoRepos struct{ api.Service }

func (twoRepos) Repos(context.Context, *api.ReposRequest) (*api.Repos, error) {
	return &api.Repos{Repos: []api.Repo{{Name: "open-a", Files: 1}, {Name: "open-c", Files: 2}}}, nil
}

// The test uses synctest's clock, so that a slow disk cannot exceed readTimeout.
func TestErrorsReachOnlyThoseWhoMaySeeTheRepo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.Open(t.TempDir())
		if err == nil {
			one := syncstatus.Status{Failures: syncstatus.Failures{"open-c": "gone", "secret": "refused"}}
			two := syncstatus.Status{Failures: syncstatus.Failures{"open-b": "never there"}}
			err = errors.Join(
				syncstatus.Write(t.Context(), s, "one", one),
				syncstatus.Write(t.Context(), s, "two", two),
				s.Replace(t.Context(), syncstatus.Folder+"/0.json", strings.NewReader("{"), 1))
		}
		if err != nil {
			t.Fatal(err)
		}
		service := New(twoRepos{}, s, slog.New(slog.DiscardHandler))
		want := []api.Repo{
			{Name: "open-a", Files: 1},
			{Name: "open-b", Error: "never there"},
			{Name: "open-c", Files: 2, Error: "gone"},
		}
		scoped := api.WithScope(t.Context(), func(name string) bool { return strings.HasPrefix(name, "open-") })
		if got, err := service.Repos(scoped, &api.ReposRequest{}); err != nil || !reflect.DeepEqual(got.Repos, want) {
			t.Errorf("scoped: %+v, %v", got, err)
		}
		want = append(want, api.Repo{Name: "secret", Error: "refused"})
		if got, err := service.Repos(t.Context(), &api.ReposRequest{}); err != nil || !reflect.DeepEqual(got.Repos, want) {
			t.Errorf("unscoped: %+v, %v", got, err)
		}
		if series := testutil.CollectAndCount(service, "tine_repo_sync_failing"); series != 3 {
			t.Errorf("%d series", series)
		}
	})
}

func (twoRepos) Status(context.Context) (*api.Status, error) { return &api.Status{}, nil }

func TestOnlyATokenForAllReposLearnsTheCauseOfAProblem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.Open(t.TempDir())
		if err == nil {
			err = syncstatus.Write(t.Context(), s, "one", syncstatus.Status{Problems: []syncstatus.Problem{
				{Cause: "line 3", Repos: []string{"secret"}},
				{Source: "https://h/a", Cause: "down", Repos: []string{"open-a"}},
				{Source: "https://h/c", Cause: "refused", Repos: []string{"open-c"}},
			}})
		}
		if err != nil {
			t.Fatal(err)
		}
		service := New(twoRepos{}, s, slog.New(slog.DiscardHandler))
		scoped := api.WithScope(t.Context(), func(name string) bool { return strings.HasPrefix(name, "open-") })
		want := []api.SyncProblem{{Kind: api.SyncDiscovery}}
		if got, err := service.Status(scoped); err != nil || !slices.Equal(got.SyncProblems, want) {
			t.Errorf("scoped: %+v, %v", got, err)
		}
		want = []api.SyncProblem{
			{Kind: api.SyncConfig, Detail: "line 3"},
			{Kind: api.SyncDiscovery, Source: "https://h/a", Detail: "down"},
			{Kind: api.SyncDiscovery, Source: "https://h/c", Detail: "refused"},
		}
		if got, err := service.Status(t.Context()); err != nil || !slices.Equal(got.SyncProblems, want) {
			t.Errorf("unscoped: %+v, %v", got, err)
		}
		if series := testutil.CollectAndCount(service, "tine_repo_sync_failing"); series != 2 {
			t.Errorf("%d series", series)
		}
	})
}
