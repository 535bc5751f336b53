package lsp

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/indexer/indexertest"
)

const requestFailed = jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed)

func TestLifecycle(t *testing.T) {
	server := startTine(t, repos{"main": shapes(t)})
	dir := checkOut(t, t.TempDir(), shapes(t))
	early := server.session(t, dir).connect()
	early.expectError("textDocument/definition", early.at(mainFile, "^run"), jsonrpc2.ServerNotInitialized, "")
	early.notify("exit", nil)
	if err := early.ended(); !errors.Is(err, ErrNoShutdown) {
		t.Errorf("an exit without a shutdown gave %v", err)
	}

	e := server.session(t, dir).start()
	e.expectError("initialize", object{}, jsonrpc2.InvalidRequest, "already")
	e.expectError("textDocument/rename", object{}, jsonrpc2.MethodNotFound, "rename")
	e.expectError("textDocument/hover", object{"position": "here"}, jsonrpc2.InvalidParams, "")
	e.notify("textDocument/didOpen", object{"textDocument": 7})
	e.notify("$/unknown", object{})
	e.expect("definition", object{
		"textDocument": object{"uri": uri.File(e.absolute(mainFile))}, "position": object{"line": 900, "character": 900},
	})
	e.open(mainFile)
	e.texts[e.absolute(mainFile)] = "\n\n" + e.text(mainFile)
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": uri.File(e.absolute(mainFile)), "version": 2},
		"contentChanges": []object{{"text": e.text(mainFile)}},
	})
	e.expect("definition", e.at(mainFile, "+= ^total"), totalBody)
	must(t, e.try("shutdown", nil, nil))
	e.expectError("textDocument/definition", e.at(mainFile, "^run"), jsonrpc2.InvalidRequest, "shut down")
	e.notify("exit", nil)
	must(t, e.ended())
}

func TestEditorWithoutCapabilities(t *testing.T) {
	e := startTine(t, repos{"main": shapes(t)}).session(t, checkOut(t, t.TempDir(), shapes(t))).connect()
	must(t, e.try("initialize", object{"processId": nil, "rootUri": nil, "capabilities": object{}}, nil))
	if got := e.hover(mainFile, "+= ^total"); !strings.Contains(got, "function geo::total in lib/shape.cpp:12") {
		t.Errorf("the hover is %q", got)
	}
	flat := ask[[]struct{ Name, ContainerName string }](e, "textDocument/documentSymbol", e.at("lib/plain.c", "^"))
	if len(flat) != 4 || flat[1].Name != "x" || flat[1].ContainerName != "point" {
		t.Errorf("the symbols are %v", flat)
	}
}

func TestCancellation(t *testing.T) {
	server := startTine(t, repos{"main": shapes(t)})
	t.Run("store", func(t *testing.T) { testCancellation(t, server, client.InProcess(server)) })
	t.Run("server", func(t *testing.T) { testCancellation(t, server, dial(t, client.Config{Server: server.url})) })
}

func testCancellation(t *testing.T, server *tine, connected *client.Client) {
	arrived, dropped := make(chan struct{}), make(chan struct{})
	server.intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/references") {
			return false
		}
		close(arrived)
		<-r.Context().Done()
		close(dropped)
		return true
	}))
	e := server.session(t, checkOut(t, t.TempDir(), shapes(t))).through(connected).start()
	at := e.at(mainFile, "+= ^total")
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		e.expectError("textDocument/references", at, protocol.CodeRequestCancelled, "")
	}()
	<-arrived
	e.expect("definition", at, totalBody)
	// The connection numbers its requests from 1, and the first was initialize.
	e.notify("$/cancelRequest", object{"id": 2})
	<-answered
	<-dropped
}

