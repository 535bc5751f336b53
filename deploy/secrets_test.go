//go:build integration

package deploy

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// Git and ssh are asked what they make of the sync pod's variables. Neither connects to anything.
func TestSyncFindsItsGitSecret(t *testing.T) {
	var deployment struct {
		Spec struct {
			Template struct {
				Spec struct {
					Containers []struct {
						Env []struct{ Name, Value string }
					}
				}
			}
		}
	}
	must(t, yaml.Unmarshal([]byte(read(t, "kubernetes/sync.yaml")), &deployment))
	secret := sourcetest.Write(t, t.TempDir(), map[string]string{"credentials": "https://bot:token@git.invalid\n"})
	for _, variable := range deployment.Spec.Template.Spec.Containers[0].Env {
		t.Setenv(variable.Name, strings.ReplaceAll(variable.Value, "/etc/tine/git", secret))
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_TERMINAL_PROMPT", "0")
	got := run(t, "url=https://git.invalid/a.git\n", "git", "credential", "fill")
	if !strings.Contains(got, "password=token") {
		t.Errorf("git finds %s", got)
	}
	settings := run(t, "", "sh", "-c", "$GIT_SSH_COMMAND -F none -G 127.0.0.1")
	for _, want := range []string{"identityfile " + secret + "/identity", "knownhostsfile " + secret + "/known_hosts"} {
		if !strings.Contains(settings, want) {
			t.Errorf("ssh has no %s", want)
		}
	}
}
