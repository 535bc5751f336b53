package main

import (
	"syscall"
	"testing"
)

func TestMemoryLimitKeepsBelowTheDataLimit(t *testing.T) {
	var old syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &old); err != nil {
		t.Fatal(err)
	}
	lowered := syscall.Rlimit{Cur: min(old.Cur, 1<<50), Max: old.Max}
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &lowered); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_DATA, &old) }()
	if limit, err := memoryLimit(); err != nil || limit >= lowered.Cur {
		t.Errorf("under a data limit of %d, the limit is %d, %v", lowered.Cur, limit, err)
	}
}
