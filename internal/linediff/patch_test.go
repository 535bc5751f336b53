//go:build integration

package linediff

import (
	"os/exec"
	"strings"
	"testing"
)

func TestGNUPatchAppliesThePatch(t *testing.T) {
	checkPatch(t, func(dir, patch string) {
		command := exec.CommandContext(t.Context(), "patch", "-p1", "-d", dir)
		command.Stdin = strings.NewReader(patch)
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	})
}
