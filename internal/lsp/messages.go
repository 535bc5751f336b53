package lsp

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lsp/retry"
	"github.com/tine-search/tine/internal/terminal"
)

// messages tells the user what an answer cannot.
type messages struct {
	conn jsonrpc2.Conn

	mu          sync.Mutex
	lastFailure string
}

func (m *messages) show(ctx context.Context, kind protocol.MessageType, format string, args ...any) {
	m.send(ctx, protocol.MethodWindowShowMessage, kind, fmt.Sprintf(format, args...))
}

// log writes to the editor's log of the server.
func (m *messages) log(ctx context.Context, format string, args ...any) {
	m.send(ctx, protocol.MethodWindowLogMessage, protocol.MessageTypeInfo, fmt.Sprintf(format, args...))
}

func (m *messages) send(ctx context.Context, method string, kind protocol.MessageType, text string) {
	params, err := protocol.Marshal(&protocol.ShowMessageParams{Type: kind, Message: "tine: " + terminal.Safe(text)})
	if err == nil {
		// If the editor is gone, the connection ends by itself.
		_ = m.conn.Notify(ctx, method, jsonrpc2.RawMessage(params))
	}
}

// isRepeat notes a failure, and reports whether the last one was the same.
func (m *messages) isRepeat(failure string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	isRepeat := m.lastFailure == failure
	m.lastFailure = failure
	return isRepeat
}

// responseError turns a failure into the protocol's error. It shows it too, since some editors say only
// "no locations found".
func (s *server) responseError(ctx context.Context, method string, err error) error {
	if ctx.Err() != nil {
		return protocol.ErrRequestCancelled
	}
	if _, isRPCError := errors.AsType[*jsonrpc2.Error](err); isRPCError {
		return err
	}
	text := err.Error()
	switch {
	case retry.Is(err, api.Unauthorized):
		text += " (set TINE_TOKEN where the editor starts)"
	case retry.Is(err, api.NotFound):
		// The repo may have been removed or renamed.
		s.workspace.forget(ctx)
	}
	// Editors send notifications and hovers without being asked to.
	isAutomatic := methods[method] == nil || method == protocol.MethodTextDocumentHover
	if !s.messages.isRepeat(text) || !isAutomatic {
		s.messages.show(ctx, protocol.MessageTypeWarning, "%s", text)
	}
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), "tine: "+terminal.Safe(text))
}

// reportLimit tells the user that a list is not whole.
func (r *request) reportLimit(ctx context.Context, count int, what, command string) {
	r.messages.show(ctx, protocol.MessageTypeWarning,
		"these are only the first %d %s; 'tine %s' lists more", count, what, command)
}
