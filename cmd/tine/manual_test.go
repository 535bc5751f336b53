//go:build integration

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/tlstest"
)

// shell runs a script in a directory, and returns what it prints.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
	var stderr strings.Builder
	cmd.Dir = dir
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s\n%v\n%s%s", script, err, output, &stderr)
	}
	return string(output)
}

// indexManual makes the store that the manual's examples ask about, and sets TINE_STORE.
func indexManual(t *testing.T) {
	t.Setenv("TINE_STORE", t.TempDir())
	shell(t, "testdata/manual", "tine index llvm-19 vendor")
}

var codeBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// runManualPage runs the examples of a page, in a directory that it returns. A text block is the output of the script
// before it, and a yaml block is the token file. A server is moved to a free port on loopback.
func runManualPage(t *testing.T, page string) string {
	content, err := os.ReadFile(filepath.Join("../../docs", page))
	must(t, err)
	dir := t.TempDir()
	output := ""
	tlstest.Write(t, filepath.Join(dir, "tine.crt"), filepath.Join(dir, "tine.key"))
	for _, block := range codeBlock.FindAllStringSubmatch(string(content), -1) {
		kind := block[1]
		text := block[2]
		switch {
		case kind == "text" && output != text:
			t.Errorf("%s shows\n%s\nbut its script prints\n%s", page, text, output)
		case kind == "yaml":
			must(t, os.WriteFile(filepath.Join(dir, "tokens.yaml"), []byte(text), 0o600))
		case kind == "sh" && strings.HasPrefix(text, "tine serve"):
			line := regexp.MustCompile(`\S+\.(yaml|crt|key)`).ReplaceAllString(text, dir+"/$0")
			t.Setenv("TINE_SERVER", startForTest(t, append(strings.Fields(line)[1:], "--listen", "127.0.0.1:0")...).URL)
		case kind == "sh":
			output = shell(t, dir, text)
		}
	}
	return dir
}

func TestAccessPage(t *testing.T) {
	indexManual(t)
	runManualPage(t, "access.md")
}

// The page on the API, a generated client and the official MCP SDK all ask a router and three shards.
func TestAPIPageAndOutsideClients(t *testing.T) {
	indexManual(t)
	freePorts := []string{"--listen", "127.0.0.1:0", "--gossip", "127.0.0.1:0"}
	var seeds []string
	for i := range 3 {
		args := []string{"shard", "--name", fmt.Sprint("shard-", i), "--data", t.TempDir(), "--drain-timeout", "0"}
		args = append(args, "--join", strings.Join(seeds, ","))
		seeds = append(seeds, startForTest(t, append(args, freePorts...)...).Gossip)
	}
	args := []string{"router", "--name", "router", "--join", strings.Join(seeds, ",")}
	t.Setenv("TINE_SERVER", startForTest(t, append(args, freePorts...)...).URL)
	shell(t, ".", `curl -fsS --retry 60 --retry-delay 1 "$TINE_SERVER/readyz"`)

	dir := runManualPage(t, "api.md")
	must(t, os.CopyFS(dir, os.DirFS("testdata/clients")))
	shell(t, dir, `
		npm ci --prefer-offline --ignore-scripts --no-audit --no-fund
		curl -fsS "$TINE_SERVER/openapi.json" >openapi.json
		npx --no-install openapi-typescript openapi.json --output api.ts
		npx --no-install tsc
		node out/generated.js
		node out/agent.js .mcp.json`)
}
