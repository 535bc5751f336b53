package httpapi

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/access"
)

// octetStream is the content type of every file, so that no browser runs or renders what a repo holds.
const octetStream = "application/octet-stream"

var bufferPool = sync.Pool{New: func() any { return new([]byte) }}

func putBuffer(buffer *[]byte) {
	if cap(*buffer) <= 1<<20 {
		*buffer = (*buffer)[:0]
		bufferPool.Put(buffer)
	}
}

// respond calls the service within the time limit and writes the response, or a 304 if the client's ETag matches.
func respond[Request api.Request, Response any](
	s *Server, w http.ResponseWriter, r *http.Request,
	request Request, call func(context.Context, Request) (*Response, error),
) {
	limit := s.timeLimit(api.TakesLong(request))
	ctx, cancel := withTimeout(r.Context(), limit)
	defer cancel()
	w.Header().Set("Cache-Control", access.CacheControl(r))
	cached := r.Header.Get("If-None-Match")
	if cached != "" && !api.UsesHistory(request) && notModified(w, cached, s.etag(ctx, r, request.GetAt())) {
		return
	}
	result, err := call(ctx, request)
	if err != nil {
		writeProblem(w, r, api.WrapTimeout(ctx, limit, err))
		return
	}
	if generation := etagGeneration(result); generation != 0 && !api.UsesHistory(request) {
		// With a cursor, the generation is known only from the response.
		tag := s.etag(ctx, r, api.At{Generation: generation})
		if notModified(w, cached, tag) {
			return
		}
		if tag != "" {
			w.Header().Set("Etag", tag)
		}
	}
	if content, ok := any(result).(*api.Content); ok {
		ctx, cancel := withTimeout(r.Context(), s.config.StreamTimeout)
		defer cancel()
		writeContent(ctx, w, content)
		return
	}
	buffer := bufferPool.Get().(*[]byte)
	defer putBuffer(buffer)
	if *buffer, err = appendResponse(*buffer, result); err != nil {
		writeProblem(w, r, err)
		return
	}
	writeBody(w, "application/json", *buffer)
}

func writeBody(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // This fails only if the client has disconnected.
}

func writeContent(ctx context.Context, w http.ResponseWriter, content *api.Content) {
	header := w.Header()
	header.Set("Content-Disposition", attachment(content.Path))
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set(api.HeaderGeneration, strconv.FormatUint(content.Generation, 10))
	header.Set(api.HeaderLines, strconv.Itoa(content.Lines))
	header.Set(api.HeaderSize, strconv.FormatInt(content.Size, 10))
	header.Set(api.HeaderSHA256, content.SHA256)
	header.Set(api.HeaderLanguage, content.Language)
	header.Set("Content-Type", octetStream)
	WriteParts(ctx, w, content)
}

// WriteParts sends a file's bytes, holding one part at a time. If a later part cannot be read it breaks the
// connection, so that the client does not take the file for whole.
func WriteParts(ctx context.Context, w http.ResponseWriter, content *api.Content) {
	switch {
	case content.Rest == nil:
		w.Header().Set("Content-Length", strconv.Itoa(len(content.Bytes)))
	case content.IsOriginal:
		w.Header().Set("Content-Length", strconv.FormatInt(content.Size, 10))
	}
	for {
		// Writing fails only if the client has disconnected.
		_, err := w.Write(content.Bytes)
		if err != nil || content.Rest == nil {
			return
		}
		if content, err = content.Rest(ctx); err != nil {
			_ = Record(ctx, stateOf(ctx).request, err)
			panic(http.ErrAbortHandler)
		}
	}
}

func attachment(filePath string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(filePath)})
}

// etagGeneration returns the generation that fully determines a response, or zero if it must not get an ETag.
func etagGeneration(response any) uint64 {
	switch response := response.(type) {
	case interface{ GetCoverage() api.Coverage }:
		if coverage := response.GetCoverage(); coverage.Complete {
			return coverage.Generation
		}
	case *api.Content:
		return response.Generation
	case *api.Tree:
		return response.Generation
	case *api.Versions:
		return response.Generation
	case *api.Link:
		return response.Generation
	case *api.Skipped:
		return response.Generation
	}
	return 0
}

// etag returns the ETag of a GET at a generation, or "" if it has none. It is weak because stats vary between runs.
func (s *Server) etag(ctx context.Context, r *http.Request, at api.At) string {
	if r.Method == http.MethodPost {
		return ""
	}
	generation, err := s.config.Pin(ctx, at)
	if err != nil {
		return ""
	}
	scopeKey := ""
	if caller := access.CallerOf(ctx); caller != nil {
		scopeKey = caller.ScopeKey()
	}
	key := binary.AppendUvarint(make([]byte, 0, 512), generation.Number)
	key = binary.AppendVarint(key, generation.Stamp())
	for _, part := range [...]string{s.version, scopeKey, r.URL.Path, r.URL.RawQuery} {
		key = append(binary.AppendUvarint(key, uint64(len(part))), part...)
	}
	hash := sha256.Sum256(key)
	return `W/"` + base64.RawURLEncoding.EncodeToString(hash[:15]) + `"`
}

// notModified answers 304 if the tag is among those that the client has.
func notModified(w http.ResponseWriter, cached, tag string) bool {
	if tag == "" || !strings.Contains(cached, strings.TrimPrefix(tag, "W/")) {
		return false
	}
	w.Header().Set("Etag", tag)
	w.WriteHeader(http.StatusNotModified)
	return true
}
