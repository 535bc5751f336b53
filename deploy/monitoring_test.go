//go:build integration

package deploy

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

func TestPrometheusWatchesALocalCluster(t *testing.T) {
	dir := t.TempDir()
	tine := filepath.Join(dir, "tine")
	store := filepath.Join(dir, "store")
	tree := filepath.Join(dir, "tree")
	run(t, "", "go", "build", "-o", tine, "../cmd/tine")
	must(t, os.Mkdir(tree, 0o755))
	for i := range 300 { // Enough for every slice: an empty one can be served without the store.
		must(t, os.WriteFile(filepath.Join(tree, fmt.Sprintf("%d.c", i)), []byte("int spill;\n"), 0o644))
	}
	config := filepath.Join(dir, "tine.yaml")
	must(t, os.WriteFile(config, []byte("repos: [{name: followed, path: tree}, {path: absent}]\n"), 0o644))
	t.Setenv("TINE", tine)
	t.Setenv("TINE_STORE", store)

	servers := startCluster(t, tree)
	prometheus := servers["prometheus"].url
	router := servers["router"].url
	// A series with labels exists only once it has counted something.
	get(t, router+"/api/v1/search?q=spill")
	get(t, router+"/api/v1/search?q=spill+AND")
	sync := startSync(t, tine, config)

	eventually(t, "Prometheus discovers and scrapes the nodes", func() bool {
		return len(series(t, prometheus, `up{role="shard"} == 1`)) == 3 &&
			len(series(t, prometheus, `up{role="router",node="router"} == 1`)) == 1
	})
	eventually(t, "sync has indexed one repo and failed on the other", func() bool {
		return strings.Contains(get(t, sync+"/metrics"), `tine_index_runs_total{outcome="committed"} 1`) &&
			strings.Contains(get(t, router+"/metrics"), `tine_repo_sync_failing{repo="absent"} 1`)
	})
	indexMetrics := filepath.Join(dir, "index.prom")
	run(t, "", tine, "index", "--name", "again", "--metrics-file", indexMetrics, tree)
	var exposed string
	for role, page := range map[string]string{
		"router": get(t, router+"/metrics"),
		"shard":  get(t, servers["shard-1"].url+"/metrics"),
		"sync":   get(t, sync+"/metrics"),
		"index":  read(t, indexMetrics),
	} {
		run(t, page, "promtool", "check", "metrics")
		checkDocumented(t, role, page)
		exposed += page
	}
	checkExpressions(t, prometheus, exposed)

	const missing = `ALERTS{alertname="TineSlicesMissing",alertstate="firing"}`
	if firing := series(t, prometheus, missing); len(firing) > 0 {
		t.Fatalf("a healthy cluster has the alert %s", firing)
	}
	// Without the store, the last shard cannot replace what the others had.
	must(t, os.Rename(store, store+".away"))
	must(t, syscall.Kill(servers["shard-1"].pid, syscall.SIGKILL))
	must(t, syscall.Kill(servers["shard-2"].pid, syscall.SIGKILL))
	eventually(t, "the alert fires", func() bool { return len(series(t, prometheus, missing)) == 1 })
}

// checkExpressions has Prometheus evaluate each alert and panel, and looks for the metrics and labels that they name.
func checkExpressions(t *testing.T, prometheus, exposed string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	must(t, json.Unmarshal([]byte(read(t, "grafana/dashboard.json")), &dashboard))
	var expressions []string
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			expressions = append(expressions, strings.NewReplacer("$job", "tine", "$__rate_interval", "1m").Replace(target.Expr))
		}
	}
	if len(expressions) == 0 {
		t.Error("the dashboard has no expressions")
	}
	for _, a := range alerts(t) {
		expressions = append(expressions, a.Expr)
	}
	// A name with an underscore that no parenthesis or equals sign follows is a metric's.
	metrics := regexp.MustCompile(`\b([a-z]+_\w+)\b(?:[^(=]|$)`)
	labels := regexp.MustCompile(`by \(([^)]*)\)|(\w+)(?:=~?|!~|!=)"`)
	for _, expression := range expressions {
		series(t, prometheus, expression)
		var samples string
		for _, metric := range metrics.FindAllStringSubmatch(expression, -1) {
			found := regexp.MustCompile(`(?m)^`+metric[1]+`[{ ].*`).FindAllString(exposed, -1)
			if len(found) == 0 {
				t.Errorf("no node has the metric %s, in %s", metric[1], expression)
			}
			samples += strings.Join(found, "")
		}
		for _, match := range labels.FindAllStringSubmatch(expression, -1) {
			for label := range strings.SplitSeq(match[1]+match[2], ", ") {
				if !slices.Contains([]string{"job", "instance", "role"}, label) && !strings.Contains(samples, label+`="`) {
					t.Errorf("no metric has the label %s, in %s", label, expression)
				}
			}
		}
	}
}

// checkDocumented compares a role's metrics and their labels with the rows that the manual gives that role.
func checkDocumented(t *testing.T, role, page string) {
	var documented []string
	tableRow := regexp.MustCompile(`(?m)^\| ([a-z, ]+) \|.*`)
	for _, row := range tableRow.FindAllStringSubmatch(read(t, "../docs/operations.md"), -1) {
		if row[1] == "all" || slices.Contains(strings.Split(row[1], ", "), role) {
			documented = append(documented, regexp.MustCompile(`tine_\w+(\{.*?\})?`).FindAllString(row[0], -1)...)
		}
	}
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(page))
	must(t, err)
	for name, family := range families {
		var labels []string
		for _, label := range family.GetMetric()[0].GetLabel() {
			labels = append(labels, label.GetName())
		}
		i := slices.IndexFunc(documented, func(d string) bool { return sameMetric(d, name, labels) })
		if i >= 0 {
			documented = slices.Delete(documented, i, i+1)
		} else if strings.HasPrefix(name, "tine_") {
			t.Errorf("docs/operations.md does not give %s the metric %s with the labels %q", role, name, labels)
		}
	}
	if len(documented) > 0 {
		t.Errorf("docs/operations.md gives %s metrics that it lacks: %s", role, documented)
	}
}

// sameMetric says whether the manual's name{label,label} is this metric. The labels may come in any order.
func sameMetric(documented, name string, labels []string) bool {
	words := strings.FieldsFunc(documented, func(r rune) bool { return strings.ContainsRune("{,}", r) })
	return words[0] == name && slices.Equal(slices.Sorted(slices.Values(words[1:])), slices.Sorted(slices.Values(labels)))
}

// get returns the body of an answer of any status, or why there is none.
func get(t *testing.T, address string) string {
	response, err := http.Get(address)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}

// series evaluates an expression, which must be valid.
func series(t *testing.T, prometheus, expression string) []json.RawMessage {
	t.Helper()
	var answer struct {
		Status string
		Data   struct{ Result []json.RawMessage }
	}
	body := get(t, prometheus+"/api/v1/query?query="+url.QueryEscape(expression))
	if json.Unmarshal([]byte(body), &answer) != nil || answer.Status != "success" {
		t.Fatalf("%s: %s", expression, body)
	}
	return answer.Data.Result
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
