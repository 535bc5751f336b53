// Package deploy holds the files that run and monitor a cluster, and their tests.
package deploy

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type alert struct{ Alert, Expr string }

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	return string(text)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func alerts(t *testing.T) []alert {
	var file struct{ Groups []struct{ Rules []alert } }
	must(t, yaml.Unmarshal([]byte(read(t, "prometheus/alerts.yaml")), &file))
	if len(file.Groups) != 1 || len(file.Groups[0].Rules) == 0 {
		t.Fatalf("alerts.yaml has %v, want one group of rules", file.Groups)
	}
	return file.Groups[0].Rules
}

func TestEveryAlertHasATestAndARunbookEntry(t *testing.T) {
	tests := read(t, "prometheus/alerts_test.yaml")
	runbook := read(t, "../docs/operations.md")
	for _, a := range alerts(t) {
		if !strings.Contains(tests, "- alertname: "+a.Alert+"\n") {
			t.Errorf("%s has no rule test", a.Alert)
		}
		if !strings.Contains(runbook, "| `"+a.Alert+"` |") {
			t.Errorf("%s is not in the runbook", a.Alert)
		}
	}
}
