package compat

import (
	"context"
	"io"
	"iter"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/router"
	"github.com/tine-search/tine/shard"
)

// is compiles only if its argument can be assigned to a T. For a function, that takes the same signature.
func is[T any](T) {}

// field compiles only if its argument points at exactly a T.
func field[T any](*T) {}

// Other programs implement Sink and Source, so those can neither lose a method nor gain one.
type (
	sink interface {
		WriteBlock(payload []byte) (offset int)
	}
	source interface {
		ReadBlock(offset, size int) ([]byte, error)
	}
)

func TestPostingKeepsItsReleasedNames(t *testing.T) {
	if posting.MaxIDs != 65536 {
		t.Errorf("MaxIDs is %d", posting.MaxIDs)
	}
	is[posting.Sink](sink(nil))
	is[sink](posting.Sink(nil))
	is[posting.Source](source(nil))
	is[source](posting.Source(nil))

	is[func(posting.Sink, iter.Seq2[uint32, []uint16]) []byte](posting.WriteKeys)
	is[func(posting.Sink, iter.Seq2[string, []uint16]) []byte](posting.WriteTerms)
	is[func(posting.Source, []byte, int) (*posting.Keys, error)](posting.OpenKeys)
	is[func(posting.Source, []byte, int) (*posting.Terms, error)](posting.OpenTerms)
	is[func(*posting.Terms, string, func([]byte, int) bool) error]((*posting.Terms).Scan)

	is[func() posting.Plan](posting.All)
	is[func(uint32) posting.Plan](posting.Key)
	is[func(uint32, uint32) posting.Plan](posting.KeyRange)
	is[func(...posting.Plan) posting.Plan](posting.And)
	is[func(...posting.Plan) posting.Plan](posting.Or)
	is[func(posting.Plan) bool](posting.Plan.AdmitsAll)
	is[func(posting.Plan) ([]posting.Plan, bool)](posting.Plan.Parts)
	is[func(posting.Plan, func(uint32, uint32) bool) bool](posting.Plan.Admits)

	var evaluator posting.Evaluator
	field[int](&evaluator.Wanted)
	field[bool](&evaluator.Thorough)
	field[int](&evaluator.ListsRead)
	is[func(*posting.Keys, posting.Plan) (posting.Plan, error)](evaluator.Arrange)
	is[func(*posting.Keys, posting.Plan) (posting.Set, error)](evaluator.Evaluate)

	is[[]uint64](posting.Set{})
	is[func(int) posting.Set](posting.NewSet)
	is[func(posting.Set, int)](posting.Set.Add)
	is[func(posting.Set, int)](posting.Set.Remove)
	is[func(posting.Set, int) bool](posting.Set.Has)
	is[func(posting.Set, int)](posting.Set.Fill)
	is[func(posting.Set, posting.Set) int](posting.Set.Intersect)
	is[func(posting.Set, posting.Set)](posting.Set.Unite)
	is[func(posting.Set, posting.Set, int)](posting.Set.UniteAt)
	is[func(posting.Set) int](posting.Set.Count)
	is[func(posting.Set) iter.Seq[int]](posting.Set.All)
	is[func(posting.Set, posting.Set, int) int](posting.Set.NextIn)
}

func TestShardKeepsItsReleasedNames(*testing.T) {
	var config shard.Config
	field[store.Store](&config.Store)
	field[store.Files](&config.Files)
	field[membership.Peers](&config.Peers)
	field[string](&config.Name)
	field[bool](&config.Lazy)
	field[prometheus.Registerer](&config.Registerer)
	field[*slog.Logger](&config.Logger)

	is[func(context.Context, shard.Config) (*shard.Node, error)](shard.Start)
	is[func(*shard.Node, context.Context, *wire.Request) (*wire.Reply, error)]((*shard.Node).Ask)
	is[func(*shard.Node, context.Context, *wire.WatchRequest) (*wire.Inventory, error)]((*shard.Node).Watch)
	is[func(*shard.Node)]((*shard.Node).Close)

	var daemon shard.Daemon
	field[store.Store](&daemon.Store)
	field[string](&daemon.Data)
	field[string](&daemon.Listen)
	field[string](&daemon.MetricsListen)
	field[int](&daemon.Replicas)
	field[time.Duration](&daemon.DrainTimeout)
	field[time.Duration](&daemon.ScrubEvery)
	field[membership.Config](&daemon.Gossip)
	field[*prometheus.Registry](&daemon.Registry)
	field[*slog.Logger](&daemon.Logger)
	is[func(context.Context) error](daemon.Run)

	// The type of Gossip is internal, but other programs can still set its fields.
	field[string](&daemon.Gossip.Self.Name)
	field[string](&daemon.Gossip.Self.Zone)
	field[string](&daemon.Gossip.Bind)
	field[string](&daemon.Gossip.Advertise)
	field[[]string](&daemon.Gossip.Seeds)
}

func TestRouterKeepsItsReleasedNames(*testing.T) {
	var config router.Config
	field[store.Store](&config.Store)
	field[membership.Peers](&config.Peers)
	field[*prometheus.Registry](&config.Registry)
	field[*slog.Logger](&config.Logger)
	field[http.Handler](&config.Webhook)

	is[func(context.Context, router.Config) (*router.Router, error)](router.Start)
	is[func(*router.Router, http.ResponseWriter, *http.Request)]((*router.Router).ServeHTTP)
	is[func(*router.Router)]((*router.Router).Close)

	var front router.Front
	field[string](&front.Listen)
	field[string](&front.MetricsListen)
	field[string](&front.TLSCert)
	field[string](&front.TLSKey)
	field[string](&front.Tokens)
	field[bool](&front.Anonymous)
	field[float64](&front.Rate)
	field[string](&front.UserHeader)
	field[[]string](&front.TrustedProxies)
	field[[]string](&front.AllowedHosts)
	field[bool](&front.AccessLog)
	field[time.Duration](&front.PageTimeout)
	field[time.Duration](&front.StreamTimeout)
	field[time.Duration](&front.SlowQuery)
	is[func() router.Front](router.DefaultFront)

	is[func(router.Front, *slog.Logger) (*router.Listener, error)](router.Listen)
	is[func(*router.Listener) string]((*router.Listener).Address)
	is[func(*router.Listener) string]((*router.Listener).MetricsAddress)
	is[func(*router.Listener) string]((*router.Listener).URL)
	is[func(*router.Listener, context.Context, router.Config) error]((*router.Listener).Serve)
	is[func(*router.Listener)]((*router.Listener).Close)

	is[func(string, string, []string, float64) (string, string, error)](router.IssueToken)
	is[func(context.Context, *client.Client, io.ReadCloser, io.Writer) error](router.ServeMCP)
}
