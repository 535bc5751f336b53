package outline

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/tine-search/tine/internal/lang/symbol"
)

func sampleOutline() *symbol.Outline {
	o := &symbol.Outline{
		States:   []symbol.State{0, 3, 0, 1 << 31},
		Includes: []string{"geo/Shape.h", "geo/Size.h"},
		Usings:   []symbol.Using{{Namespace: "geo", FirstLine: 1, LastLine: 400}},
		Symbols: []symbol.Symbol{
			{Name: "Box", Kind: symbol.Class, Role: symbol.Definition, Line: 3, Column: 7, FirstLine: 2, LastLine: 300,
				Bases: []string{"geo::Shape<a::B>", "Solid"}, Parameters: []string{"T=int"}},
		},
	}
	for i := range 70 {
		line := 10 + 4*i
		o.Symbols = append(o.Symbols, symbol.Symbol{
			Name: fmt.Sprint("side", i), Scope: "Box", Kind: symbol.Method, Role: symbol.Definition,
			Type: fmt.Sprint("Len", i%3),
			Line: line, Column: 5 + i%2, FirstLine: line, LastLine: line + 2,
			Signature: symbol.Signature{Required: 1, Accepted: 2, Hash: uint16(i)},
		})
	}
	o.Symbols = append(o.Symbols, symbol.Symbol{
		Name: "area", Scope: "Shape", Qualifier: "Shape", Kind: symbol.Method, Role: symbol.Definition,
		Line: 310, Column: 12, FirstLine: 310, LastLine: 310,
	})
	return o
}

func open(t testing.TB, o *symbol.Outline) *Reader {
	t.Helper()
	r := &Reader{}
	if err := r.Reset(Append([]byte("prefix"), o)[len("prefix"):]); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestStoredOutlineReadsBack(t *testing.T) {
	o := sampleOutline()
	r := open(t, o)
	got := &symbol.Outline{Symbols: r.All(), Includes: r.Includes(), Usings: r.Usings()}
	for chunk := range o.States {
		got.States = append(got.States, r.State(chunk))
	}
	if !reflect.DeepEqual(got, o) {
		t.Errorf("got %+v, want %+v", got, o)
	}
	if stored := Append(nil, &symbol.Outline{States: []symbol.State{0, 0}}); len(stored) != 0 {
		t.Errorf("an empty outline takes %d bytes", len(stored))
	}
}

func TestEnclosingAndOnLineAgreeWithTheSymbols(t *testing.T) {
	o := sampleOutline()
	r := open(t, o)
	for line := 1; line < 320; line++ {
		in := ""
		named := []symbol.Symbol(nil)
		for _, s := range o.Symbols {
			if s.FirstLine <= line && line <= s.LastLine {
				in = s.QualifiedName()
			}
			if s.Line == line {
				named = append(named, s)
			}
		}
		if got := r.Enclosing(line); got != in {
			t.Errorf("line %d is in %q, want %q", line, got, in)
		}
		if got := r.OnLine(line); !reflect.DeepEqual(got, named) {
			t.Errorf("line %d has %v, want %v", line, got, named)
		}
	}
}

func TestNamed(t *testing.T) {
	r := open(t, sampleOutline())
	for name, want := range map[string]int{
		"side33": 1, "Box::side33": 1, "::Box::side33": 1, "ox::side33": 0, "::side33": 0, "::Box": 1, "side": 0,
		"geo::Shape::area": 1, "other::Shape::area": 0, "geo::Box::side33": 0,
	} {
		if got := r.Named(name); len(got) != want {
			t.Errorf("%s names %v, want %d symbols", name, got, want)
		}
	}
	if len(r.Deriving("Shape")) != 1 || len(r.Deriving("B")) != 0 {
		t.Error("Box derives from Shape, and not from its argument B")
	}
}

func FuzzReader(f *testing.F) {
	stored := Append(nil, sampleOutline())
	f.Add(stored)
	f.Add(stored[:len(stored)/2])
	for i := 0; i < len(stored); i += 3 {
		damaged := slices.Clone(stored)
		damaged[i] ^= 0xc1
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var r Reader
		err := r.Reset(encoded)
		if symbols := r.All(); err != nil && len(symbols) > 0 {
			t.Errorf("a refused outline has %d symbols", len(symbols))
		}
		r.State(1)
		r.Enclosing(12)
		r.Around(40)
		r.Named("geo::Shape::area")
		r.Deriving("Shape")
		r.Includes()
	})
}
