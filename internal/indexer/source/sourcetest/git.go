// Package sourcetest makes directories and git repositories for tests.
package sourcetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Write puts files, by slash-separated path, in a directory and returns it.
func Write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for path, content := range files {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Git runs git in a directory, with some input and without the user's configuration, and returns its trimmed output.
func Git(t testing.TB, dir, input string, arguments ...string) string {
	t.Helper()
	settings := []string{
		"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "core.fsync=none",
	}
	command := exec.CommandContext(t.Context(), "git", append(settings, arguments...)...)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	command.Stdin = strings.NewReader(input)
	var stderr strings.Builder
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("git %q: %v: %s", arguments, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Bare makes an empty bare repository whose HEAD is the branch main.
func Bare(t testing.TB, name string) string {
	t.Helper()
	dir := t.TempDir()
	Git(t, dir, "", "init", "--quiet", "--bare", "--template=", "--initial-branch=main", name+".git")
	return filepath.Join(dir, name+".git")
}

// Commit points a branch, by force, at a new commit of exactly these files, and returns its hash.
// The parent is a revision, or empty for none.
func Commit(t testing.TB, repository, branch, parent string, files map[string]string) string {
	t.Helper()
	var stream strings.Builder
	fmt.Fprintf(&stream, "commit refs/heads/%s\nmark :1\ncommitter test <test@example.invalid> 1 +0000\ndata 0\n", branch)
	if parent != "" {
		fmt.Fprintf(&stream, "from %s^0\ndeleteall\n", parent)
	}
	quoter := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for path, content := range files {
		fmt.Fprintf(&stream, "M 644 inline \"%s\"\ndata %d\n%s\n", quoter.Replace(path), len(content), content)
	}
	return Git(t, repository, stream.String()+"\nget-mark :1\n", "fast-import", "--quiet", "--force")
}
