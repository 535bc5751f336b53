package segment

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/words"
	"github.com/tine-search/tine/posting"
)

const sampleChunks = 70

func sampleChunk(i int) []byte { return fmt.Appendf(nil, "int common%d = Shared;\n", i) }

// sampleContent follows ten committed chunks, and has a blob that reuses one of them.
func sampleContent(version int) (object []byte, blob Blob) {
	w := new(ContentWriter)
	w.Start(version, 10, 10)
	for i := range sampleChunks {
		w.AddChunk(sampleChunk(i), HashChunk(sampleChunk(i)))
	}
	blob = Blob{
		BlobKey: BlobKey{Syntax: symbol.CFamily}, Size: 50, Lines: 3,
		Chunks: []ChunkRef{{11, 1}, {3, 2}, {10, 3}}, Original: []ChunkRef{},
	}
	w.AddBlob(&blob)
	return w.Finish(), blob
}

func sampleOutlines(version int) []byte {
	var w OutlinesWriter
	w.Start(version)
	w.Add(lang.Scan(symbol.CFamily, []byte("struct Value {};\nint value;\n"), []int{0}))
	w.Add(nil)
	w.Add(lang.Scan(symbol.CFamily, []byte("struct ValueHandleBase : Value {};\n"), []int{0}))
	return w.Finish()
}

// readContent reads every block of an object that is like sampleContent.
func readContent(object []byte) error {
	c, err := OpenContent("sample", object, 10)
	if err != nil {
		return err
	}
	for i := range c.Chunks() {
		if _, err := c.AppendChunk(nil, c.FirstChunk+i); err != nil {
			return err
		}
	}
	var e posting.Evaluator
	if c.Words != nil {
		err = readWords(c)
	}
	for _, keys := range []*posting.Keys{c.Trigrams, c.Identifiers} {
		if keys == nil {
			continue
		}
		if _, err := e.Arrange(keys, posting.KeyRange(0, 1<<32-1)); err != nil {
			return c.Damage(err)
		}
	}
	plans := []posting.Plan{posting.Key(gram.Identifier("int")), posting.Key(gram.Identifier("Shared"))}
	for _, text := range [][]byte{[]byte("int common"), []byte(" = shared;\n")} {
		for i := 0; i+3 <= len(text); i++ {
			plans = append(plans, posting.Key(gram.Trigram(text[i], text[i+1], text[i+2])))
		}
	}
	for i, plan := range plans {
		keys := c.Trigrams
		if i < 2 {
			keys = c.Identifiers
		}
		if keys == nil {
			continue
		}
		if _, err := e.Evaluate(keys, plan); err != nil {
			return c.Damage(err)
		}
	}
	_, hashErr := c.ChunkHashes()
	return cmp.Or(c.Damage(err), hashErr)
}

// samplePatterns lead to every block of sampleContent's dictionary of words.
var samplePatterns = func() (patterns []words.Pattern) {
	for _, text := range []string{"common", "int", "Shared", "common0", "common15", "common33", "common58", "common69"} {
		patterns = append(patterns, words.Piece{Text: []byte(text), Starts: true, Ends: text != "common"}.Compile())
	}
	return patterns
}()

func readWords(c *Content) error {
	var f words.Finder
	chunks := posting.NewSet(c.Chunks())
	for i := range samplePatterns {
		_, arrangeErr := f.Arrange(c.Words, samplePatterns[i])
		blocks, blocksErr := f.Blocks(c.Words, &samplePatterns[i])
		err := f.AddChunks(chunks, c.Words, &samplePatterns[i], blocks)
		if err := cmp.Or(arrangeErr, blocksErr, err); err != nil {
			return err
		}
	}
	return nil
}

func readOutlines(object []byte) error {
	o, err := OpenOutlines("sample", object)
	if err != nil {
		return err
	}
	for i := range o.Count() {
		if _, err := o.Encoded(i); err != nil {
			return err
		}
	}
	return o.Names(NamePrefix(""), func(symbol.Posting, int) bool { return true })
}

func TestNewChunksAreRenumberedAndCommittedOnesAreNot(t *testing.T) {
	object, want := sampleContent(Version)
	c, err := OpenContent("sample", object, 25)
	if err != nil {
		t.Fatal(err)
	}
	want.Chunks = []ChunkRef{{26, 1}, {3, 2}, {25, 3}}
	if !reflect.DeepEqual(c.Blobs, []Blob{want}) {
		t.Errorf("got %v, want %v", c.Blobs, want)
	}
	if text, err := c.AppendChunk([]byte("> "), 26); err != nil || string(text) != "> "+string(sampleChunk(1)) {
		t.Errorf("chunk 26 is %q (%v)", text, err)
	}
}

func TestEveryFlippedBitAndEveryTruncationIsDamage(t *testing.T) {
	oldContent, _ := sampleContent(1)
	content, _ := sampleContent(Version)
	for name, c := range map[string]struct {
		object []byte
		read   func([]byte) error
	}{
		"content 1": {oldContent, readContent}, "outlines 1": {sampleOutlines(1), readOutlines},
		"content": {content, readContent}, "outlines": {sampleOutlines(Version), readOutlines},
	} {
		if err := c.read(c.object); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for at := range c.object {
			flipped := slices.Clone(c.object)
			flipped[at] ^= 1 << (at % 8)
			for _, object := range [][]byte{flipped, c.object[:at]} {
				if _, damaged := errors.AsType[*DamageError](c.read(object)); !damaged {
					t.Fatalf("%s: damage at byte %d of %d went unnoticed", name, at, len(c.object))
				}
			}
		}
	}
}

