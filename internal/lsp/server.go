// Package lsp is a language server that answers from a Tine.
//
// The index holds one version of a file and the editor another, so a request takes three steps:
//
//  1. subject.go finds what the cursor means, in the index's terms. It maps the position through a diff or, near an
//     edit, runs the C++ front end on the buffer (headers.go).
//  2. The file of the method, such as references.go, asks Tine, at one generation.
//  3. locate.go maps each result to the buffer, the file on disk or a copy (copies.go), and recheck.go adds what has
//     been typed since.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"runtime/debug"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/api/client"
)

// These are the usual values of Config's fields.
const (
	DefaultLimit          = 10_000
	DefaultConnectTimeout = 15 * time.Second
	DefaultCompareTimeout = 2 * time.Second
)

// Config sets up a server.
type Config struct {
	// Connect is called when Tine is first needed, and again after it has failed. The caller of Serve closes the client.
	Connect func() (*client.Client, error)
	// Repo, if set, is the repo of every workspace.
	Repo string
	// CacheDir gets the copies of files that a checkout lacks.
	CacheDir string
	// Limit bounds the results of one request.
	Limit int
	// ConnectTimeout bounds the first call of each request, so that a server which hangs is reported.
	ConnectTimeout time.Duration
	// CompareTimeout is how long a hover waits for the comparison of forks.
	CompareTimeout time.Duration

	Version string
	Log     *slog.Logger
}

// ErrNoShutdown says that the editor left without a shutdown request, for which the protocol asks exit status 1.
var ErrNoShutdown = errors.New("the editor did not shut the server down")

type server struct {
	config    Config
	conn      jsonrpc2.Conn
	workspace *workspace
	caches    *caches
	messages  *messages

	// ctx ends with the session. work counts what may still use the client.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup

	// mu is held while a message is taken in, so that messages apply in order.
	mu         sync.Mutex
	editor     *editor
	isShutDown bool
	buffers    buffers
	// running cancels each request. The library's CancelHandler uses a message's context after it is recycled.
	running map[jsonrpc2.ID]context.CancelFunc
}

// Serve speaks the protocol until the editor exits or closes its end, or the context ends.
func Serve(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	config.CacheDir = resolveDocument(config.CacheDir)
	s := &server{config: config, caches: newCaches(), buffers: buffers{}, running: map[jsonrpc2.ID]context.CancelFunc{}}
	s.ctx, s.stop = context.WithCancel(ctx)
	defer s.stop()
	s.conn = jsonrpc2.NewConn(newStream(in, out, s.stop))
	s.messages = &messages{conn: s.conn}
	s.workspace = newWorkspace(config, s.messages)
	s.conn.Go(s.ctx, s.handle)

	// Nothing can interrupt a read of standard input, so this does not wait for the connection to close.
	var err error
	select {
	case <-s.ctx.Done():
	case <-s.conn.Done():
		err = s.conn.Err()
	}
	s.mu.Lock()
	s.stop()
	isShutDown := s.isShutDown
	s.mu.Unlock()
	s.work.Wait()
	switch {
	case err != nil:
		return fmt.Errorf("the editor's messages are not understood: %w", err)
	case !isShutDown && ctx.Err() == nil:
		return ErrNoShutdown
	}
	return nil
}

// handle is called for one message at a time. It lets the next one in before it does anything slow.
func (s *server) handle(delivery context.Context, message *jsonrpc2.Request) (result any, err error) {
	s.mu.Lock()
	r, result, err := s.dispatch(message)
	if r == nil {
		s.mu.Unlock()
		return result, err
	}
	ctx, cancel := context.WithCancel(s.ctx)
	id := message.ID()
	s.running[id] = cancel
	s.work.Add(1)
	s.mu.Unlock()
	defer func() {
		cancel()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, id)
		s.work.Done()
	}()
	jsonrpc2.Async(delivery)
	defer func() {
		if panicked := recover(); panicked != nil {
			s.config.Log.Error("a request panicked", "method", message.Method(), "stack", string(debug.Stack()))
			err = jsonrpc2.Errorf(jsonrpc2.InternalError, "tine: %v", panicked)
		}
	}()
	if result, err = methods[message.Method()](r, ctx, message.Params()); err != nil {
		return nil, s.responseError(ctx, message.Method(), err)
	}
	return result, nil
}

// dispatch answers what is quick or must keep its order. For the rest it returns a request that has the buffers of now.
func (s *server) dispatch(message *jsonrpc2.Request) (*request, jsonrpc2.RawMessage, error) {
	name := message.Method()
	switch {
	case name == protocol.MethodExit:
		s.stop()
	case !message.IsCall():
		// An error from a notification would close the connection.
		if err := s.notified(name, message.Params()); err != nil {
			s.config.Log.Warn("a notification was dropped", "method", name, "error", err)
		}
	case s.isShutDown || s.ctx.Err() != nil:
		return nil, nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	case name == protocol.MethodInitialize:
		result, err := s.initialize(message.Params())
		return nil, result, err
	case s.editor == nil:
		return nil, nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case name == protocol.MethodShutdown:
		s.isShutDown = true
	case methods[name] == nil:
		return nil, nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "tine does not serve %s", name)
	default:
		return s.newRequest(), nil, nil
	}
	return nil, nil, nil
}

func (s *server) newRequest() *request {
	return &request{
		config: &s.config, workspace: s.workspace, caches: s.caches, messages: s.messages,
		editor: *s.editor, buffers: maps.Clone(s.buffers),
	}
}

func (s *server) notified(name string, params []byte) error {
	if s.editor == nil || s.isShutDown || s.ctx.Err() != nil {
		return nil
	}
	switch name {
	case protocol.MethodCancelRequest:
		return s.cancel(params)
	case protocol.MethodTextDocumentDidOpen:
		opened, err := s.buffers.open(params)
		s.inBackground(name, opened, (*request).preloadHeaders)
		return err
	case protocol.MethodTextDocumentDidChange:
		firstEdited, err := s.buffers.change(params, s.editor.encoding)
		s.inBackground(name, firstEdited, (*request).preloadHeaders)
		return err
	case protocol.MethodTextDocumentDidClose:
		return s.buffers.close(params)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return s.editor.changeFolders(params)
	}
	return nil
}

func (s *server) cancel(raw []byte) error {
	params, err := decode[protocol.CancelParams](raw)
	if err != nil {
		return err
	}
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if cancel := s.running[id]; cancel != nil {
		cancel()
	}
	return nil
}

// inBackground does for a file what its next request would have to wait for. It tells the user early if that fails.
func (s *server) inBackground(method, editorPath string, prepare func(*request, context.Context, string) error) {
	if editorPath == "" {
		return
	}
	r := s.newRequest()
	s.work.Go(func() {
		defer func() {
			if panicked := recover(); panicked != nil {
				s.config.Log.Error("a notification panicked", "panic", panicked, "stack", string(debug.Stack()))
			}
		}()
		if err := prepare(r, s.ctx, editorPath); err != nil {
			_ = s.responseError(s.ctx, method, err)
		}
	})
}
