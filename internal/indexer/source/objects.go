package source

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxIdleReaders bounds the git processes that wait for work, over all repositories. Each holds four descriptors.
const maxIdleReaders = 128

var errMissing = errors.New("no such object")

// pool lets all open trees of one repository use the same processes and listings, whoever opened them.
var pool = struct {
	sync.Mutex
	databases map[string]*database
	// idle has the most recently used last.
	idle []*reader
}{databases: map[string]*database{}}

// A database reads the objects of one git directory.
type database struct {
	gitDir string
	// users is guarded by pool.
	users int

	listing sync.Mutex
	// folders has, by path, the one that was listed last. Keeping all would take a gigabyte for a hundred branches.
	folders map[string]*folder
}

// A reader is one git cat-file process.
type reader struct {
	database *database
	command  *exec.Cmd
	stop     context.CancelFunc
	requests io.WriteCloser
	replies  *bufio.Reader
}

func acquireDatabase(gitDir string) *database {
	pool.Lock()
	defer pool.Unlock()
	d := pool.databases[gitDir]
	if d == nil {
		d = &database{gitDir: gitDir, folders: map[string]*folder{}}
		pool.databases[gitDir] = d
	}
	d.users++
	return d
}

func (d *database) release() {
	pool.Lock()
	d.users--
	if d.users > 0 {
		pool.Unlock()
		return
	}
	delete(pool.databases, d.gitDir)
	pool.Unlock()
	for r := d.takeIdle(); r != nil; r = d.takeIdle() {
		_ = r.close()
	}
}

func (d *database) takeIdle() *reader {
	pool.Lock()
	defer pool.Unlock()
	for i, r := range slices.Backward(pool.idle) {
		if r.database == d {
			pool.idle = slices.Delete(pool.idle, i, i+1)
			return r
		}
	}
	return nil
}

// putIdle returns a reader to the pool. If the pool is full, it ends the reader that has been idle for longest.
func (r *reader) putIdle() {
	var surplus *reader
	pool.Lock()
	if r.database.users == 0 {
		surplus = r
	} else {
		pool.idle = append(pool.idle, r)
	}
	if len(pool.idle) > maxIdleReaders {
		surplus = pool.idle[0]
		pool.idle = slices.Delete(pool.idle, 0, 1)
	}
	pool.Unlock()
	if surplus != nil {
		_ = surplus.close()
	}
}

func (d *database) startReader() (*reader, error) {
	ctx, stop := context.WithCancel(context.Background())
	r := &reader{database: d, stop: stop, command: gitCommand(ctx, "--git-dir="+d.gitDir, "cat-file", "--batch")}
	replies, err := r.command.StdoutPipe()
	if err == nil {
		r.requests, err = r.command.StdinPipe()
	}
	if err == nil {
		err = r.command.Start()
	}
	if err != nil {
		stop()
		return nil, fmt.Errorf("git: %w", err)
	}
	r.replies = bufio.NewReaderSize(replies, 64<<10)
	return r, nil
}

func (r *reader) close() error {
	_ = r.requests.Close()
	r.stop()
	return r.command.Wait()
}

// read appends the object that a name without line ends stands for, and returns its hash in hexadecimal.
func (d *database) read(ctx context.Context, name, kind string, buf []byte) (string, []byte, error) {
	r := d.takeIdle()
	if r == nil {
		var err error
		if r, err = d.startReader(); err != nil {
			return "", buf, err
		}
	}
	keep := context.AfterFunc(ctx, r.stop)
	hash, content, err := r.catFile(name, kind, buf)
	if keep() && (err == nil || errors.Is(err, errMissing)) {
		r.putIdle()
		return hash, content, err
	}
	// Ending the process is cheaper than reading past a huge object.
	_ = r.close()
	if ctx.Err() != nil {
		return "", buf, context.Cause(ctx)
	}
	if _, skipped := errors.AsType[*SkipError](err); skipped {
		return "", buf, err
	}
	return "", buf, gitError(r.command, err)
}

func (r *reader) catFile(name, kind string, buf []byte) (string, []byte, error) {
	if _, err := io.WriteString(r.requests, name+"\n"); err != nil {
		return "", buf, err
	}
	header, err := r.replies.ReadString('\n')
	if err != nil {
		return "", buf, err
	}
	if strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " ambiguous\n") {
		return "", buf, errMissing
	}
	hash, length, isKind := strings.Cut(strings.TrimSuffix(header, "\n"), " "+kind+" ")
	size, err := strconv.Atoi(length)
	if !isKind || err != nil {
		return "", buf, fmt.Errorf("wanted a %s, got %q", kind, header)
	}
	if size > MaxFileSize {
		return "", buf, &SkipError{Reason: TooLarge}
	}
	grown := slices.Grow(buf, size)[:len(buf)+size]
	if _, err = io.ReadFull(r.replies, grown[len(buf):]); err == nil {
		_, err = r.replies.Discard(1)
	}
	return hash, grown, err
}
