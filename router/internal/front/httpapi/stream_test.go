package httpapi

import (
	"context"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/tine-search/tine/internal/api"
)

func TestStreams(t *testing.T) {
	f := newFixture(t, "open")
	const line = "GET /api/v1/search?q=x&stream=true"
	const header = "Authorization: Bearer secret-open"
	f.stream = func(context.Context, func(*api.File) error) error { return api.Errorf(api.BadQuery, "wrong") }
	wantProblem(t, f.do(line, header), 400, api.BadQuery, "wrong")

	revokeAt := -1
	file := &fullPage().Files[0]
	f.stream = func(_ context.Context, emit func(*api.File) error) (err error) {
		for i := 0; i < 500 && err == nil; i++ {
			if i == revokeAt {
				f.writeTokens(t)
				f.config.Guard.Reload()
			}
			err = emit(file)
		}
		return err
	}
	w := f.do(line, header)
	entry := string(appendFile(nil, file)) + "\n"
	want := strings.Repeat(entry, 500) + `{"done":true,"complete":true,"missing":[],"generation":1}` + "\n"
	if w.Body.String() != want || w.Header().Get("Content-Type") != ndjson {
		t.Errorf("the stream has %v and ends %s", w.Header(), w.Body.Bytes()[max(w.Body.Len()-200, 0):])
	}
	revokeAt = 200
	rest, ok := strings.CutPrefix(f.do(line, header).Body.String(), strings.Repeat(entry, 200))
	if !ok || !strings.HasPrefix(rest, `{"error":{"type":"urn:tine:problem:unauthorized"`) {
		t.Errorf("after its token was revoked the stream went on with %.200s", rest)
	}
}

func TestOnlySoManyStreamsAreOpenAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, "open")
		const line, header = "GET /api/v1/search?q=x&stream=true", "Authorization: Bearer secret-open"
		finish := make(chan struct{})
		f.stream = func(context.Context, func(*api.File) error) error {
			<-finish
			return nil
		}
		var clients sync.WaitGroup
		for range maxStreams {
			clients.Go(func() { f.do(line, header) })
			synctest.Wait()
		}
		wantProblem(t, f.do(line, header), 503, api.Overloaded, "too many streams")
		close(finish)
		clients.Wait()
		if w := f.do(line, header); w.Code != 200 {
			t.Errorf("afterwards a stream gets %d", w.Code)
		}
	})
}
