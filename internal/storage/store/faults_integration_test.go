//go:build integration

package store_test

import (
	"crypto/rand"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/store/s3test"
)

// A fault answers a request in place of the server, which it may ask first.
type fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

func refuse(status int, code string) fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.WriteHeader(status)
		fmt.Fprintf(w, "<Error><Code>%s</Code><Message>Refused by the proxy.</Message></Error>", code)
	}
}

func loseReply(_ http.ResponseWriter, r *http.Request, server http.Handler) {
	server.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func corruptUpload(w http.ResponseWriter, r *http.Request, server http.Handler) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(strings.NewReader(strings.ToUpper(string(body))))
	server.ServeHTTP(w, r)
}

// A proxy stands between a store and the real server. Like a bucket with Object Lock it demands a checksum, and like
// Amazon's S3 a length.
type proxy struct {
	server http.Handler

	mu    sync.Mutex
	fault fault
	// left is how many more requests meet the fault.
	left int
}

func (p *proxy) inject(times int, f fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault = f
	p.left = times
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	p.left--
	f := p.fault
	isFaulty := p.left >= 0
	p.mu.Unlock()
	switch {
	case isFaulty:
		f(w, r, p.server)
	case r.Method == http.MethodPut && r.Header.Get("Content-Md5") == "":
		refuse(http.StatusBadRequest, "InvalidRequest")(w, r, nil)
	case r.ContentLength < 0 || strings.Contains(r.Header.Get("Content-Encoding"), "chunked"):
		refuse(http.StatusLengthRequired, "MissingContentLength")(w, r, nil)
	default:
		p.server.ServeHTTP(w, r)
	}
}

// behindProxy opens a new store through a proxy, and makes the probe's requests so that no fault meets those.
func behindProxy(t *testing.T, server *s3test.Server, start func(http.Handler) *httptest.Server) (store.Store, *proxy) {
	target, _ := url.Parse(server.Environment["AWS_ENDPOINT_URL_S3"])
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorLog = log.New(io.Discard, "", 0)
	p := &proxy{server: forward}
	front := start(p)
	t.Cleanup(front.Close)
	t.Setenv("AWS_ENDPOINT_URL_S3", front.URL)
	location := "s3://" + s3test.Bucket + "/faults/" + rand.Text()
	if front.TLS != nil {
		bundle := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})
		dir := sourcetest.Write(t, t.TempDir(), map[string]string{"ca.pem": "\ufeff" + string(bundle)})
		t.Setenv("AWS_CA_BUNDLE", dir+"/ca.pem")
	}
	s := open(t, location)
	mustCreate(t, s, "a/first", "first")
	return s, p
}

func testFaults(t *testing.T, server *s3test.Server) {
	// This is more than minio tries by itself.
	const often = 5
	slowDown := refuse(http.StatusServiceUnavailable, "SlowDown")
	tests := map[string]func(*testing.T, store.Store, *proxy){
		"throttled put": func(t *testing.T, s store.Store, p *proxy) {
			p.inject(often, slowDown)
			mustCreate(t, s, "a/b", "whole")
			wantContent(t, s, "a/b", "whole")
		},
		"throttled get": func(t *testing.T, s store.Store, p *proxy) {
			p.inject(often, refuse(http.StatusTooManyRequests, "TooManyRequests"))
			wantContent(t, s, "a/first", "first")
		},
		"failing list": func(t *testing.T, s store.Store, p *proxy) {
			p.inject(often, refuse(http.StatusInternalServerError, "InternalError"))
			if infos, err := s.List(t.Context(), "a", ""); err != nil || len(infos) != 1 {
				t.Errorf("got %v, %v", infos, err)
			}
		},
		"racing put": func(t *testing.T, s store.Store, p *proxy) {
			p.inject(4, refuse(http.StatusConflict, "ConditionalRequestConflict"))
			mustCreate(t, s, "a/b", "whole")
			wantContent(t, s, "a/b", "whole")
		},
		"throttled for good": func(t *testing.T, s store.Store, p *proxy) {
			store.SetPatience(s, 0)
			p.inject(1000, slowDown)
			wantError(t, s.Delete(t.Context(), "a/first"), "SlowDown", "try again later")
		},
		"lost reply": func(t *testing.T, s store.Store, p *proxy) {
			p.inject(1, loseReply)
			if err := create(t, s, "a/b", "whole"); !errors.Is(err, fs.ErrExist) {
				t.Errorf("the second attempt should find the first, but got %v", err)
			}
			wantContent(t, s, "a/b", "whole")
		},
		"corrupted upload": func(t *testing.T, s store.Store, p *proxy) {
			p.inject(1, corruptUpload)
			err := create(t, s, "a/b", "whole")
			if got, _ := store.ReadAll(t.Context(), s, "a/b"); err == nil && string(got) != "whole" || string(got) == "WHOLE" {
				t.Errorf("got %v, and the object holds %q", err, got)
			}
		},
		"empty object": func(t *testing.T, s store.Store, _ *proxy) {
			if err := s.Replace(t.Context(), "a/first", strings.NewReader(""), 0); err != nil {
				t.Fatal(err)
			}
			wantContent(t, s, "a/first", "")
		},
	}
	var running sync.WaitGroup
	for name, test := range tests {
		s, p := behindProxy(t, server, httptest.NewServer)
		// The tests mostly wait, and t.Parallel is not for those that set variables.
		running.Go(func() { t.Run(name, func(t *testing.T) { test(t, s, p) }) })
	}
	running.Wait()
}

func testTLS(t *testing.T, server *s3test.Server) {
	s, _ := behindProxy(t, server, httptest.NewTLSServer)
	mustCreate(t, s, "a/empty", "")
	wantContent(t, s, "a/first", "first")
	t.Setenv("AWS_CA_BUNDLE", "")
	_, err := open(t, s.String()).Open(t.Context(), "a/first")
	wantError(t, err, "AWS_CA_BUNDLE")
}
