//go:build race

package router

import "flag"

// The race detector makes each check several times slower, so run fewer. The command line can still override this.
func init() { _ = flag.Set("rapid.checks", "30") }
