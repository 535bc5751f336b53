// Package ctags gets symbols from Universal Ctags, for the languages that have no scanner in package lang.
package ctags

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/lang/symbol"
)

const (
	// maxSize keeps data dumps away from parsers that are not linear.
	maxSize = 4 << 20
	// maxLine skips minified code: each tag costs ctags, and then findWord, a pass over its line.
	maxLine = 64 << 10
	// defaultTimeout is for one file. Only a parser that loops reaches it.
	defaultTimeout = time.Minute
)

// ErrFailed says that ctags crashed, hung or gave up on a file.
var ErrFailed = errors.New("ctags failed")

// programs are the names that Universal Ctags is installed under. Plain ctags is often another program.
var programs = []string{"ctags-universal", "universal-ctags", "uctags", "ctags"}

// Check reports whether Universal Ctags can be run.
func Check() error {
	var t Tagger
	defer t.Close()
	return t.start()
}

// A Tagger keeps one ctags process, from the first file that needs it until Close. The zero Tagger is ready.
// It is not safe for concurrent use.
type Tagger struct {
	process *exec.Cmd
	input   io.WriteCloser
	output  io.ReadCloser
	replies *bufio.Reader
	// timeout, if set, replaces defaultTimeout.
	timeout time.Duration
}

func (t *Tagger) start() error {
	for _, program := range programs {
		path, err := exec.LookPath(program)
		if err != nil {
			continue
		}
		if err := t.run(path); err != nil {
			t.Close()
			return fmt.Errorf("%s is not Universal Ctags with the interactive feature: "+
				"install the package universal-ctags (%w)", path, err)
		}
		return nil
	}
	return errors.New("there is no ctags in PATH: install the package universal-ctags")
}

func (t *Tagger) run(path string) error {
	// Without --options=NONE, ctags would obey .ctags.d in the working directory, which may be an indexed tree.
	args := []string{"--quiet", "--options=NONE", "--_interactive", "--fields=NnesKi"}
	process := exec.Command(path, args...) //nolint:gosec,noctx // Close ends it.
	input, err := process.StdinPipe()
	if err != nil {
		return err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	t.process = process
	t.input = input
	t.output = output
	t.replies = bufio.NewReader(output)
	return t.withTimeout(func() error {
		_, err := t.next()
		return err
	})
}

// withTimeout aborts an exchange that takes too long. Killing the process would not do: if it is a wrapper,
// its child keeps the pipes open.
func (t *Tagger) withTimeout(exchange func() error) error {
	input := t.input
	output := t.output
	timeout := cmp.Or(t.timeout, defaultTimeout)
	timer := time.AfterFunc(timeout, func() {
		_ = input.Close()
		_ = output.Close()
	})
	err := exchange()
	if !timer.Stop() {
		return fmt.Errorf("it gave no answer in %g s", timeout.Seconds())
	}
	return err
}

// Close ends the process, if there is one.
func (t *Tagger) Close() {
	if t.process != nil {
		// It has nothing to save, and may be stuck.
		_ = t.process.Process.Kill()
		_ = t.process.Wait()
		t.process = nil
	}
}

// Add puts a file's tags into its outline, if its syntax is marked symbol.FromCtags and it is within the limits.
func (t *Tagger) Add(outline *symbol.Outline, syntax symbol.Syntax, text []byte) error {
	if syntax&symbol.FromCtags == 0 || len(text) > maxSize {
		return nil
	}
	syntax &^= symbol.FromCtags
	lines := bytes.Split(text, []byte("\n"))
	if slices.ContainsFunc(lines, func(line []byte) bool { return len(line) > maxLine }) {
		return nil
	}
	if t.process == nil {
		if err := t.start(); err != nil {
			return err
		}
	}
	var tags []reply
	err := t.withTimeout(func() (err error) {
		// The Kotlin parser loops on a byte that is not UTF-8, even in a comment.
		tags, err = t.generateTags("file."+extensions[syntax], bytes.ToValidUTF8(text, []byte("_")))
		return err
	})
	if err != nil {
		t.Close()
		return fmt.Errorf("%w: %w", ErrFailed, err)
	}
	outline.Symbols = append(outline.Symbols, symbolsOf(tags, lines, separators[syntax])...)
	outline.Sort()
	return nil
}

func (t *Tagger) generateTags(name string, text []byte) (tags []reply, _ error) {
	// ctags reads all of the text before it writes, so neither pipe can fill while the other waits.
	const request = `{"command":"generate-tags","filename":%q,"size":%d}` + "\n%s"
	if _, err := fmt.Fprintf(t.input, request, name, len(text), text); err != nil {
		return nil, err
	}
	for {
		switch r, err := t.next(); {
		case err != nil:
			return nil, err
		case r.Type == "completed":
			return tags, nil
		case r.Type == "tag":
			tags = append(tags, r)
		case r.Fatal:
			return nil, errors.New(strings.TrimSpace(r.Message))
		}
	}
}

func (t *Tagger) next() (r reply, _ error) {
	line, err := t.replies.ReadBytes('\n')
	if err != nil {
		return r, errors.New("it stopped without an answer")
	}
	// A field without a value is false, whatever its type. The others are decoded all the same.
	err = json.Unmarshal(line, &r)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
		return r, nil
	}
	return r, err
}
