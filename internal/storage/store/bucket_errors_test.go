package store

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/minio/minio-go/v7"
)

var slowDown = minio.ErrorResponse{StatusCode: http.StatusServiceUnavailable, Code: "SlowDown", Message: "Slow down."}

// These tests run on synctest's clock.

func TestABusyServerIsWaitedFor(t *testing.T) {
	conflict := minio.ErrorResponse{StatusCode: http.StatusConflict, Code: "ConditionalRequestConflict"}
	for _, busy := range []error{slowDown, conflict, minio.ErrorResponse{StatusCode: http.StatusTooManyRequests}} {
		synctest.Test(t, func(t *testing.T) {
			started := time.Now()
			var sent []time.Duration
			err := defaultBackoff.retry(t.Context(), func() error {
				if sent = append(sent, time.Since(started)); time.Since(started) < 45*time.Second {
					return busy
				}
				return nil
			})
			if err != nil || sent[1] < 50*time.Millisecond || len(sent) > 20 {
				t.Errorf("%v: got %v after requests at %v", busy, err, sent)
			}
		})
	}
}

func TestWaitingEndsWithTheCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		err := defaultBackoff.retry(t.Context(), func() error { return slowDown })
		if !errors.Is(err, slowDown) || !strings.Contains(err.Error(), "giving up") || time.Since(started) > 70*time.Second {
			t.Errorf("got %v after %s", err, time.Since(started))
		}

		started = time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		err = defaultBackoff.retry(ctx, func() error { return slowDown })
		if !errors.Is(err, slowDown) || !errors.Is(err, context.DeadlineExceeded) || time.Since(started) > 3*time.Second {
			t.Errorf("got %v after %s", err, time.Since(started))
		}

		started = time.Now()
		denied := minio.ErrorResponse{StatusCode: http.StatusForbidden, Code: minio.AccessDenied}
		err = defaultBackoff.retry(t.Context(), func() error { return denied })
		if !errors.Is(err, denied) || time.Since(started) > 0 {
			t.Errorf("got %v after %s", err, time.Since(started))
		}
	})
}
