package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
)

func (f *fixture) Port(ctx context.Context, _ *api.PortRequest) (*api.Port, error) {
	return &api.Port{Base: "chosen"}, f.longWork(ctx)
}

// Patch answers with the bytes that it was sent as the name of a patch.
func (f *fixture) Patch(_ context.Context, request *api.PatchRequest) (*api.PatchPresence, error) {
	files, err := request.Files()
	answer := &api.PatchPresence{}
	for _, file := range files {
		answer.Hunks = append(answer.Hunks, api.PatchHunk{FilePath: api.NewFilePath(file.Raw())})
	}
	return answer, err
}

func (f *fixture) client(t *testing.T) *client.Client {
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	c, err := client.New(client.Config{Server: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestProgressComesBeforeTheAnswerOrTheError(t *testing.T) {
	for _, failure := range []error{nil, api.Errorf(api.OverLimit, "too much")} {
		f := newFixture(t)
		seen := make(chan struct{})
		f.longWork = func(ctx context.Context) error {
			api.ReportProgress(ctx, "reading", 1, 2)
			<-seen
			return failure
		}
		see := sync.OnceFunc(func() { close(seen) })
		ctx := api.WithProgress(t.Context(), func(progress api.Progress) {
			if progress.String() == "reading: 1 of 2" {
				see()
			}
		})
		port, err := f.client(t).Port(ctx, &api.PortRequest{Repo: "a", Onto: "b"})
		if failure == nil && (err != nil || port.Base != "chosen") || failure != nil && err.Error() != "too much" {
			t.Errorf("after %v: got %+v, %v", failure, port, err)
		}
	}
}

func TestLongWorkStopsWhenTheCallerGoesAway(t *testing.T) {
	f := newFixture(t)
	stopped := make(chan error, 1)
	f.longWork = func(ctx context.Context) error {
		<-ctx.Done()
		stopped <- ctx.Err()
		return ctx.Err()
	}
	ctx, hangUp := context.WithCancel(t.Context())
	ctx = api.WithProgress(ctx, func(api.Progress) { hangUp() })
	_, err := f.client(t).Port(ctx, &api.PortRequest{Repo: "a", Onto: "b"})
	if cause := <-stopped; !errors.Is(err, context.Canceled) || !errors.Is(cause, context.Canceled) {
		t.Errorf("the client got %v, and the work ended with %v", err, cause)
	}
}

func TestLongWorkHasTheStreamsTimeLimit(t *testing.T) {
	f := newFixture(t)
	f.longWork = func(ctx context.Context) error {
		if deadline, _ := ctx.Deadline(); time.Until(deadline) <= f.config.PageTimeout {
			t.Errorf("the deadline is %v", deadline)
		}
		return nil
	}
	if w := f.do("GET /api/v1/port?repo=a&onto=b"); w.Code != 200 {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}

func TestPatchArrivesByteForByte(t *testing.T) {
	c := newFixture(t).client(t)
	for _, diff := range []string{"short\r\n", "caf\xe9\x00", strings.Repeat("<\xe9>\n", MaxBody)} {
		for _, request := range []*api.PatchRequest{{Diff: diff}, {Series: []api.PatchFile{{Name: "a", Diff: diff}}}} {
			answer, err := c.Patch(t.Context(), request)
			if err != nil || answer.Hunks[0].Raw() != diff {
				t.Errorf("%.20q: got %v", diff, err)
			}
		}
	}
}

func TestPatchIsLimitedAndNotLogged(t *testing.T) {
	f := newFixture(t, "open")
	post := func(request api.PatchRequest) *httptest.ResponseRecorder {
		body, _ := json.Marshal(request)
		return f.do("POST /api/v1/patch "+string(body), "Authorization: Bearer secret-open")
	}
	wantProblem(t, post(api.PatchRequest{}), 400, api.BadRequest, "empty")
	wantProblem(t, post(api.PatchRequest{Commit: "abc1234", Diff: "x"}), 400, api.BadRequest, "only one")
	wantProblem(t, post(api.PatchRequest{Diff: strings.Repeat("x", api.MaxPatch+1)}), 400, api.OverLimit, "16 MiB")
	if w := post(api.PatchRequest{Diff: "embargoed"}); w.Code != 200 || strings.Contains(f.log.String(), "embargoed") {
		t.Errorf("got %d, and the log has %s", w.Code, &f.log)
	}
}
