package harness

import (
	"errors"
	"os/exec"
)

// RipgrepFlags make ripgrep read the files that Tine indexes, and end lines where Tine does.
// Without a mapping it looks for a NUL byte in the whole file, not only at its start.
var RipgrepFlags = []string{"--no-config", "--hidden", "--no-ignore", "--no-mmap", "--crlf"}

// FoundNothing says whether an error is only ripgrep's exit status for no match.
func FoundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
