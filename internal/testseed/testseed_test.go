package testseed

import (
	"fmt"
	"testing"
)

func TestParse(t *testing.T) {
	for value, want := range map[string]uint64{"": defaultSeed, "42": 42, "random": freshSeed} {
		if got, ok := parse(value); !ok || got != want {
			t.Errorf("%q gives %d, %t; want %d", value, got, ok, want)
		}
	}
	for _, value := range []string{"0", "-1", "soon"} {
		if _, ok := parse(value); ok {
			t.Errorf("%q is accepted", value)
		}
	}
}

// failedTest records what a test that has failed would log.
type failedTest struct {
	testing.TB
	log string
}

func (*failedTest) Failed() bool { return true }

func (f *failedTest) Logf(format string, args ...any) { f.log += fmt.Sprintf(format, args...) }

func TestAFailurePrintsTheSeed(t *testing.T) {
	t.Setenv(variable, "42")
	var failed failedTest
	t.Run("inner", func(t *testing.T) {
		failed.TB = t
		Seed(&failed)
	})
	if want := "to repeat this failure, set TINE_TEST_SEED=42"; failed.log != want {
		t.Errorf("got %q, want %q", failed.log, want)
	}
}
