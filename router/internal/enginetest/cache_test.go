package enginetest

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/engine"
	"github.com/tine-search/tine/router/internal/fanout"
)

// flaky fails one round, as a client that leaves or a deadline does. Its Cluster may be swapped between requests.
type flaky struct {
	fanout.Cluster
	// rounds counts those so far, and failing is the number of the one that fails.
	rounds  atomic.Int32
	failing int32
}

func (f *flaky) Gather(ctx context.Context, request *wire.Request) ([]*wire.Reply, []int, error) {
	if f.rounds.Add(1) == f.failing {
		return nil, nil, context.Canceled
	}
	return f.Cluster.Gather(ctx, request)
}

func TestFailedRequestSpoilsNoLaterAnswer(t *testing.T) {
	// Two cores may both fetch a header that neither has found in the cache.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	r := serveFiles(t, costFiles)
	for name, ask := range map[string]func(*engine.Engine) (any, error){
		"outline": func(e *engine.Engine) (any, error) {
			return e.Outline(t.Context(), &api.OutlineRequest{Repo: "r", Path: "a.cpp"})
		},
		"definition": func(e *engine.Engine) (any, error) {
			return e.Definition(t.Context(), &api.DefinitionRequest{Subject: api.Subject{Symbol: "a.cpp:3:12"}})
		},
		"references": func(e *engine.Engine) (any, error) {
			page, err := e.References(t.Context(), &api.ReferencesRequest{Subject: api.Subject{Symbol: "P::cost"}})
			if err != nil {
				return nil, err
			}
			return page.Files, nil
		},
	} {
		sound := &flaky{Cluster: r.fleet}
		want, err := ask(engine.New(sound))
		check(t, err)
		rounds := sound.rounds.Load()
		if rounds < 2 {
			t.Errorf("%s takes %d rounds, so none can fail midway", name, rounds)
		}
		for round := int32(1); round <= rounds; round++ {
			e := engine.New(&flaky{Cluster: r.fleet, failing: round})
			if _, err := ask(e); !errors.Is(err, context.Canceled) {
				t.Errorf("%s with round %d failing: got %v", name, round, err)
			}
			if got, err := ask(e); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s after round %d failed: got %+v, %v\nwant %+v", name, round, got, err, want)
			}
		}
	}
}

// A store that is emptied and filled again numbers its generations and its repos as the old one did.
func TestReplacedStoreIsNotAnsweredFromTheOldOne(t *testing.T) {
	cluster := &flaky{}
	e := engine.New(cluster)
	for _, path := range []string{"old.h", "new.h"} {
		cluster.Cluster = serveFiles(t, map[string]string{path: "struct Moved {};\n"}).fleet
		found, err := e.Definition(t.Context(), &api.DefinitionRequest{Subject: api.Subject{Symbol: "Moved"}})
		check(t, err)
		if len(found.Symbols) != 1 || found.Symbols[0].Path != path {
			t.Errorf("got %+v, want one in %s", found.Symbols, path)
		}
	}
}
