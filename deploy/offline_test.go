//go:build integration

package deploy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// run returns what a program prints, and ends the test if it fails.
func run(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func TestPrometheusFiles(t *testing.T) {
	run(t, "", "promtool", "check", "config", "prometheus/prometheus.yaml", "compose/prometheus.yaml")
	run(t, "", "promtool", "test", "rules", "prometheus/alerts_test.yaml")
}

func TestComposeFile(t *testing.T) {
	t.Setenv("S3_SECRET", "any")
	t.Setenv("CLUSTER_SECRET", "any")
	config := run(t, "", "docker-compose", "--file", "compose/compose.yaml", "--profile", "*", "config")
	for line := range strings.Lines(config) {
		if mounted, ok := strings.CutPrefix(strings.TrimSpace(line), "source: /"); ok {
			_, err := os.Stat("/" + mounted)
			must(t, err)
		}
	}
}

func TestKustomization(t *testing.T) {
	manifests := run(t, "", "kubectl", "kustomize", "kubernetes")
	containers := strings.Count(manifests, "image: registry.example.com/tine:")
	if confined := strings.Count(manifests, "runAsNonRoot: true"); containers == 0 || confined != containers {
		t.Errorf("%d of %d containers may not run as root", confined, containers)
	}
	// Workload identity needs no secret, and public repos need none for git.
	for text, want := range map[string]int{
		"serviceAccountName: tine": containers, "name: tine-s3 optional: true": containers,
		"optional: true secretName: tine-git": 1, "name: POD_IP": containers, "AWS_REGION": 0,
	} {
		if got := strings.Count(strings.Join(strings.Fields(manifests), " "), text); got != want {
			t.Errorf("%q occurs %d times, want %d", text, got, want)
		}
	}
}

func TestUnits(t *testing.T) {
	units, err := filepath.Glob("systemd/tine-*")
	must(t, err)
	// systemd wants the program to exist.
	program, err := os.Executable()
	must(t, err)
	dir := t.TempDir()
	args := []string{"verify"}
	for _, unit := range units {
		copied := filepath.Join(dir, filepath.Base(unit))
		must(t, os.WriteFile(copied, []byte(strings.ReplaceAll(read(t, unit), "/usr/local/bin/tine", program)), 0o644))
		args = append(args, copied)
	}
	// An unknown setting is only a warning.
	if warnings := run(t, "", "systemd-analyze", args...); strings.Contains(warnings, "tine-") {
		t.Error(warnings)
	}
}
