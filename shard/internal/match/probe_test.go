//go:build unix

package match

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"
)

// The texts touch a page that cannot be read, on one side and then on the other.
func TestVectorProbeFindsEveryOffsetAndReadsOnlyItsText(t *testing.T) {
	pageSize := os.Getpagesize()
	pages, err := unix.Mmap(-1, 0, 3*pageSize, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Munmap(pages) }()
	page := pages[pageSize : 2*pageSize]
	if err := unix.Mprotect(page, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	const word = "Q__é__Z"
	p := compileQuery(t, word).prefilter
	for size := len(word); size < 140; size++ {
		for _, text := range [][]byte{page[:size], page[pageSize-size:]} {
			if got := p.probe(text); got != -1 {
				t.Fatalf("in %d zeros the probe stops at %d", size, got)
			}
			for at := 0; at+len(word) <= size; at++ {
				copy(text[at:], word)
				if got := p.probe(text); got != at+p.literals[0].lead {
					t.Fatalf("in %d bytes with the word at %d, the probe stops at %d", size, at, got)
				}
				clear(text)
			}
		}
	}
}
