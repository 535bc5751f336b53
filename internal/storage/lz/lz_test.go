package lz

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func sampleText(random *rand.Rand, lines int) (text []byte) {
	for range lines {
		indent := strings.Repeat(" ", random.IntN(40))
		text = fmt.Appendf(text, "%sif (Operand%d.isRegister()) return lower(%x);\n", indent, random.IntN(9), random.Uint32())
	}
	return text
}

func trained(random *rand.Rand, size int) (dictionary []byte) {
	var samples [][]byte
	for range 50 {
		samples = append(samples, sampleText(random, 30))
	}
	return Train(samples, size)
}

// roundTrip returns the size of a text's block, or -1 if it has none.
func roundTrip(t *testing.T, dictionary, text []byte) int {
	t.Helper()
	e := new(Encoder)
	e.Reset(dictionary)
	block, ok := e.Append([]byte("kept"), text)
	if !bytes.HasPrefix(block, []byte("kept")) || !ok && len(block) != len("kept") {
		t.Fatalf("the encoder made %.20q of what was there before", block)
	}
	if !ok {
		return -1
	}
	d, err := NewDecoder(dictionary)
	if err != nil {
		t.Fatal(err)
	}
	got, err := d.Append([]byte("> "), block[len("kept"):])
	if err != nil || string(got) != "> "+string(text) {
		t.Fatalf("%.60q came back as %.60q (%v)", text, got, err)
	}
	return len(block) - len("kept")
}

func TestEveryLengthOfLiteralsAndMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	noise := make([]byte, MaxDictionary)
	for i := range noise {
		noise[i] = byte(random.Uint32())
	}
	for length := range 2 * maxMatch {
		// The first match crosses from one page of the dictionary into the next, and the last ends with it.
		text := bytes.Join([][]byte{
			noise[pageSize-9:][:length], bytes.ToUpper(fmt.Appendf(nil, "%x", noise[:maxLiterals])[:length/3]),
			bytes.Repeat([]byte{'x'}, length), noise[MaxDictionary-length:],
		}, nil)
		if roundTrip(t, noise, text) < 0 {
			t.Errorf("a text with stretches of %d bytes was refused", length)
		}
	}
	if roundTrip(t, nil, bytes.Repeat([]byte("ab"), MaxText/2)) < 0 {
		t.Error("the largest text was refused")
	}
	for _, text := range [][]byte{make([]byte, MaxText+1), append(noise[:maxLiterals+1:maxLiterals+1], noise[:9]...)} {
		if roundTrip(t, nil, text) >= 0 {
			t.Errorf("%d bytes that no block can hold were accepted", len(text))
		}
	}
}

func TestADictionaryMakesBlocksSmaller(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := sampleText(random, 3)
	dictionary := trained(random, 1000)
	if with, without := roundTrip(t, dictionary, text), roundTrip(t, nil, text); with > without*2/3 {
		t.Errorf("%d bytes with a dictionary, and %d without", with, without)
	}
	if len(dictionary) > 1000 || len(trained(random, 1<<30)) > MaxDictionary {
		t.Error("a dictionary is too large")
	}
}

func FuzzRoundTrip(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 1))
	f.Add(trained(random, 500), sampleText(random, 5))
	f.Add([]byte{}, []byte{})
	f.Add([]byte{}, []byte{1, 0, 'a', 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, dictionary, text []byte) {
		dictionary = dictionary[:min(len(dictionary), MaxDictionary)]
		roundTrip(t, dictionary, text)
		// Any bytes are either refused or give a bounded text.
		d, _ := NewDecoder(dictionary)
		if got, _ := d.Append(nil, text); len(got) > 2*MaxText {
			t.Errorf("a block gave %d bytes", len(got))
		}
	})
}
