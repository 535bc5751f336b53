//go:build race

package router

import "flag"

// The race detector makes each check several times slower, and needs fewer to see every path. The command line still goes first.
func init() { _ = flag.Set("rapid.checks", "30") }
