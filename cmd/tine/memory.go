package main

import (
	"math"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// memoryLimit is a memlimit.Provider: the lower of the cgroup's limit and the one that "ulimit -d" sets.
func memoryLimit() (uint64, error) {
	limit, err := memlimit.FromCgroup()
	if err != nil {
		limit = math.MaxUint64 // The system has no cgroups, or they set no limit.
	}
	var data syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &data); err != nil {
		return 0, err
	}
	if data.Cur < math.MaxInt64 {
		// The pages that the runtime has given back still count towards this limit.
		limit = min(limit, data.Cur/4*3)
	}
	if limit == math.MaxUint64 {
		return 0, memlimit.ErrNoLimit
	}
	return limit, nil
}
