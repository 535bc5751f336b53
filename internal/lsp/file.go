package lsp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sort"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lsp/document"
	"github.com/tine-search/tine/internal/lsp/retry"
	"github.com/tine-search/tine/internal/textfile"
)

// A file is a file as the user will see it, and how that differs from the index. It is not safe for concurrent use.
type file struct {
	// path is the repo's. It is absolute for a file outside the checkout.
	path string
	// local is the real path on this machine, and editorPath the editor's if the file is open.
	local, editorPath string
	text              *document.Text
	// needsCopy says that nothing is at local until location writes it.
	needsCopy bool

	// These are set by compare. A file that the index lacks is empty there.
	indexed          *document.Text
	toLocal, toIndex *document.Mapping

	outline  *symbol.Outline
	comments []symbol.Region
}

// read returns the buffer or else the file at a real path, or nil if there is neither.
func (r *request) read(path, local string) *file {
	f := &file{path: path, local: local}
	if f.text, f.editorPath = r.buffers.find(local); f.text != nil {
		return f
	}
	// Reading a pipe would never end.
	if info, err := os.Stat(local); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, err := textfile.Read(local)
	if err != nil {
		return nil
	}
	f.text = document.New(string(content)).InUTF8()
	return f
}

// readDocument returns a file that the editor names.
func (r *request) readDocument(editorPath string) (*file, error) {
	local := resolveDocument(editorPath)
	path, isInside := r.checkout.RepoPath(local)
	if _, copied, isCopy := parseCopy(r.config.CacheDir, local); isCopy {
		path = copied
	} else if !isInside {
		path = local
	}
	if open, isOpen := r.buffers[editorPath]; isOpen {
		return &file{path: path, local: local, editorPath: editorPath, text: open.text}, nil
	}
	if f := r.read(path, local); f != nil {
		return f, nil
	}
	return nil, fmt.Errorf("%s is neither open nor a file that can be read", editorPath)
}

// readCompared reads one of the editor's files, and compares it with its indexed version.
func (r *request) readCompared(ctx context.Context, editorPath string) (*file, error) {
	f, err := r.readDocument(editorPath)
	if err != nil {
		return nil, err
	}
	return f, r.compare(ctx, f)
}

// localPath returns where a file's path leads on this machine, or false if the checkout has no place for it.
func (r *request) localPath(path string) (string, bool) {
	if filepath.IsAbs(path) {
		return path, true
	}
	return r.checkout.LocalPath(path)
}

// open returns a file of the repo from the checkout or else as a copy, or nil if the index lacks it too.
func (r *request) open(ctx context.Context, path string) (*file, error) {
	if local, hasPlace := r.localPath(path); hasPlace {
		if f := r.read(path, local); f != nil {
			return f, nil
		}
	}
	return r.openCopy(ctx, path)
}

func (r *request) openCopy(ctx context.Context, path string) (*file, error) {
	indexed, err := r.fetch(ctx, path)
	if indexed == nil {
		return nil, err
	}
	f := &file{path: path, local: copyPath(r.config.CacheDir, r.checkout, path)}
	if f.text, f.editorPath = r.buffers.find(f.local); f.text == nil {
		f.text = indexed.InUTF8()
		f.needsCopy = true
	}
	return f, f.compareWith(ctx, indexed)
}

// fetch returns the indexed text of a file, or nil if the repo lacks it.
func (r *request) fetch(ctx context.Context, path string) (*document.Text, error) {
	if !filepath.IsLocal(path) {
		return nil, nil
	}
	key := snapshotKey{r.snapshot, path}
	if text, isKnown := r.caches.indexed.Get(key); isKnown {
		return text, nil
	}
	content, err := retry.Call(ctx, r.client.File, &api.FileRequest{At: r.at, Repo: r.checkout.Repo, Path: path})
	if retry.Is(err, api.NotFound) {
		r.caches.indexed.Add(key, nil, len(path))
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	text := document.New(string(textfile.Decode(content.Bytes)))
	r.caches.indexed.Add(key, text, len(path)+len(text.Content))
	return text, nil
}

// compare diffs a file with the index, once.
func (r *request) compare(ctx context.Context, f *file) error {
	if f.indexed != nil {
		return nil
	}
	indexed, err := r.fetch(ctx, f.path)
	if err != nil {
		return err
	}
	if indexed == nil {
		indexed = document.New("")
	}
	return f.compareWith(ctx, indexed)
}

func (f *file) compareWith(ctx context.Context, indexed *document.Text) (err error) {
	if f.toLocal, err = document.Compare(ctx, indexed, f.text); err == nil {
		f.indexed = indexed
		f.toIndex = f.toLocal.Reverse()
	}
	return err
}

// location converts a span for the editor, and makes sure that the file is there to open.
func (r *request) location(f *file, span document.Span) (protocol.Location, error) {
	if f.needsCopy {
		if err := writeCopy(r.config.CacheDir, r.checkout, f.path, f.text.Content); err != nil {
			return protocol.Location{}, err
		}
		f.needsCopy = false
	}
	editorPath := f.editorPath
	if editorPath == "" {
		editorPath = throughAliases(f.local, r.aliases)
	}
	return protocol.Location{URI: uri.File(editorPath), Range: f.text.Range(span, r.editor.encoding)}, nil
}

func (f *file) language() string {
	const headBytes = 1024
	return detect.Detect(f.path, []byte(f.text.Content[:min(len(f.text.Content), headBytes)])).Language
}

func (f *file) syntax() symbol.Syntax { return detect.SyntaxOf(f.language()) }

// symbols returns what the local text declares, in order.
func (f *file) symbols() []symbol.Symbol {
	if f.outline == nil {
		f.outline = lang.Scan(f.syntax(), []byte(f.text.Content), []int{0})
		f.outline.Symbols = slices.DeleteFunc(f.outline.Symbols, func(s symbol.Symbol) bool {
			return s.Flags&symbol.Hint != 0
		})
	}
	return f.outline.Symbols
}

// functionAt returns the outermost function whose lines hold an offset, or nil.
func (f *file) functionAt(offset int) *symbol.Symbol {
	line := f.text.LineOf(offset) + 1
	for i, s := range f.symbols() {
		if (s.Kind == symbol.Function || s.Kind == symbol.Method) && s.FirstLine <= line && line <= s.LastLine {
			return &f.symbols()[i]
		}
	}
	return nil
}

func (f *file) isComment(offset int) bool {
	if f.comments == nil {
		var start symbol.State
		f.comments = lang.Regions([]symbol.Region{}, f.syntax(), start, []byte(f.text.Content))
	}
	i := sort.Search(len(f.comments), func(i int) bool { return f.comments[i].End > offset })
	return i < len(f.comments) && f.comments[i].Start <= offset && !f.comments[i].IsString
}
