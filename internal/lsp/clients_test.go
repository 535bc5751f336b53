package lsp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/uri"
)

func TestInputThatIsNotTheProtocol(t *testing.T) {
	err := Serve(t.Context(), Config{}, strings.NewReader("hello\r\n\r\n"), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "not understood") {
		t.Errorf("got %v", err)
	}
}

func TestMalformedMessageIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	var in, out bytes.Buffer
	for _, body := range []string{
		`{"jsonrpc": "2.0",`, `{"jsonrpc": "2.0", "id": 1}`, `{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}`,
	} {
		fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	if err := Serve(t.Context(), Config{}, &in, &out); !errors.Is(err, ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
	for _, want := range []string{`"id":null,"error":{"code":-32700`, `"id":null,"error":{"code":-32600`, `"id":2,`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q lacks %s", &out, want)
		}
	}
}

func TestEditorThatBendsTheProtocol(t *testing.T) {
	e := startTine(t, repos{"main": shapes(t)}).session(t, checkOut(t, t.TempDir(), shapes(t))).connect()
	// Lua writes an empty table as an array, and older editors have a boolean for tagSupport.
	must(t, e.try("initialize", object{"rootPath": e.dir, "capabilities": object{
		"general": []string{}, "textDocument": object{
			"completion": object{"completionItem": object{"tagSupport": true}},
			"hover":      object{"contentFormat": []string{"markdown"}},
		},
	}}, nil))
	e.expectSymbols("geo::total", totalBody)
	if got := e.hover(mainFile, "+= ^total"); !strings.Contains(got, "```") {
		t.Errorf("the hover is %q", got)
	}

	e.open(mainFile)
	e.texts[e.absolute(mainFile)] = "\n\n" + e.text(mainFile)
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": uri.File(e.absolute(mainFile)), "version": nil},
		"contentChanges": []object{{"range": nil, "rangeLength": nil, "text": e.text(mainFile)}},
	})
	e.expect("references", e.at(mainFile, "+= ^total"), totalBody, totalHead, totalInMain, totalInCopy)
}

func TestBuildDirectoryThatIsALink(t *testing.T) {
	const generated = "gen/GenOps.inc"
	e := startTine(t, repos{"main": shapes(t)}).session(t, checkOut(t, t.TempDir(), shapes(t)))
	build := checkOut(t, t.TempDir(), tree{"GenOps.inc": shapes(t)[generated]})
	must(t, os.Symlink(build, filepath.Join(e.dir, "gen")))
	must(t, os.Mkdir(filepath.Join(e.dir, ".git"), 0o700))
	e.start().replace(generated, "inline", "\n\ninline")
	e.expect("definition", e.at(mainFile, "^generated("), generated+": inline int [generated](geo::Shape &shape) {")
	e.expect("definition", e.at(generated, "^total"), totalBody)
}
