//go:build integration

package deploy

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// clusterPorts is how many ports local-cluster.sh takes.
const clusterPorts = 9

// A server is one that local-cluster.sh has announced.
type server struct {
	url string
	pid int
}

func TestPrometheusWatchesALocalCluster(t *testing.T) {
	dir := t.TempDir()
	tine, store, tree := filepath.Join(dir, "tine"), filepath.Join(dir, "store"), filepath.Join(dir, "tree")
	run(t, "", "go", "build", "-o", tine, "../cmd/tine")
	must(t, os.Mkdir(tree, 0o755))
	for i := range 300 { // Enough for every slice: an empty one can be served without the store.
		must(t, os.WriteFile(filepath.Join(tree, fmt.Sprintf("%d.c", i)), []byte("int spill;\n"), 0o644))
	}
	config := filepath.Join(dir, "tine.yaml")
	must(t, os.WriteFile(config, []byte("repos: [{name: followed, path: "+tree+"}]\n"), 0o644))
	port := freePorts(t, clusterPorts+1)
	t.Setenv("TINE", tine)
	t.Setenv("TINE_STORE", store)
	t.Setenv("PORT", strconv.Itoa(port))

	servers := startCluster(t, tree)
	prometheus, router := servers["prometheus"].url, servers["router"].url
	// A series with labels exists only once it has counted something.
	get(t, router+"/api/v1/search?q=spill")
	get(t, router+"/api/v1/search?q=spill+AND")
	syncAddress := fmt.Sprintf("127.0.0.1:%d", port+clusterPorts)
	start(t, exec.Command(tine, "sync", "--config", config, "--interval", "1h", "--metrics-listen", syncAddress))

	eventually(t, "Prometheus discovers and scrapes the nodes", func() bool {
		return len(series(t, prometheus, `up{role="shard"} == 1`)) == 3 && len(series(t, prometheus, `up{role="router",node="router"} == 1`)) == 1
	})
	var syncMetrics string
	eventually(t, "sync has run", func() bool {
		syncMetrics = get(t, "http://"+syncAddress+"/metrics")
		return strings.Contains(syncMetrics, `tine_index_runs_total{outcome="committed"} 1`)
	})
	pages := []string{get(t, router+"/metrics"), get(t, servers["shard-1"].url+"/metrics"), syncMetrics}
	for _, page := range pages {
		run(t, page, "promtool", "check", "metrics")
	}
	checkExpressions(t, prometheus, strings.Join(pages, ""))
	checkDocumented(t, strings.Join(pages, ""))

	const missing = `ALERTS{alertname="TineSlicesMissing",alertstate="firing"}`
	if firing := series(t, prometheus, missing); len(firing) > 0 {
		t.Fatalf("a whole cluster has the alert %s", firing)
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
	// A name with an underscore that no parenthesis follows is a metric's.
	metrics := regexp.MustCompile(`\b([a-z]+_\w+)\b(?:[^(]|$)`)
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

func checkDocumented(t *testing.T, exposed string) {
	manual := read(t, "../docs/operations.md")
	for _, metric := range regexp.MustCompile(`(?m)^# TYPE (tine_\w+)`).FindAllStringSubmatch(exposed, -1) {
		if !regexp.MustCompile("`" + metric[1] + "[`{]").MatchString(manual) {
			t.Errorf("docs/operations.md lacks %s", metric[1])
		}
	}
}

// start runs a program until the test ends, and then wants it to stop cleanly.
func start(t *testing.T, cmd *exec.Cmd) {
	cmd.Stderr = t.Output()
	must(t, cmd.Start())
	t.Cleanup(func() {
		must(t, cmd.Process.Signal(syscall.SIGTERM))
		must(t, cmd.Wait())
	})
}

func startCluster(t *testing.T, source string) map[string]server {
	servers := map[string]server{}
	t.Cleanup(func() {
		for name, s := range servers {
			if syscall.Kill(s.pid, 0) == nil {
				t.Errorf("%s outlived the script", name)
			}
		}
	})
	script := exec.Command("./local-cluster.sh", source)
	output, err := script.StdoutPipe()
	must(t, err)
	start(t, script)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		var name string
		var s server
		if _, err := fmt.Sscanf(lines.Text(), "%s %s pid %d", &name, &s.url, &s.pid); err == nil {
			servers[name] = s
		}
		if strings.HasPrefix(lines.Text(), "Logs are in") {
			return servers
		}
	}
	t.Fatal("the script ended early")
	return nil
}

// freePorts returns the first of some free ports in a row, below those that the system gives out by itself.
func freePorts(t *testing.T, count int) int {
	for range 100 {
		first, free := 20000+rand.IntN(10000), 0
		for ; free < count; free++ {
			listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", first+free))
			if err != nil {
				break
			}
			must(t, listener.Close())
		}
		if free == count {
			return first
		}
	}
	t.Fatal("found no free ports")
	return 0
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

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
