// Package testseed gives every randomized test its seed, and prints the seed when the test fails.
//
// The seed comes from the environment variable TINE_TEST_SEED: a positive number, or "random" for a fresh one.
// It defaults to 1, so that a plain go test is repeatable. CI derives a seed from the commit.
package testseed

import (
	"flag"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

const (
	variable    = "TINE_TEST_SEED"
	defaultSeed = 1
)

// freshSeed is shared by all tests of a process, since rapid has only one seed.
var freshSeed = 1 + rand.Uint64N(1<<32)

// Seed returns the seed, and logs it if the test fails.
func Seed(tb testing.TB) uint64 {
	tb.Helper()
	// Reading the variable inside the test makes it part of the key of go test's cache.
	seed, ok := parse(os.Getenv(variable))
	if !ok {
		tb.Fatalf(`%s is %q: want a positive number or "random"`, variable, os.Getenv(variable))
	}
	tb.Cleanup(func() {
		if tb.Failed() {
			tb.Logf("to repeat this failure, set %s=%d", variable, seed)
		}
	})
	return seed
}

func parse(value string) (seed uint64, ok bool) {
	switch value {
	case "":
		return defaultSeed, true
	case "random":
		return freshSeed, true
	}
	seed, err := strconv.ParseUint(value, 10, 64)
	// To rapid, zero means a seed of its own choice.
	return seed, err == nil && seed > 0
}

// Rand returns a generator that starts from the seed.
func Rand(tb testing.TB) *rand.Rand {
	tb.Helper()
	return rand.New(rand.NewPCG(Seed(tb), 0))
}

var seedRapid sync.Once

// Check is rapid.Check from the seed. The flag -rapid.seed, which rapid suggests after a failure, overrides it.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	seed := Seed(t)
	seedRapid.Do(func() {
		if option := flag.Lookup("rapid.seed").Value; option.String() == "0" {
			_ = option.Set(strconv.FormatUint(seed, 10))
		}
	})
	rapid.Check(t, property)
}
