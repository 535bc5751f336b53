package admit

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestLargeFilesTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		memory := NewMemory()
		ctx := WithMemory(t.Context(), memory)
		// Each reader has two files, of a second each.
		for bytes, want := range map[int]time.Duration{
			MinReservedBytes: 2 * time.Second, memoryBytes / 2: 4 * time.Second, 3 * memoryBytes: 8 * time.Second,
		} {
			start := time.Now()
			var readers sync.WaitGroup
			for range 4 {
				readers.Go(func() {
					var r Reservation
					defer r.Release()
					for range 2 {
						if err := r.Resize(ctx, bytes); err != nil {
							t.Error(err)
						}
						time.Sleep(time.Second)
					}
				})
			}
			readers.Wait()
			if took := time.Since(start); took != want || memory.Running() != 0 {
				t.Errorf("files of %d bytes took %v, want %v, and %d bytes stay reserved", bytes, took, want, memory.Running())
			}
		}
	})
}

func TestAWaitForMemoryEndsWithItsRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(WithMemory(t.Context(), NewMemory()), time.Second)
		defer cancel()
		var first, second Reservation
		if err := first.Resize(ctx, memoryBytes); err != nil {
			t.Fatal(err)
		}
		if err := second.Resize(ctx, memoryBytes); !errors.Is(err, context.DeadlineExceeded) || second.Held() {
			t.Errorf("got %v", err)
		}
	})
}
