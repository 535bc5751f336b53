package wire

import (
	"bufio"
	"bytes"
	"net"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/golden"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A bufferConn keeps what is written to it.
type bufferConn struct {
	net.Conn
	written []byte
}

func (c *bufferConn) Write(data []byte) (int, error) {
	c.written = append(c.written, data...)
	return len(data), nil
}

func frameOf[T call | result](t *testing.T, message *T) []byte {
	t.Helper()
	conn := new(bufferConn)
	if err := send(&link{conn: conn}, message); err != nil {
		t.Fatal(err)
	}
	return conn.written
}

// checkGolden checks that each message is sent as its golden frame, and that nothing of that frame is lost on receipt.
func checkGolden[T call | result](t *testing.T, prefix string, messages map[string]*T, mode cbor.DecMode) {
	for name, message := range messages {
		t.Run(name, func(t *testing.T) {
			frame := golden.Check(t, prefix+name, frameOf(t, message))
			received, err := receive[T](&link{reader: bufio.NewReader(bytes.NewReader(frame))}, mode)
			if err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(frameOf(t, received), frame) {
				t.Errorf("the golden frame is received as another message: %+v", received)
			}
		})
	}
}

func TestGoldenCalls(t *testing.T) { checkGolden(t, "call-", goldenCalls, callDecoding) }

func TestGoldenResults(t *testing.T) { checkGolden(t, "result-", goldenResults, resultDecoding) }

func TestGoldenLines(t *testing.T) {
	packed, err := sampleLines.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "lines", packed)
}

// Constants cross the wire as their values, so their order in the source is part of the protocol.
func TestGoldenConstants(t *testing.T) {
	for name, values := range map[string]any{
		"handshake":  []string{Path, plainProtocol, secureProtocol},
		"list-modes": []ListMode{ListEnding, ListDirectory, ListSkipped},
		"diff-views": []DiffView{DiffPlain, DiffHeadings, DiffFiles, DiffStat, DiffSymbols},
		"wants":      []LookupKind{LookupNamed, LookupTypes, LookupDerived},
		"skips":      []source.Skip{source.Binary, source.Special},
		"skips-2":    []source.Skip{source.LFSPointer, source.Missing, source.NotCheckedOut},
		"roles": []symbol.Role{
			symbol.Reference, symbol.Definition, symbol.Declaration, symbol.Derived, symbol.Override,
		},
		"forms": []cuse.Form{cuse.Plain, cuse.Declared, cuse.Local, cuse.Base, cuse.Qualifying, cuse.Conditional},
		"ops": []cuse.Op{
			cuse.Unknown, cuse.Name, cuse.Value, cuse.This, cuse.Dot, cuse.Arrow, cuse.Call, cuse.Index,
			cuse.Dereference, cuse.Address, cuse.Element, cuse.Binding,
		},
		"arguments": []int{cuse.NotCalled, cuse.UnknownCount, symbol.AnyNumber, symbol.ConstMethod},
		"problems": []api.Problem{
			api.BadQuery, api.BadRequest, api.BadCursor, api.OverLimit, api.NotFound, api.GenerationGone,
			api.NotReady, api.Incomplete, api.Overloaded, api.TimedOut, api.Internal,
		},
	} {
		encoded, err := encoding.Marshal(values)
		if err != nil {
			t.Fatal(err)
		}
		golden.Check(t, "constants-"+name, encoded)
	}
}

func TestEveryFieldHasAKeyAndGoldenBytes(t *testing.T) {
	var samples []any
	for _, message := range goldenCalls {
		samples = append(samples, message)
	}
	for _, message := range goldenResults {
		samples = append(samples, message)
	}
	for _, problem := range golden.FieldProblems("cbor", samples...) {
		t.Error(problem)
	}
}
