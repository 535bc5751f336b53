package store_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/storage/store"
)

func TestBucketThatIgnoresPutIfAbsentIsNotWritten(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if r.URL.Path != "/code/tine/probe" {
			t.Errorf("%s %s was sent all the same", r.Method, r.URL.Path)
		}
	}))
	defer server.Close()
	isolate(t, server.URL, staticKeys)
	s := open(t, "s3://code/tine")
	for _, err := range []error{
		create(t, s, "a/b", "x"),
		s.Replace(t.Context(), "a/b", strings.NewReader(""), 0),
		s.Delete(t.Context(), "a/b"),
	} {
		if err == nil || !strings.Contains(err.Error(), "ignores put-if-absent") {
			t.Errorf("got %v", err)
		}
	}
}

func TestBadLocations(t *testing.T) {
	for location, want := range map[string]string{
		"gs://bucket/prefix":           "not gs://",
		"https://me:hunter2@host/path": "AWS_ENDPOINT_URL",
		"s3://":                        "s3://bucket/prefix",
		"s3://me:hunter2@host:9000/b":  "s3://bucket/prefix",
	} {
		_, err := store.Open(location)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no password", location, err, want)
		}
	}
	t.Setenv("AWS_ENDPOINT_URL_S3", "127.0.0.1:9000")
	if _, err := store.Open("s3://bucket"); err == nil || !strings.Contains(err.Error(), "http://HOST:PORT") {
		t.Errorf("an endpoint without a scheme: %v", err)
	}
}
