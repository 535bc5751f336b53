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

// inertType is that of every file, so that no browser runs or renders what a repo holds.
const inertType = "application/octet-stream"

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func release(buffer *[]byte) {
	if cap(*buffer) <= 1<<20 {
		*buffer = (*buffer)[:0]
		buffers.Put(buffer)
	}
}

// answer asks a question within the time limit and writes the answer, unless the client has it already.
func answer[Q, A any](s *Server, w http.ResponseWriter, r *http.Request, question *Q, ask func(context.Context, *Q) (*A, error)) {
	ctx, cancel := limitTime(r.Context(), s.config.PageTimeout)
	defer cancel()
	w.Header().Set("Cache-Control", "private, no-cache")
	cached := r.Header.Get("If-None-Match")
	if pinned, ok := any(question).(interface{ GetAt() api.At }); ok && cached != "" {
		if notModified(w, cached, s.etag(ctx, r, pinned.GetAt())) {
			return
		}
	}
	result, err := ask(ctx, question)
	if err != nil {
		fail(w, r, api.WrapTimeout(ctx, s.config.PageTimeout, err))
		return
	}
	if generation := decidingGeneration(result); generation != 0 {
		// With a cursor, only the answer tells its generation.
		tag := s.etag(ctx, r, api.At{Generation: generation})
		if notModified(w, cached, tag) {
			return
		}
		if tag != "" {
			w.Header().Set("Etag", tag)
		}
	}
	if content, ok := any(result).(*api.Content); ok {
		writeContent(w, content)
		return
	}
	buffer := buffers.Get().(*[]byte)
	defer release(buffer)
	if *buffer, err = appendAnswer(*buffer, result); err != nil {
		fail(w, r, err)
		return
	}
	writeBody(w, "application/json", *buffer)
}

func writeBody(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // A client that has left cannot be told.
}

func writeContent(w http.ResponseWriter, content *api.Content) {
	header := w.Header()
	header.Set("Content-Disposition", attachment(content.Path))
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set(api.HeaderGeneration, strconv.FormatUint(content.Generation, 10))
	header.Set(api.HeaderLines, strconv.Itoa(content.Lines))
	header.Set(api.HeaderSize, strconv.FormatInt(content.Size, 10))
	header.Set(api.HeaderSHA256, content.SHA256)
	header.Set(api.HeaderLanguage, content.Language)
	writeBody(w, inertType, content.Bytes)
}

func attachment(filePath string) string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(filePath)})
}

// decidingGeneration is the generation that an answer follows from, or zero if more than that went into it.
func decidingGeneration(answer any) uint64 {
	switch answer := answer.(type) {
	case interface{ GetCoverage() api.Coverage }:
		if coverage := answer.GetCoverage(); coverage.Complete {
			return coverage.Generation
		}
	case *api.Content:
		return answer.Generation
	case *api.Tree:
		return answer.Generation
	case *api.Versions:
		return answer.Generation
	case *api.Skipped:
		return answer.Generation
	}
	return 0
}

// etag names the answer to a GET at a generation, or is empty. It is weak because stats differ from run to run.
func (s *Server) etag(ctx context.Context, r *http.Request, at api.At) string {
	if r.Method == http.MethodPost {
		return ""
	}
	generation, err := s.config.Pin(ctx, at)
	if err != nil {
		return ""
	}
	rights := ""
	if caller := access.CallerOf(ctx); caller != nil {
		rights = caller.ScopeKey()
	}
	key := binary.AppendUvarint(make([]byte, 0, 512), generation.Number)
	key = binary.AppendVarint(key, generation.Stamp())
	for _, part := range [...]string{s.version, rights, r.URL.Path, r.URL.RawQuery} {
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
