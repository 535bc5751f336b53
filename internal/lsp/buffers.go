package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tine-search/tine/internal/lsp/document"
)

// A buffer is a file as the editor has it.
type buffer struct {
	// realPath is its path from resolveDocument.
	realPath string
	text     *document.Text
	isEdited bool
}

// buffers are the open files, by their paths as the editor spells them.
type buffers map[string]buffer

// open returns the path of the file, or "" if the document is none, as one that was never saved.
func (b buffers) open(raw []byte) (string, error) {
	params, err := decode[protocol.DidOpenTextDocumentParams](raw)
	if err != nil {
		return "", err
	}
	path := pathOf(params.TextDocument.URI)
	if path != "" {
		b[path] = buffer{realPath: resolveDocument(path), text: document.New(params.TextDocument.Text)}
	}
	return path, nil
}

// didChangeParams takes a range of null for the whole text. The library's type takes it for the start of the text.
type didChangeParams struct {
	TextDocument struct {
		URI uri.URI `json:"uri"`
	} `json:"textDocument"`
	ContentChanges []struct {
		Range *protocol.Range `json:"range"`
		Text  string          `json:"text"`
	} `json:"contentChanges"`
}

// change returns the path of the file if this is its first change.
func (b buffers) change(raw []byte, encoding protocol.PositionEncodingKind) (firstEdited string, _ error) {
	params, err := decode[didChangeParams](raw)
	if err != nil {
		return "", err
	}
	path := pathOf(params.TextDocument.URI)
	changed, isOpen := b[path]
	if !isOpen {
		return "", nil
	}
	for _, change := range params.ContentChanges {
		if change.Range == nil {
			changed.text = document.New(change.Text)
		} else {
			changed.text = changed.text.Replace(*change.Range, change.Text, encoding)
		}
	}
	if !changed.isEdited {
		firstEdited = path
	}
	changed.isEdited = true
	b[path] = changed
	return firstEdited, nil
}

func (b buffers) close(raw []byte) error {
	params, err := decode[protocol.DidCloseTextDocumentParams](raw)
	if err == nil {
		delete(b, pathOf(params.TextDocument.URI))
	}
	return err
}

// find returns the buffer of a real path, and the editor's spelling of that.
func (b buffers) find(resolved string) (text *document.Text, editorPath string) {
	for path, open := range b {
		// One file may be open under two names. The choice must not depend on the order of a map.
		if open.realPath == resolved && (text == nil || path < editorPath) {
			text, editorPath = open.text, path
		}
	}
	return text, editorPath
}