func TestAnUnknownVersionIsRefusedByName(t *testing.T) {
	object := FrameTable(nil)
	object[8] = 9
	if _, err := UnframeTable("sample", object); err == nil || !strings.Contains(err.Error(), "format 9") {
		t.Errorf("got %v", err)
	}
}

func TestNames(t *testing.T) {
	o, err := OpenOutlines("sample", sampleOutlines(Version))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		pattern NamePattern
		want    string
	}{
		{ExactName("Value"), "Value definition 0, Value derived 2"},
		{ExactName("VALUE"), ""},
		{AnyCase("VALUE"), "Value definition 0, value definition 0, Value derived 2"},
		{NamePrefix("valueh"), "ValueHandleBase definition 2"},
	} {
		var got []string
		err := o.Names(c.pattern, func(p symbol.Posting, blob int) bool {
			got = append(got, fmt.Sprint(p.Name, " ", p.Role, " ", blob))
			return true
		})
		if err != nil || strings.Join(got, ", ") != c.want {
			t.Errorf("%q: got %q (%v), want %q", c.pattern, got, err, c.want)
		}
	}
}

func TestAnEditChangesFewChunks(t *testing.T) {
	var text []byte
	for i := range 20000 {
		text = fmt.Appendf(text, "  case Opcode%d: return %d;\n", i, i*i)
	}
	chunksOf := func(text []byte) (chunks []string) {
		starts := append(ChunkStarts(nil, text, DefaultChunkSize), len(text))
		for i := range starts[1:] {
			chunks = append(chunks, string(text[starts[i]:starts[i+1]]))
		}
		return chunks
	}
	before := chunksOf(text)
	if mean := len(text) / len(before); mean < DefaultChunkSize*3/4 || mean > DefaultChunkSize*5/4 {
		t.Errorf("the mean chunk has %d bytes", mean)
	}
	after := chunksOf(bytes.Replace(text, []byte("  case Opcode9000:"), []byte("// a new line\n  case Opcode9000:"), 1))
	fresh := slices.DeleteFunc(after, func(chunk string) bool { return slices.Contains(before, chunk) })
	if len(fresh) > 2 {
		t.Errorf("one new line made %d new chunks", len(fresh))
	}
	if i := slices.IndexFunc(before, func(chunk string) bool { return !strings.HasSuffix(chunk, "\n") }); i >= 0 {
		t.Errorf("chunk %d ends within a line", i)
	}
}

// FuzzOpen fixes the directory's checksum, so that the fuzzer gets past it to the parsers.
func FuzzOpen(f *testing.F) {
	for version := 1; version <= Version; version++ {
		content, _ := sampleContent(version)
		f.Add(content)
		f.Add(sampleOutlines(version))
	}
	f.Fuzz(func(t *testing.T, object []byte) {
		object = slices.Clone(object)
		if end := len(object) - trailerSize - checksumSize; end > 0 {
			if size := int(binary.LittleEndian.Uint32(object[end+checksumSize:])); size <= end {
				binary.LittleEndian.PutUint32(object[end:], crc32.Checksum(object[end-size:end], castagnoli))
			}
		}
		for _, err := range []error{readContent(object), readOutlines(object)} {
			if _, damaged := errors.AsType[*DamageError](err); err != nil && !damaged {
				t.Errorf("an error that does not name the object: %v", err)
			}
		}
	})
}

func TestALargeOutlineIsCheckedAsFarAsItIsRead(t *testing.T) {
	text := []byte("namespace outer {\n")
	for i := range 5000 {
		text = fmt.Appendf(text, "Result function%d(int) {}\n", i)
	}
	var w OutlinesWriter
	w.Start(Version)
	w.Add(lang.Scan(symbol.CFamily, append(text, '}'), []int{0}))
	object := w.Finish()
	ask := func(object []byte) (answer string) {
		defer func() {
			if damage, ok := recover().(*DamageError); ok {
				answer = damage.Object
			}
		}()
		var reader outline.Reader
		o, err := OpenOutlines("damaged", object)
		if err != nil || o.Open(0, &reader) != nil {
			return "damaged"
		}
		return fmt.Sprint(reader.Enclosing(3000), reader.OnLine(3000))
	}
	want := ask(object)
	unread := 0
	for at := 0; at < len(object); at += 29 {
		object[at] ^= 1
		if got := ask(object); got == want {
			unread += 29
		} else if got != "damaged" {
			t.Fatalf("a flip at byte %d changed the answer to %s", at, got)
		}
		object[at] ^= 1
	}
	if !strings.Contains(want, "outer::function2998") || unread < len(object)*3/4 {
		t.Errorf("got %s, and left %d of %d bytes unchecked", want, unread, len(object))
	}
}
