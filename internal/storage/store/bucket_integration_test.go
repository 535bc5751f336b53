//go:build integration

package store_test

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/store/s3test"
)

func TestBucket(t *testing.T) {
	server, err := s3test.Start(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	isolate(t, server.Environment["AWS_ENDPOINT_URL_S3"], server.Environment)
	runSuite(t, func(t *testing.T) store.Store { return open(t, "s3://"+s3test.Bucket+"/stores/"+rand.Text()+"/") })

	t.Run("through a proxy", func(t *testing.T) { testFaults(t, server) })
	t.Run("over TLS", func(t *testing.T) { testTLS(t, server) })
	t.Run("no prefix", func(t *testing.T) { testList(t, open(t, "s3://"+s3test.Bucket)) })
	t.Run("a missing bucket is not an empty store", func(t *testing.T) {
		s := open(t, "s3://mistyped/prefix")
		if _, err := s.List(t.Context(), "a", ""); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("listing: %v", err)
		}
	})
	t.Run("wrong key", func(t *testing.T) {
		t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
		_, err := open(t, "s3://"+s3test.Bucket).List(t.Context(), "a", "")
		if err == nil || !strings.Contains(err.Error(), "AWS_SECRET_ACCESS_KEY") {
			t.Errorf("listing: %v", err)
		}
	})
}
