package wire

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
)

type askFunc func(context.Context, *Request) (*Reply, error)

func (f askFunc) Ask(ctx context.Context, request *Request) (*Reply, error) { return f(ctx, request) }

func (askFunc) Watch(_ context.Context, request *WatchRequest) (*Inventory, error) {
	return &Inventory{Version: request.KnownVersion + 1}, nil
}

// A rig is a client and a server that can be restarted at one address.
type rig struct {
	*Client
	server      atomic.Pointer[Server]
	connections atomic.Int64
}

func newRig(t testing.TB, ask askFunc) *rig {
	r := &rig{}
	r.server.Store(NewServer(ask, nil, slog.New(slog.DiscardHandler)))
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.connections.Add(1)
		r.server.Load().ServeHTTP(w, request)
	}))
	r.Client = NewClient(listener.Listener.Addr().String(), nil)
	t.Cleanup(func() {
		r.Close()
		r.server.Load().Close()
		listener.Close()
	})
	return r
}

func echoSlices(_ context.Context, request *Request) (*Reply, error) {
	return &Reply{Slices: request.Slices}, nil
}

func TestMessagesCrossUnchanged(t *testing.T) {
	want := File{Path: "r\xe9sum\xe9", Blob: Hash{1, 2}, Repos: roaring.BitmapOf(3, 70_000)}
	sent := &Reply{Slices: make([]int, 200_000), List: &ListReply{Files: []File{want}}}
	r := newRig(t, func(_ context.Context, request *Request) (*Reply, error) {
		if request.Read == nil || request.Search != nil || !request.Repos.Equals(roaring.BitmapOf(5)) {
			t.Errorf("received %+v", request)
		}
		return sent, nil
	})
	got, err := r.Ask(t.Context(), &Request{Repos: roaring.BitmapOf(5), Read: &ReadRequest{}})
	if err != nil {
		t.Fatal(err)
	}
	// The next message takes the place of this one in the connection's buffer.
	if _, err := r.Watch(t.Context(), &WatchRequest{}); err != nil {
		t.Fatal(err)
	}
	file := got.List.Files[0]
	sameFile := file.Path == want.Path && file.Blob == want.Blob && file.Repos.Equals(want.Repos)
	if len(got.Slices) != len(sent.Slices) || !sameFile {
		t.Errorf("received %d slices and %+v", len(got.Slices), file)
	}
	if r.connections.Load() != 1 {
		t.Errorf("two calls in turn took %d connections", r.connections.Load())
	}
}

func TestErrorsCrossAsThemselves(t *testing.T) {
	badQuery := api.Error{Problem: api.BadQuery, Detail: "\xff", Offset: new(0)}
	for sent, want := range map[error]*api.Error{
		new(badQuery):        &badQuery,
		errors.New("broken"): {Problem: api.Internal, Detail: "broken"},
	} {
		r := newRig(t, func(context.Context, *Request) (*Reply, error) { return nil, sent })
		_, err := r.Ask(t.Context(), &Request{})
		if !reflect.DeepEqual(err, want) {
			t.Errorf("sent %#v, received %#v", sent, err)
		}
	}
}

func TestDeadlineAndCancellationReachTheShard(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	stopped := make(chan struct{})
	r := newRig(t, func(ctx context.Context, _ *Request) (*Reply, error) {
		defer close(stopped)
		if deadline, ok := ctx.Deadline(); !ok || time.Until(deadline) > time.Hour {
			t.Errorf("the shard's deadline is %v", deadline)
		}
		cancel()
		<-ctx.Done()
		return nil, ctx.Err()
	})
	if _, err := r.Ask(ctx, &Request{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-stopped
}

func TestCallOutlivesARestart(t *testing.T) {
	r := newRig(t, echoSlices)
	for range 2 {
		if _, err := r.Ask(t.Context(), &Request{}); err != nil {
			t.Fatal(err)
		}
		r.server.Swap(NewServer(askFunc(echoSlices), nil, slog.New(slog.DiscardHandler))).Close()
	}
}

func TestConnectionsOfABurstAreClosedWhenIdle(t *testing.T) {
	const burst = 3
	var arrived sync.WaitGroup
	arrived.Add(burst)
	r := newRig(t, func(context.Context, *Request) (*Reply, error) {
		arrived.Done()
		arrived.Wait()
		return &Reply{}, nil
	})
	var callers sync.WaitGroup
	for range burst {
		callers.Go(func() { _, _ = r.Ask(t.Context(), &Request{}) })
	}
	callers.Wait()
	for _, l := range r.idle {
		l.idleSince = l.idleSince.Add(-2 * idleTimeout)
	}
	for range burst {
		if _, err := r.Watch(t.Context(), &WatchRequest{}); err != nil {
			t.Fatal(err)
		}
	}
	if len(r.idle) != 1 || r.connections.Load() != burst {
		t.Errorf("%d of %d connections are kept", len(r.idle), r.connections.Load())
	}
}

func TestFieldInANewerRoutersCallIsRefused(t *testing.T) {
	l, err := newRig(t, echoSlices).dial(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer l.close()
	body, _ := encoding.Marshal(map[int]map[string]bool{2: {"NotYetInvented": true}})
	if _, err := l.conn.Write(append([]byte{0, 0, 0, byte(len(body))}, body...)); err != nil {
		t.Fatal(err)
	}
	answer, err := receive[result](l, resultDecoding)
	if err != nil || answer.Error == nil || !strings.Contains(answer.Error.Detail, "versions") {
		t.Errorf("got %+v, %v", answer, err)
	}
}

// Shards are upgraded first, so an older router must take what a newer shard says.
func TestFieldInANewerShardsResultIsSkipped(t *testing.T) {
	body, err := encoding.Marshal(map[int]map[string][]int{
		1:  {"Slices": {3}, "NotYetInvented": {1}},
		2:  {"NotYetInvented": {1}},
		99: {},
	})
	if err != nil {
		t.Fatal(err)
	}
	frame := append([]byte{0, 0, 0, byte(len(body))}, body...)
	answer, err := receive[result](&link{reader: bufio.NewReader(bytes.NewReader(frame))}, resultDecoding)
	if err != nil || !slices.Equal(answer.Reply.Slices, []int{3}) || answer.Inventory == nil {
		t.Errorf("got %+v, %v", answer, err)
	}
}
