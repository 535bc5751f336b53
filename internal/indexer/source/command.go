package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

var gitSettings = []string{
	// A repository's own configuration must not run programs.
	"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
	// These bound the memory of each git process.
	"-c", "core.packedGitLimit=256m", "-c", "core.packedGitWindowSize=32m",
	"-c", "core.deltaBaseCacheLimit=64m", "-c", "core.bigFileThreshold=32m",
}

var gitEnvironment = []string{
	"GIT_ALLOW_PROTOCOL=" + strings.Join(protocols, ":"),
	"GIT_NO_REPLACE_OBJECTS=1",
	// A blobless clone would fetch once for every file.
	"GIT_NO_LAZY_FETCH=1",
	"GIT_OPTIONAL_LOCKS=0",
	"GIT_TERMINAL_PROMPT=0",
	"LC_ALL=C",
}

// repositoryVariables are set for git's hooks, and would point each of our commands at the hook's repository.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_PREFIX", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
}

func gitCommand(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", slices.Concat(gitSettings, arguments)...)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		// Traces would put credentials in our messages.
		return slices.Contains(repositoryVariables, name) || strings.HasPrefix(name, "GIT_TRACE") ||
			name == "GIT_CURL_VERBOSE"
	}), gitEnvironment...)
	// In a session of its own, ssh cannot wait at a prompt, and git's helpers can be ended with it.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// On SIGTERM git removes its lock files.
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
	command.WaitDelay = 2 * time.Second
	command.Stderr = &stderrBuffer{}
	return command
}

// checkGitVersion fails unless git can fetch with --stdin, which came with 2.29.
var checkGitVersion = sync.OnceValue(func() error {
	ctx := context.Background()
	version, err := runGit(ctx, gitCommand(ctx, "version"))
	if err != nil {
		return fmt.Errorf("git 2.29 or later must be installed: %w", err)
	}
	return checkVersion(version)
})

func checkVersion(version string) error {
	var major, minor int
	_, err := fmt.Sscanf(version, "git version %d.%d", &major, &minor)
	if err == nil && (major < 2 || major == 2 && minor < 29) {
		return fmt.Errorf("git 2.29 or later must be installed, and this is %s", strings.TrimSpace(version))
	}
	return nil
}

// runGit runs a command from gitCommand. Its error holds what git wrote to its standard error.
func runGit(ctx context.Context, command *exec.Cmd) (string, error) {
	var out strings.Builder
	command.Stdout = &out
	// A credential cache or an ssh master may outlive git and keep its pipes.
	if err := command.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		return "", gitError(command, err)
	}
	return out.String(), nil
}
