package value

import (
	"strings"
	"testing"
)

type unlimited struct{}

func (unlimited) Spend(int) bool      { return true }
func (unlimited) FitsList(int) bool   { return true }
func (unlimited) FitsString(int) bool { return true }

func parseType(text string) *Type {
	return ParseType(text, func(name string) *Type { return map[string]*Type{"Byte": {Kind: BitsType, Width: 8}}[name] })
}

func TestTypes(t *testing.T) {
	for text, want := range map[string]string{
		"code": "string", "list<list<Byte>>": "list<list<bits<8>>>", "bits<0x10>": "bits<16>", "Register": "Register",
		"bits<x>": "", "bits<99999999>": "", "list<>": "", "A<int>": "", "": "",
	} {
		if got := parseType(text).String(); got != want {
			t.Errorf("%s is %q, want %q", text, got, want)
		}
	}
}

func TestConvert(t *testing.T) {
	for _, c := range []struct {
		from     Value
		to, want string
	}{
		{Int(6), "bits<3>", "{ 1, 1, 0 }"},
		{Int(-4), "bits<3>", "{ 1, 0, 0 }"},
		{Int(8), "bits<3>", ""},
		{Int(-5), "bits<3>", ""},
		{Int(0), "bits<0>", "{  }"},
		{Int(2), "bit", ""},
		{Bits{Int(1)}, "bit", "1"},
		{Bits{Int(0), Int(1)}, "int", "2"},
		{Bits{Int(0), Int(1)}, "bits<3>", ""},
		{Bits{Unset{}, Int(1)}, "int", ""},
		{BitsOf(-1, 70), "int", "-1"},
		{Reference{"x", WholeField}, "bits<1>", "{ x }"},
		{List{Int(1), Unset{}}, "list<bits<2>>", "[{ 0, 1 }, ?]"},
		{List{Int(4)}, "list<bits<2>>", ""},
		{String{Text: "1"}, "int", ""},
		{Int(1), "string", ""},
		{Unset{}, "dag", "?"},
	} {
		if got, _ := Print(Convert(c.from, parseType(c.to), unlimited{})); got != c.want {
			t.Errorf("%v as %s is %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func TestAValueThatSharesItsPartsIsNotPrintedWithoutEnd(t *testing.T) {
	var v Value = String{Text: "leaf"}
	for range 100 {
		v = List{v, v}
	}
	if d := Describe(v, nil); d.Unknown == nil || !strings.Contains(d.Unknown.Reason, "too large") || d.Text != "" {
		t.Errorf("got %d bytes, and %v", len(d.Text), d.Unknown)
	}
}
