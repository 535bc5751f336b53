package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"net"
	"sync"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/tine-search/tine/internal/api"
)

// A connection starts as an HTTP request for Path that upgrades to the protocol, so that the same port can serve
// probes and metrics. TLS follows if the cluster has a secret. Then calls and results alternate, each as a frame:
// four bytes of length, big-endian, and that much CBOR. An empty frame cancels the current call, which still gets a
// result. Closing the connection cancels it too.
//
// HTTP/2 could carry the same messages, but takes two to four times the CPU for a small call: see BenchmarkTransport.
const (
	// Path is the route at which a shard takes calls.
	Path           = "/wire"
	plainProtocol  = "tine/1"
	secureProtocol = "tine/1+tls"

	lengthBytes = 4
	// maxFrame leaves room for the largest file, decoded from UTF-16.
	maxFrame = 1 << 30
	// maxPooledBuffer holds a reply of a stream. A larger buffer is used once.
	maxPooledBuffer = 8 << 20
)

type call struct {
	// Timeout is the time that the caller has left, or zero. Clocks need not agree.
	Timeout time.Duration `cbor:"1,keyasint,omitempty"`
	Ask     *Request      `cbor:"2,keyasint,omitempty"`
	Watch   *WatchRequest `cbor:"3,keyasint,omitempty"`
}

type result struct {
	Reply     *Reply     `cbor:"1,keyasint,omitempty"`
	Inventory *Inventory `cbor:"2,keyasint,omitempty"`
	Error     *api.Error `cbor:"3,keyasint,omitempty"`
}

var (
	// By default a question whose fields are all empty would be left out too.
	encoding = must(cbor.EncOptions{OmitEmpty: cbor.OmitEmptyGoValue}.UserBufferEncMode())
	// A shard refuses unknown fields: if it skipped one, it would answer a different question.
	callDecoding = decoding(cbor.ExtraDecErrorUnknownField)
	// A router skips unknown fields, since it cannot have asked for them.
	resultDecoding = decoding(cbor.ExtraDecErrorNone)
)

func decoding(refuse cbor.ExtraDecErrorCond) cbor.DecMode {
	return must(cbor.DecOptions{
		UTF8:              cbor.UTF8DecodeInvalid,
		MaxArrayElements:  math.MaxInt32,
		MaxMapPairs:       math.MaxInt32,
		FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
		ExtraReturnErrors: refuse,
	}.DecMode())
}

func must[T any](mode T, err error) T {
	if err != nil {
		panic(err)
	}
	return mode
}

// Fingerprint hashes the question and the repos. It is only a hint for scheduling: equal requests that contain maps
// may hash differently.
func (r *Request) Fingerprint(seed maphash.Seed) uint64 {
	question := *r
	question.Generation = 0
	question.Stamp = 0
	question.Slices = nil
	var hash maphash.Hash
	hash.SetSeed(seed)
	_ = encoding.NewEncoder(&hash).Encode(&question)
	return hash.Sum64()
}

// A link carries frames. One goroutine may send while another receives.
type link struct {
	conn   net.Conn
	reader *bufio.Reader
	// idleSince is when a client last finished a call on it.
	idleSince time.Time
}

func newLink(conn net.Conn) *link {
	return &link{conn: conn, reader: bufio.NewReader(conn)}
}

var errCancel = errors.New("an empty message")

// A formatError is a whole frame that could not be made or understood. The connection is still good.
type formatError struct{ error }

func send[T call | result](l *link, message *T) error {
	buffer := takeBuffer()
	defer releaseBuffer(buffer)
	buffer.Write(make([]byte, lengthBytes))
	if err := encoding.MarshalToBuffer(message, buffer); err != nil {
		return formatError{err}
	}
	frame := buffer.Bytes()
	if len(frame) > maxFrame {
		return formatError{fmt.Errorf("a message of %d bytes is over the limit of %d", len(frame), maxFrame)}
	}
	binary.BigEndian.PutUint32(frame, uint32(len(frame)-lengthBytes))
	_, err := l.conn.Write(frame)
	return err
}

func receive[T call | result](l *link, decoding cbor.DecMode) (*T, error) {
	var length [lengthBytes]byte
	if _, err := io.ReadFull(l.reader, length[:]); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint32(length[:]))
	if size == 0 {
		return nil, errCancel
	}
	if size > maxFrame {
		return nil, fmt.Errorf("a message of %d bytes is over the limit of %d", size, maxFrame)
	}
	buffer := takeBuffer()
	defer releaseBuffer(buffer)
	// Past this, the buffer grows with what arrives, not with what the length promises.
	buffer.Grow(min(int(size)+bytes.MinRead, maxPooledBuffer))
	if _, err := io.CopyN(buffer, l.reader, size); err != nil {
		return nil, err
	}
	message := new(T)
	if err := decoding.Unmarshal(buffer.Bytes(), message); err != nil {
		return nil, formatError{err}
	}
	return message, nil
}

// buffers are shared by all connections, of which a router in a large cluster has thousands.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func takeBuffer() *bytes.Buffer {
	buffer, _ := buffers.Get().(*bytes.Buffer)
	return buffer
}

func releaseBuffer(buffer *bytes.Buffer) {
	if buffer.Cap() <= maxPooledBuffer {
		buffer.Reset()
		buffers.Put(buffer)
	}
}
