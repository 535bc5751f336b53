package store_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tine-search/tine/internal/store"
)

// A faultyS3 keeps only who wrote each object.
type faultyS3 struct {
	ignoresCondition bool
	// losesAnswer fails the first put of each object after storing it.
	losesAnswer bool

	mu      sync.Mutex
	writers map[string]string
}

func (f *faultyS3) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	f.mu.Lock()
	defer f.mu.Unlock()
	const writerHeader = "X-Amz-Meta-Tine-Writer"
	writer, exists := f.writers[r.URL.Path]
	switch {
	case r.Method == http.MethodHead:
		w.Header().Set(writerHeader, writer)
		w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
	case exists && r.Header.Get("If-None-Match") == "*" && !f.ignoresCondition:
		w.WriteHeader(http.StatusPreconditionFailed)
	default:
		f.writers[r.URL.Path] = r.Header.Get(writerHeader)
		if f.losesAnswer {
			w.WriteHeader(http.StatusBadGateway)
		}
	}
}

func (f *faultyS3) open(t *testing.T) store.Store {
	f.writers = map[string]string{}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_S3": server.URL, "AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b", "TINE_S3_INSTANCE_ROLE": "",
	} {
		t.Setenv(name, value)
	}
	return open(t, "s3://code/tine")
}

func TestBucketThatIgnoresPutIfAbsentIsNotWritten(t *testing.T) {
	server := &faultyS3{ignoresCondition: true}
	s := server.open(t)
	for _, err := range []error{create(t, s, "a/b", "x"), s.Replace(t.Context(), "a/b", strings.NewReader(""), 0), s.Delete(t.Context(), "a/b")} {
		if err == nil || !strings.Contains(err.Error(), "ignores put-if-absent") {
			t.Errorf("got %v", err)
		}
	}
	if _, written := server.writers["/code/tine/a/b"]; written {
		t.Error("the object was written all the same")
	}
}

func TestPutThatIsSentAgainDoesNotLoseToItself(t *testing.T) {
	mustCreate(t, (&faultyS3{losesAnswer: true}).open(t), "a/b", "x")
}

func TestBadLocations(t *testing.T) {
	for location, want := range map[string]string{
		"gs://bucket/prefix":           "not gs://",
		"https://me:hunter2@host/path": "AWS_ENDPOINT_URL",
		"s3://":                        "s3://bucket/prefix",
		"s3://me:hunter2@host:9000/b":  "s3://bucket/prefix",
	} {
		if _, err := store.Open(location); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no password", location, err, want)
		}
	}
	t.Setenv("AWS_ENDPOINT_URL_S3", "127.0.0.1:9000")
	if _, err := store.Open("s3://bucket"); err == nil || !strings.Contains(err.Error(), "http://HOST:PORT") {
		t.Errorf("an endpoint without a scheme: %v", err)
	}
}
