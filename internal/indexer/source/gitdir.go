package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A GitDir is the path of a bare repository that Tine made in its cache. It may be deleted at any time.
type GitDir string

// Exists reports whether the repository is there.
func (d GitDir) Exists() bool { return isGitDir(string(d)) }

// create makes the repository unless it exists. The format is stated, since the user's default may be another.
func (d GitDir) create(ctx context.Context, objectFormat string) error {
	if d.Exists() {
		return nil
	}
	parent := filepath.Dir(string(d))
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	temp, err := os.MkdirTemp(parent, "mirror-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	command := gitCommand(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+objectFormat, "--", temp)
	if _, err := runGit(ctx, command); err != nil {
		return err
	}
	// Another writer may have been first.
	if err := os.Rename(temp, string(d)); err != nil && !d.Exists() {
		return err
	}
	return nil
}

// Shallow returns the commits whose parents the repository lacks, one to a line.
func (d GitDir) Shallow() string {
	listing, _ := os.ReadFile(filepath.Join(string(d), "shallow")) // A complete repository has no such file.
	return string(listing)
}

func (d GitDir) command(ctx context.Context, input string, arguments []string) *exec.Cmd {
	command := gitCommand(ctx, append([]string{"--git-dir=" + string(d)}, arguments...)...)
	if input != "" {
		command.Stdin = strings.NewReader(input)
	}
	return command
}

// Read runs a git command that writes nothing, and passes its output to consume. It ends git if consume fails, and
// returns that error. No configuration of the user's or the system's applies, and paths are literal.
func (d GitDir) Read(ctx context.Context, input string, consume func(io.Reader) error, arguments ...string) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	command := d.command(running, input, arguments)
	command.Env = slices.Concat(gitEnvironment, []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_LITERAL_PATHSPECS=1",
	})
	// Blame reads .mailmap from the working directory.
	command.Dir = string(d)
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return fmt.Errorf("git: %w", err)
	}
	consumeErr := consume(out)
	if consumeErr != nil {
		stop()
	}
	err = command.Wait()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case consumeErr != nil:
		return consumeErr
	case err != nil:
		return gitError(command, err)
	}
	return nil
}

// Write runs a git command that changes the repository. First it removes what killed writers have left behind.
func (d GitDir) Write(ctx context.Context, input string, arguments ...string) error {
	return d.write(ctx, d.command(ctx, input, arguments))
}

func (d GitDir) write(ctx context.Context, command *exec.Cmd) error {
	lock, err := d.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	// Git outlives a Tine that is killed, and so must the lock.
	command.ExtraFiles = []*os.File{lock}
	_, err = runGit(ctx, command)
	// Git leaves out the refs of a shallow source with only a warning.
	if stderr, _ := command.Stderr.(*stderrBuffer); bytes.Contains(stderr.text, []byte("shallow roots")) {
		return errShallowSource
	}
	return err
}

var errShallowSource = errors.New("the source is shallow")

// lock takes the lock that all writers share. One that finds itself alone knows that any temporary file is stale.
func (d GitDir) lock() (*os.File, error) {
	lock, err := os.OpenFile(filepath.Join(string(d), "writers"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil {
		d.removeLeftovers()
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = unix.Flock(int(lock.Fd()), unix.LOCK_SH)
	}
	// On a file system without locks, nobody is ever alone.
	return lock, nil
}

// removeLeftovers does what it can: git reports any lock that remains.
func (d GitDir) removeLeftovers() {
	_ = filepath.WalkDir(string(d), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil
		}
		for _, pattern := range []string{"tmp_*", ".tmp-*", "shallow_*", "*.lock", "*.keep", "gc.pid", "packed-refs.new"} {
			if matched, _ := filepath.Match(pattern, entry.Name()); matched {
				_ = os.Remove(path)
			}
		}
		return nil
	})
}