func TestServerThatGoesDownAndComesBack(t *testing.T) {
	server := startTine(t, repos{"main": shapes(t)})
	down := new(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
	e := server.session(t, checkOut(t, t.TempDir(), shapes(t)))
	connect := e.config.Connect
	var hasStore atomic.Bool
	e.config.Connect = func() (*client.Client, error) {
		if !hasStore.Load() {
			return nil, errors.New("the store is empty")
		}
		return connect()
	}
	e.start().open(mainFile)
	at := e.at(mainFile, "+= ^total")
	e.expectError("textDocument/definition", at, requestFailed, "the store is empty")
	hasStore.Store(true)
	for range 2 {
		server.intercept.Store(down)
		e.expectError("textDocument/definition", at, requestFailed, "cannot reach")
		e.expectShown("cannot reach " + server.url)
		if got := ask[[]outlineNode](e, "textDocument/documentSymbol", at); len(got) != 3 {
			t.Errorf("without a server the outline is %v", got)
		}
		server.intercept.Store(nil)
		e.expect("definition", at, totalBody)
	}
}

// hangOn makes the server take the requests for a route, and never answer them.
func (s *tine) hangOn(route string) {
	s.intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		isHung := strings.HasSuffix(r.URL.Path, route)
		if isHung {
			<-r.Context().Done()
		}
		return isHung
	}))
}

func TestServerThatHangs(t *testing.T) {
	server := startTine(t, repos{"main": shapes(t)})
	dir := checkOut(t, t.TempDir(), shapes(t))
	server.hangOn("/repos")
	e := server.session(t, dir)
	e.config.ConnectTimeout = time.Millisecond
	e.start().expectError("textDocument/definition", e.at(mainFile, "+= ^total"), requestFailed, "not answered in 1ms")

	server.hangOn("/compare")
	e = server.session(t, dir)
	e.config.CompareTimeout = time.Millisecond
	got := e.start().hover(mainFile, "+= ^total")
	if !strings.Contains(got, "int total(") || !strings.Contains(got, "not compared in time") {
		t.Errorf("the hover is %q", got)
	}
}

func TestRateLimitIsWaitedOut(t *testing.T) {
	server := startTine(t, repos{"main": shapes(t)})
	var count atomic.Int32
	server.intercept.Store(new(func(w http.ResponseWriter, _ *http.Request) bool {
		isRefused := count.Add(1)%8 == 0
		if isRefused {
			w.WriteHeader(http.StatusTooManyRequests)
			_, _ = io.WriteString(w, `{"type": "urn:tine:problem:rate-limited", "detail": "slow down"}`)
		}
		return isRefused
	}))
	e := server.session(t, checkOut(t, t.TempDir(), shapes(t))).start()
	e.expect("references", e.at(mainFile, "+= ^total"), totalBody, totalHead, totalInMain, totalInCopy)
}

func TestNewGenerationIsFollowed(t *testing.T) {
	server := startTine(t, repos{"main": shapes(t)})
	e := server.session(t, checkOut(t, t.TempDir(), shapes(t))).start()
	e.expect("definition", e.at(mainFile, "+= ^total"), totalBody)

	newer := edited(t, shapes(t), shapeFile, "int total(", "int newer;\nint total(")
	newer = edited(t, newer, mainFile, "int run(", "\n\nint run(")
	generation := server.store.Run(indexertest.ChangeOf(repos{"main": newer})).Generation
	connected, err := e.config.Connect()
	must(t, err)
	_, err = connected.Repos(context.Background(), &api.ReposRequest{At: api.At{MinGeneration: generation}})
	must(t, err)
	e.expect("definition", e.at(mainFile, "+= ^total"), totalBody)
}

func TestChoiceOfRepo(t *testing.T) {
	fork := edited(t, shapes(t), shapeFile, "side * side", "side")
	server := startTine(t, repos{"main": shapes(t), "fork": fork})
	unknown := server.session(t, checkOut(t, t.TempDir(), tree{"main.cpp": "int main() {}\n"})).start()
	unknown.expectError("textDocument/definition", unknown.at("main.cpp", "^main"), requestFailed, "--repo NAME")
	unknown.expectShown("match a repo among fork, main")

	e := server.session(t, checkOut(t, t.TempDir(), fork))
	git := func(arguments ...string) {
		must(t, exec.Command("git", append([]string{"-C", e.dir}, arguments...)...).Run())
	}
	git("init", "--quiet")
	if got := e.start().hover(mainFile, "^run"); !strings.Contains(got, "of `fork`") {
		t.Errorf("by content the hover is %q", got)
	}
	git("config", "tine.repo", "main")
	if got := e.hover(mainFile, "^run"); !strings.Contains(got, "of `main`") {
		t.Errorf("once the repo is set the hover is %q", got)
	}
}
