package membership

import (
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/memberlist"
)

func join(t *testing.T, name string, secrets *Secrets, seeds ...string) *Gossip {
	t.Helper()
	self := Member{Name: name, Role: RoleShard, Address: "0.0.0.0:7701", Zone: "z"}
	config := Config{Self: self, Bind: "127.0.0.1:0", Advertise: "127.0.0.1", Seeds: seeds, Secrets: secrets}
	g, err := Join(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		g.stop()
		g.loops.Wait()
		_ = g.list.Shutdown()
	})
	return g
}

func awaitMembers(g *Gossip, done func([]Member) bool) []Member {
	for {
		members, changed := g.Members()
		if done(members) {
			return members
		}
		<-changed
	}
}

func count(n int) func([]Member) bool {
	return func(members []Member) bool { return len(members) == n }
}

func TestJoinDrainAndLeave(t *testing.T) {
	t.Parallel()
	a := join(t, "a", nil)
	_, port, _ := net.SplitHostPort(a.Address())
	b := join(t, "b", nil, "localhost:"+port)
	want := Member{Name: "b", Role: RoleShard, Address: "127.0.0.1:7701", Zone: "z"}
	if got := awaitMembers(a, count(2))[1]; got != want {
		t.Errorf("a sees %+v, want %+v", got, want)
	}
	b.Drain()
	awaitMembers(a, func(members []Member) bool { return members[1].Draining })
	b.Close()
	awaitMembers(a, count(1))
	if absent := a.registry.absent(nil); len(absent) > 0 {
		t.Errorf("a still looks for %v, which said that it was leaving", absent)
	}
}

func TestVanishedNodeIsLookedFor(t *testing.T) {
	t.Parallel()
	a := join(t, "a", nil)
	b := join(t, "b", nil, a.Address())
	address := b.Address()
	awaitMembers(a, count(2))
	b.Close()
	awaitMembers(a, count(1))
	if absent := a.registry.absent([]string{a.Address()}); !slices.Equal(absent, []string{address}) {
		t.Errorf("a looks for %v, want %s", absent, address)
	}
	if lost := a.Lost(); len(lost) != 1 || lost[0].Name != "b" {
		t.Errorf("a has lost %v, want b", lost)
	}
}

func TestWrongSecretCannotJoinUntilRotatedIn(t *testing.T) {
	t.Parallel()
	a := join(t, "a", secretsOf(t, oldSecret))
	noSecret := join(t, "noSecret", nil, a.Address())
	b := join(t, "b", secretsOf(t, newSecret), a.Address())
	for _, g := range []*Gossip{a, b, noSecret} {
		if members, _ := g.Members(); len(members) != 1 {
			t.Errorf("%s sees %v", g.Name(), members)
		}
	}
	writeSecrets(t, a.config.Secrets.path, newSecret)
	awaitMembers(b, count(2))
}

func TestNameOfALiveNodeIsRefused(t *testing.T) {
	t.Parallel()
	a := join(t, "a", nil)
	b := join(t, "b", nil, a.Address())
	awaitMembers(a, count(2))
	for _, seed := range []*Gossip{a, b} {
		config := Config{Self: Member{Name: "b"}, Bind: "127.0.0.1:0", Seeds: []string{seed.Address()}}
		duplicate, err := Join(t.Context(), config)
		if err == nil {
			duplicate.Close()
		}
		if err == nil || !strings.Contains(err.Error(), "--name") || !strings.Contains(err.Error(), b.Address()) {
			t.Errorf("joining through %s: %v", seed.Name(), err)
		}
	}
}

func TestNameOfANodeThatIsGoingMayBeTaken(t *testing.T) {
	t.Parallel()
	for name, goes := range map[string]func(*Gossip){
		"it was killed":  func(g *Gossip) { _ = g.list.Shutdown() },
		"it is draining": (*Gossip).Drain,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := join(t, "a", nil)
			b := join(t, "b", nil, a.Address())
			awaitMembers(a, count(2))
			goes(b)
			if own, _ := b.Members(); own[1].Draining {
				awaitMembers(a, func(members []Member) bool { return members[1].Draining })
			}
			join(t, "b", nil, a.Address())
		})
	}
}

func TestBadSettings(t *testing.T) {
	for want, config := range map[string]Config{
		"needs --secret-file": {Bind: ":0"},
		"takes HOST:PORT":     {Bind: "7946"},
		"a seed is":           {Bind: "127.0.0.1:0", Seeds: []string{"http://127.0.0.1:7946"}},
		"is no address":       {Bind: "127.0.0.1:0", Advertise: "0.0.0.0"},
		"over the limit":      {Bind: "127.0.0.1:0", Self: Member{Zone: strings.Repeat("z", 600)}},
	} {
		// Only the checks are run, so that nothing is bound if one of them is broken.
		_, err := config.settings()
		if err == nil {
			_, err = newRegistry(config.Self, nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", config, err, want)
		}
	}
}

func TestOnlyAVanishedMemberIsLookedFor(t *testing.T) {
	at := func(name string, port uint16, meta string) *memberlist.Node {
		return &memberlist.Node{Name: name, Addr: net.IPv4(127, 0, 0, 1), Port: port, Meta: []byte(meta)}
	}
	const shard, draining = `{"role": "shard"}`, `{"role": "shard", "draining": true}`
	for name, c := range map[string]struct {
		// Each of these joins and then goes.
		nodes []*memberlist.Node
		want  []string
	}{
		"it vanished":               {[]*memberlist.Node{at("b", 1, shard)}, []string{"127.0.0.1:1"}},
		"it came back elsewhere":    {[]*memberlist.Node{at("b", 1, shard), at("b", 2, shard)}, []string{"127.0.0.1:2"}},
		"it came back, and left":    {[]*memberlist.Node{at("b", 1, shard), at("b", 2, draining)}, nil},
		"another took its address":  {[]*memberlist.Node{at("b", 1, shard), at("c", 1, draining)}, nil},
		"it was not a node of Tine": {[]*memberlist.Node{at("b", 1, "\x01")}, nil},
	} {
		r, err := newRegistry(Member{}, slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		for _, node := range c.nodes {
			r.NotifyJoin(node)
			r.NotifyLeave(node)
		}
		if got := r.absent(nil); !slices.Equal(got, c.want) {
			t.Errorf("%s: looking for %v, want %v", name, got, c.want)
		}
	}
}
