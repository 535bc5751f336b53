package words

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/testseed"
	"github.com/tine-search/tine/posting"
)

type memory struct{ data []byte }

func (m *memory) WriteBlock(payload []byte) int {
	m.data = append(m.data, payload...)
	return len(m.data) - len(payload)
}

func (m *memory) ReadBlock(offset, size int) ([]byte, error) { return m.data[offset:][:size], nil }

func build(t *testing.T, chunks []string) *Dictionary {
	t.Helper()
	var c Collector
	for id, chunk := range chunks {
		c.Add(uint16(id), []byte(chunk))
	}
	stored := new(memory)
	d, err := Open(stored, c.Write(stored), len(chunks))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func randomText(random *rand.Rand, alphabet string, length int) string {
	var text strings.Builder
	for range length {
		text.WriteByte(alphabet[random.IntN(len(alphabet))])
	}
	return text.String()
}

func TestAPieceSelectsExactlyTheChunksThatHaveIt(t *testing.T) {
	random := testseed.Rand(t)
	const letters = "abAB_0"
	chunks := make([]string, 4*maxInline)
	for i := range chunks {
		chunks[i] = randomText(random, letters+letters+" \n\x00\x7f\xe1", 60) + strings.Repeat(" abAB_", i%2)
	}
	d := build(t, chunks)
	var f Finder
	for range 300 {
		p := Piece{
			Text:   []byte(randomText(random, letters, 1+random.IntN(6))),
			Starts: random.IntN(2) == 0, Ends: random.IntN(2) == 0, FoldCase: random.IntN(2) == 0,
		}
		if !p.Findable() {
			continue
		}
		when := func(is bool, text string) string { return map[bool]string{true: text}[is] }
		scan := regexp.MustCompile(when(p.FoldCase, "(?i)") + when(p.Starts, `\b`) + string(p.Text) + when(p.Ends, `\b`))
		var want []int
		for id, chunk := range chunks {
			if scan.MatchString(chunk) {
				want = append(want, id)
			}
		}
		pattern := p.Compile()
		blocks, blocksErr := f.Blocks(d, &pattern)
		found := posting.NewSet(len(chunks))
		err := f.AddChunks(found, d, &pattern, blocks)
		if got := slices.Collect(found.All()); !slices.Equal(got, want) || err != nil || blocksErr != nil {
			t.Fatalf("%s is in %v, want %v (%v, %v)", scan, got, want, blocksErr, err)
		}
	}
}

func TestChunksWithLettersThatFoldToASCIIAreListed(t *testing.T) {
	if build(t, []string{"mask"}).HasASCIIFolds() {
		t.Error("plain text has such letters")
	}
	d := build(t, []string{"mask", "ma\u017fk", "", "\u212a"})
	found := posting.NewSet(4)
	err := new(Finder).AddASCIIFolds(found, d)
	if got := slices.Collect(found.All()); !d.HasASCIIFolds() || !slices.Equal(got, []int{1, 3}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTooManyWordsGiveNoDictionary(t *testing.T) {
	var c Collector
	for id := range maxWordBytes>>20 + 1 {
		c.Add(uint16(id), fmt.Appendf(nil, "%d%s", id, strings.Repeat("f", 1<<20)))
	}
	if c.Write(new(memory)) != nil {
		t.Error("there is a dictionary")
	}
	c.Add(0, []byte("word"))
	if c.Write(new(memory)) == nil {
		t.Error("the next segment has none either")
	}
}
