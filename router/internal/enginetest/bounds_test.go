package enginetest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/engine"
	"github.com/tine-search/tine/router/internal/fanout"
)

// buggy panics on reads, and on all but the first round of a search, which it says has more.
type buggy struct{ fanout.Cluster }

func (b buggy) Gather(ctx context.Context, request *wire.Request) ([]*wire.Reply, []int, error) {
	if request.Read != nil || request.Search != nil && request.Search.After != nil {
		panic("a bug")
	}
	replies, missing, err := b.Cluster.Gather(ctx, request)
	if request.Search != nil && err == nil && request.Search.Query.Text == "tick" {
		replies[0].Search.Next = &wire.Position{}
	}
	return replies, missing, err
}

func TestPanicOnAnotherGoroutineIsTheRequestsError(t *testing.T) {
	e := engine.New(buggy{serveFiles(t, map[string]string{"a.c": "int tick;\n"}).fleet})
	_, streamed := e.StreamSearch(t.Context(), &api.SearchRequest{Query: "tick"}, func(*api.File) error { return nil })
	_, compared := e.Compare(t.Context(), &api.CompareRequest{Path: "a.c"})
	for _, err := range []error{streamed, compared} {
		if !strings.HasPrefix(fmt.Sprint(err), "panic: a bug") {
			t.Errorf("got %v", err)
		}
	}
}

func TestQualifiedTermsHaveALimitOfPlaces(t *testing.T) {
	r := serveFiles(t, map[string]string{"a.h": "namespace n { int x, y; }\n", "b.cpp": "int z = n::x + n::x + n::y;\n"})
	r.MaxPlaces = 3
	for query, refused := range map[string]bool{
		"ref:n::x": false, "ref:n::x ref:n::y": true,
		"ref:n::x ref:n::y path:b.cpp": false, "ref:x ref:y": false,
	} {
		_, err := r.Count(t.Context(), &api.CountRequest{At: r.at, Query: query})
		problem, _ := errors.AsType[*api.Error](err)
		overLimit := problem != nil && problem.Problem == api.OverLimit && strings.Contains(problem.Detail, "3 places")
		if (err != nil) != refused || refused && !overLimit {
			t.Errorf("%s: got %v", query, err)
		}
	}
}
