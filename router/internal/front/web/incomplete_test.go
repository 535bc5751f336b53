package web_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/cluster/clustertest"
	"github.com/tine-search/tine/internal/cluster/membership"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/shard"
)

// halfShard offers only the even slices.
type halfShard struct{ *shard.Node }

func (h halfShard) Watch(ctx context.Context, request *wire.WatchRequest) (*wire.Inventory, error) {
	inventory, err := h.Node.Watch(ctx, request)
	if err != nil {
		return nil, err
	}
	half := new(*inventory)
	half.Generations = nil
	for _, generation := range inventory.Generations {
		generation.Slices = []int{0, 2}
		half.Generations = append(half.Generations, generation)
	}
	return half, nil
}

func (h halfShard) Ask(ctx context.Context, request *wire.Request) (*wire.Reply, error) {
	half := *request
	half.Slices = slices.DeleteFunc(slices.Clone(request.Slices), func(slice int) bool { return slice%2 == 1 })
	return h.Node.Ask(ctx, &half)
}

func halfOfTheSlices(node *shard.Node) membership.Peers {
	peers := new(clustertest.Peers)
	peers.Put("half", 1, false)
	peers.SetShard("half", halfShard{node})
	return peers
}

func TestIncompleteAnswersSaySo(t *testing.T) {
	s := serve(t, toyForks(), setup{peers: halfOfTheSlices})
	for _, address := range []string{
		"/?q=cost", "/?q=absent", "/?q=Toy.cpp", "/symbol?name=cost", "/diff?base=toy-9&repo=toy-10",
	} {
		if p := s.get(address); !strings.Contains(p.texts(".banner"), "incomplete. 2 slices") {
			t.Errorf("%s has no banner: %s", address, p.texts(".banner")+p.texts(".detail"))
		}
	}
	file := s.follow(s.search("path:/./ -path:assets"), "h3 a", "")
	if file.texts("#L1 code") == "" || file.texts(".banner") == "" {
		t.Errorf("a file of a slice that is served shows %s", file.texts("main"))
	}
	grid := s.get("/cluster")
	equal(t, "replicas", grid.texts("tfoot td"), "1|0|1|0")
	equal(t, "gaps", len(grid.all(".gap")), 2)
	equal(t, "slices that are pending", len(grid.all("tbody .pending")), 2)
}
