//go:build unix

package wire

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
)

// This file compares the transport with the same messages sent over net/http's HTTP/2, both with TLS on loopback.

// certificateTrust is the Trust of httptest's certificate.
type certificateTrust struct{ config *tls.Config }

func (t certificateTrust) TLS() *tls.Config              { return t.config }
func (certificateTrust) Check(tls.ConnectionState) error { return nil }

func serveFrames(b *testing.B, ask askFunc) askFunc {
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	roots := x509.NewCertPool()
	roots.AddCert(issuer.Certificate())
	trust := certificateTrust{&tls.Config{Certificates: issuer.TLS.Certificates, RootCAs: roots, ServerName: "127.0.0.1"}}
	server := NewServer(ask, trust, slog.New(slog.DiscardHandler))
	listener := httptest.NewServer(server)
	client := NewClient(listener.Listener.Addr().String(), trust)
	b.Cleanup(func() {
		client.Close()
		server.Close()
		listener.Close()
	})
	return client.Ask
}

// serveHTTP2 gives HTTP/2 its best: large frames and windows, no optional headers, and buffers that are reused.
func serveHTTP2(b *testing.B, ask askFunc) askFunc {
	withBuffer := func(use func(*bytes.Buffer) error) error {
		buffer := takeBuffer()
		defer releaseBuffer(buffer)
		return use(buffer)
	}
	config := &http.HTTP2Config{
		MaxReadFrameSize: 1 << 20, MaxReceiveBufferPerConnection: 4<<20 - 1, MaxReceiveBufferPerStream: 4<<20 - 1,
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = withBuffer(func(buffer *bytes.Buffer) error {
			var message call
			_, err := buffer.ReadFrom(r.Body)
			if err = errors.Join(err, callDecoding.Unmarshal(buffer.Bytes(), &message)); err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(r.Context(), message.Timeout)
			defer cancel()
			reply, err := ask(ctx, message.Ask)
			buffer.Reset()
			if err = errors.Join(err, encoding.MarshalToBuffer(&result{Reply: reply}, buffer)); err != nil {
				return err
			}
			w.Header()["Content-Type"] = nil
			w.Header()["Date"] = nil
			_, err = w.Write(buffer.Bytes())
			return err
		})
	}))
	server.EnableHTTP2 = true
	server.Config.HTTP2 = config
	server.StartTLS()
	b.Cleanup(server.Close)
	transport, _ := server.Client().Transport.(*http.Transport)
	transport.HTTP2 = config
	transport.DisableCompression = true
	return func(ctx context.Context, request *Request) (*Reply, error) {
		body, err := encoding.Marshal(&call{Timeout: time.Hour, Ask: request})
		if err != nil {
			return nil, err
		}
		post, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL+Path, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		response, err := transport.RoundTrip(post)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		if response.ProtoMajor != 2 {
			return nil, errors.New("the call used " + response.Proto)
		}
		var answer result
		err = withBuffer(func(buffer *bytes.Buffer) error {
			_, err := buffer.ReadFrom(response.Body)
			return errors.Join(err, resultDecoding.Unmarshal(buffer.Bytes(), &answer))
		})
		return answer.Reply, err
	}
}

func processTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// compareTransports runs calls on each transport, from one caller and from many, and reports the CPU of both ends.
func compareTransports(b *testing.B, shard askFunc, oneCall func(ctx context.Context, caller int, ask askFunc) error) {
	for _, callers := range []int{1, maxCallers} {
		run := func(b *testing.B, ask askFunc) {
			ctx, cancel := context.WithTimeout(b.Context(), time.Hour)
			defer cancel()
			makeCalls := func(count int) {
				var made atomic.Int64
				var group sync.WaitGroup
				for caller := range callers {
					group.Go(func() {
						for made.Add(1) <= int64(count) {
							if err := oneCall(ctx, caller, ask); err != nil {
								b.Error(err)
								return
							}
						}
					})
				}
				group.Wait()
			}
			makeCalls(1)
			makeCalls(2 * callers) // The connections are open after this.
			b.ResetTimer()
			before := processTime(b)
			makeCalls(b.N)
			b.ReportMetric(float64(processTime(b)-before)/float64(b.N), "cpu-ns/op")
		}
		b.Run(fmt.Sprintf("callers=%d/frames", callers), func(b *testing.B) { run(b, serveFrames(b, shard)) })
		b.Run(fmt.Sprintf("callers=%d/http2", callers), func(b *testing.B) { run(b, serveHTTP2(b, shard)) })
	}
}

const maxCallers = 32

func searchRequest() *Request {
	return &Request{Slices: make([]int, 11), Repos: roaring.BitmapOf(1, 2), Search: &SearchRequest{Files: 50}}
}

func BenchmarkTransport(b *testing.B) {
	line := Line{Number: 219, Text: strings.Repeat("x", 70), Ranges: [][2]int{{12, 17}}, In: "llvm::EVT::getTypeForEVT"}
	entry := Entry{
		Key: Key{Path: "llvm/lib/CodeGen/ValueTypes.cpp", Repo: "a"}, Repos: roaring.BitmapOf(1, 2),
		Language: "C++", Lines: slices.Repeat([]Line{line}, 5),
	}
	request := searchRequest()
	// These are a shard without hits, its share of a page among many shards and among few, and part of a stream.
	for _, entries := range []int{0, 10, 50, 3000} {
		b.Run(fmt.Sprint("entries=", entries), func(b *testing.B) {
			reply := &Reply{Slices: request.Slices, Search: &SearchReply{Entries: slices.Repeat([]Entry{entry}, entries)}}
			shard := func(context.Context, *Request) (*Reply, error) { return reply, nil }
			compareTransports(b, shard, func(ctx context.Context, _ int, ask askFunc) error {
				got, err := ask(ctx, request)
				if err == nil && len(got.Search.Entries) != entries {
					return fmt.Errorf("a reply has %d entries", len(got.Search.Entries))
				}
				return err
			})
		})
	}

	// A call is cancelled as soon as it has arrived, and is over once the shard has noticed.
	b.Run("cancelled", func(b *testing.B) {
		var cancels [maxCallers]atomic.Pointer[context.CancelFunc]
		var noticed [maxCallers]chan struct{}
		for i := range noticed {
			noticed[i] = make(chan struct{}, 1)
		}
		shard := func(ctx context.Context, request *Request) (*Reply, error) {
			(*cancels[request.Generation].Load())()
			<-ctx.Done()
			noticed[request.Generation] <- struct{}{}
			return nil, ctx.Err()
		}
		compareTransports(b, shard, func(ctx context.Context, caller int, ask askFunc) error {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			cancels[caller].Store(&cancel)
			numbered := *request
			numbered.Generation = uint64(caller)
			if _, err := ask(ctx, &numbered); !errors.Is(err, context.Canceled) {
				return fmt.Errorf("a cancelled call returned %w", err)
			}
			<-noticed[caller]
			return nil
		})
	})
}
