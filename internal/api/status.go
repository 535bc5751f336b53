package api

// Status describes a cluster as one router sees it.
type Status struct {
	// Generation is the one that queries are answered from, and Latest the newest in the store.
	Generation uint64 `json:"generation"`
	Latest     uint64 `json:"latest"`
	// Ready says that every slice is served.
	Ready   bool          `json:"ready"`
	Missing []int         `json:"missing"`
	Nodes   []NodeStatus  `json:"nodes"`
	Slices  []SliceStatus `json:"slices"`
	// StoreError is why the router cannot read the store.
	StoreError string `json:"store_error,omitempty"`
}

// NodeStatus describes one member.
type NodeStatus struct {
	Name    string `json:"name"`
	Role    string `json:"role"`
	Address string `json:"address"`
	Zone    string `json:"zone,omitempty"`
	// State is serving, draining or unreachable.
	State string `json:"state"`
	// Slices are those that it has ready at the status's generation.
	Slices []int `json:"slices"`
	// Problem is what the node says is wrong, such as a full disk.
	Problem string `json:"problem,omitempty"`
}

// SliceStatus says where a slice is.
type SliceStatus struct {
	Slice int   `json:"slice"`
	Bytes int64 `json:"bytes"`
	// Nodes have it ready, and Wanted should have.
	Nodes  []string `json:"nodes"`
	Wanted []string `json:"wanted"`
}
