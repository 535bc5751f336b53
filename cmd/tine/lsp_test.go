//go:build integration

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// neovimTranscript is what testdata/editor/drive.lua prints, but for the forks that the hover names.
const neovimTranscript = `definition lib/pump.cpp:2: fill(int litres) {}
definition include/pump.h:2: Pump {
definition lib/pump.cpp:4: fill(const char *amount) {}
reference copy of gen/Rinse.inc:1: fill(9); }
reference include/pump.h:4: fill(int litres);
reference lib/main.cpp:4: fill(2);
reference lib/main.cpp:7: fill(1);
reference lib/pump.cpp:3: fill(int litres) {}
caller rinse at copy of gen/Rinse.inc:1: fill(9); }
caller start at lib/main.cpp:7: fill(1);
caller top at lib/main.cpp:4: fill(2);
hover '''cpp
hover void Pump::fill(int litres)
hover '''
hover '''text
hover Adds *some* litres.
hover '''
hover method 'Pump::fill' in 'lib/pump.cpp:3' of 'main'
hover Differs in %s.
definition copy of gen/Rinse.inc:1: rinse(Pump &pump) { pump.fill(9); }
read-only true
definition lib/pump.cpp:3: fill(int litres) {}
definition lib/Parts.td:1: Part;
servers 1
`

// Neovim starts the binary with the manual's own lines.
func TestNeovim(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	must(t, err)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	shell(t, ".", fmt.Sprintf("go build -o %q .", dir+"/bin/tine"))
	t.Setenv("PATH", dir+"/bin:"+os.Getenv("PATH"))
	must(t, os.WriteFile(dir+"/init.lua", []byte(manualBlock(t, "editors.md", "lua")), 0o600))
	driver, err := filepath.Abs("testdata/editor/drive.lua")
	must(t, err)
	indexEditorProject(t, dir)
	token := shell(t, dir, "tine token editor --repos main --repos fork --tokens tokens.yaml")
	serve := []string{"serve", "--store", dir + "/store", "--listen", "127.0.0.1:0", "--page-timeout", "0"}
	server := startForTest(t, append(serve, "--tokens", dir+"/tokens.yaml")...)

	for _, test := range []struct {
		name, forks string
		env         []string
	}{
		{"store", "'fork', 'secret'", []string{"TINE_SERVER=", "TINE_STORE=" + dir + "/store"}},
		{"server", "'fork'", []string{"TINE_SERVER=" + server.URL, "TINE_TOKEN=" + token}},
	} {
		t.Run(test.name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), nvim, "--headless", "-n", "-i", "NONE", "-u", dir+"/init.lua",
				"lib/main.cpp", "-S", driver)
			cmd.Dir = dir + "/checkout"
			cmd.Env = append(cmd.Environ(), test.env...)
			home := t.TempDir()
			for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
				cmd.Env = append(cmd.Env, name+"="+home)
			}
			cmd.Stderr = t.Output()
			got, err := cmd.Output()
			want := strings.ReplaceAll(fmt.Sprintf(neovimTranscript, test.forks), "'", "`")
			if err != nil || string(got) != want {
				t.Errorf("Neovim ended with %v, and showed\n%s\nwant\n%s", err, got, want)
			}
		})
	}
}

// manualBlock returns the first code block of a language in a page.
func manualBlock(t *testing.T, page, language string) string {
	content, err := os.ReadFile(filepath.Join("../../docs", page))
	must(t, err)
	for _, block := range codeBlock.FindAllStringSubmatch(string(content), -1) {
		if block[1] == language {
			return block[2]
		}
	}
	t.Fatalf("%s has no %s block", page, language)
	return ""
}

// indexEditorProject makes DIR/store and DIR/checkout.
func indexEditorProject(t *testing.T, dir string) {
	archive, err := txtar.ParseFile("testdata/editor/project.txtar")
	must(t, err)
	must(t, txtar.Write(archive, dir+"/main"))
	shell(t, dir, `
		for repo in fork secret; do
			cp -r main $repo
			sed "s/litres) {}/litres) { int $repo; }/" main/lib/pump.cpp >$repo/lib/pump.cpp
		done
		tine index --store store main fork secret
		cp -r main checkout
		rm -r checkout/gen`)
}
