package source

import (
	"strings"
	"testing"
)

func TestIsBinary(t *testing.T) {
	for offset, want := range map[int]bool{0: true, 7999: true, 8000: false, 19_000: false} {
		if got := IsBinary([]byte(strings.Repeat("a", offset) + "\x00")); got != want {
			t.Errorf("a NUL at %d: %t", offset, got)
		}
	}
}

func TestIsLFSPointer(t *testing.T) {
	hash := " sha256:" + strings.Repeat("0a", 32) + "\n"
	pointer := "version https://git-lfs.github.com/spec/v1\noid" + hash + "size 12345\n"
	for text, want := range map[string]bool{
		pointer: true, strings.ReplaceAll(pointer, "\n", "\r\n"): true, strings.TrimSpace(pointer): true,
		strings.Replace(pointer, "oid", "ext-0-crypt"+hash+"oid", 1): true,

		"A pointer:\n" + pointer: false, pointer + "is a pointer.\n": false, pointer[:43]: false,
	} {
		if got := IsLFSPointer([]byte(text)); got != want {
			t.Errorf("%q: %t", text, got)
		}
	}
}

func TestHasCRLineEnds(t *testing.T) {
	for text, want := range map[string]bool{
		"a\rb\r": true, "a\r\nb\rc\n": true, "a\r\rb": true,
		"": false, "a\r": false, "a\r\nb\r\n": false, "a\r\r\nb": false, "a\nb": false,
	} {
		if got := HasCRLineEnds([]byte(text)); got != want {
			t.Errorf("%q: %t", text, got)
		}
	}
}
