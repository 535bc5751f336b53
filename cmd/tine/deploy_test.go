package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/tine-search/tine/cmd/tine/internal/envflag"
)

// The deployments cannot all be run in a test, so their command lines and variables at least meet the parser.
func TestDeploymentsUseRealFlags(t *testing.T) {
	deploy := os.DirFS("../../deploy")
	for _, pattern := range []string{"compose/*.yaml", "kubernetes/*.yaml", "systemd/*"} {
		files, err := fs.Glob(deploy, pattern)
		must(t, err)
		commands := map[string]bool{}
		for _, file := range files {
			text, err := fs.ReadFile(deploy, file)
			must(t, err)
			for _, args := range commandLines(t, file, string(text)) {
				commands[args[0]] = true
				line := strings.Join(args, " ")
				if strings.Contains(line, "--anonymous") && !strings.Contains(line, "--allow-host") {
					t.Errorf("%s: tine %s is open to DNS rebinding", file, line)
				}
				if err := parseOnly(args); err != nil {
					t.Errorf("%s: tine %s: %v", file, line, err)
				}
			}
			for _, variable := range regexp.MustCompile(`TINE_[A-Z0-9_]+`).FindAllString(string(text), -1) {
				// The store reads this one itself.
				if variable != "TINE_S3_INSTANCE_ROLE" && !readsVariable(newRoot(), variable) {
					t.Errorf("%s: no command reads %s", file, variable)
				}
			}
		}
		for _, command := range []string{"shard", "router", "sync"} {
			if !commands[command] {
				t.Errorf("%s: found no tine %s", pattern, command)
			}
		}
	}
}

func parseOnly(args []string) error {
	cmd, flags, err := newRoot().Find(args)
	if err != nil {
		return err
	}
	if err := cmd.ParseFlags(flags); err != nil {
		return err
	}
	return errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}

func readsVariable(cmd *cobra.Command, variable string) (reads bool) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		reads = reads || envflag.Variable(flag) == variable
	})
	for _, child := range cmd.Commands() {
		reads = reads || readsVariable(child, variable)
	}
	return reads
}

// commandLines finds the arguments that a unit, or the containers of a YAML file, give to tine.
func commandLines(t *testing.T, file, text string) (lines [][]string) {
	if path.Ext(file) != ".yaml" {
		for _, match := range regexp.MustCompile(`(?m)^Exec\w+=\S*/tine (.*)`).FindAllStringSubmatch(text, -1) {
			lines = append(lines, strings.Fields(match[1]))
		}
		return lines
	}
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		var container struct {
			Image         string
			Command, Args []string
		}
		if node.Kind == yaml.MappingNode && node.Decode(&container) == nil && container.Image == "tine" {
			if args := slices.Concat(container.Command, container.Args); len(args) > 0 {
				lines = append(lines, args)
			}
		}
		for _, child := range node.Content {
			visit(child)
		}
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return lines
		} else if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		visit(&document)
	}
}
