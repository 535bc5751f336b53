package httpapi

import (
	"encoding/json"
	"net/http"
)

// A targetGroup is an element of Prometheus's HTTP service discovery.
type targetGroup struct {
	Targets []string          `json:"targets"`
	Labels  map[string]string `json:"labels"`
}

// discovery tells Prometheus where each node of the cluster serves its metrics.
func (s *Server) discovery(w http.ResponseWriter, _ *http.Request) {
	members, _ := s.config.Peers.Members()
	groups := []targetGroup{}
	for _, member := range members {
		if member.Metrics != "" {
			labels := map[string]string{"role": member.Role, "node": member.Name, "zone": member.Zone}
			groups = append(groups, targetGroup{Targets: []string{member.Metrics}, Labels: labels})
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(groups) // It fails only if Prometheus has hung up.
}
