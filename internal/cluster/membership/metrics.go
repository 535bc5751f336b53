package membership

import (
	"strings"

	gometrics "github.com/hashicorp/go-metrics"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

func (g *Gossip) register(registerer prometheus.Registerer) {
	factory := promauto.With(registerer)
	for _, role := range []string{RoleShard, RoleRouter, RoleHistory} {
		factory.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "tine_memberlist_members", Help: "Members that this node sees, itself included.",
			ConstLabels: prometheus.Labels{"member_role": role},
		}, func() float64 {
			members, _ := g.Members()
			count := 0
			for _, member := range members {
				if member.Role == role {
					count++
				}
			}
			return float64(count)
		})
	}
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "tine_memberlist_health_score", Help: "How late this node is with its probes; 0 is healthy.",
	}, func() float64 { return float64(g.list.GetHealthScore()) })

	counts := &sink{
		events: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_memberlist_events_total", Help: "memberlist's own counts, such as msg_suspect and msg_dead.",
		}, []string{"event"}),
		traffic: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tine_memberlist_bytes_total", Help: "Gossip traffic.",
		}, []string{"flow"}),
	}
	// Start each series at zero. Prometheus sees no increase in one that starts at one, so would miss the first event.
	for _, event := range []string{"msg_alive", "msg_suspect", "msg_dead", "degraded_probe", "degraded_timeout"} {
		counts.events.WithLabelValues(event)
	}
	for _, flow := range []string{"udp_sent", "udp_received"} {
		counts.traffic.WithLabelValues(flow)
	}
	// memberlist reports to go-metrics' global sink. Taking it over is safe, as a process has only one Gossip.
	_, _ = gometrics.NewGlobal(&gometrics.Config{FilterDefault: true}, counts)
}

// sink passes on memberlist's counters, whose keys are like "memberlist", "udp", "sent".
type sink struct {
	gometrics.BlackholeSink
	events, traffic *prometheus.CounterVec
}

func (s *sink) IncrCounterWithLabels(key []string, value float32, _ []gometrics.Label) {
	counter := s.events
	if last := key[len(key)-1]; last == "sent" || last == "received" {
		counter = s.traffic
	}
	counter.WithLabelValues(strings.Join(key[1:], "_")).Add(float64(value))
}
