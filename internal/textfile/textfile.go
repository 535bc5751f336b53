// Package textfile reads the small files that users write, which Windows saves with a byte order mark or as UTF-16.
package textfile

import (
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode converts a text that starts with a byte order mark to UTF-8 without one, and returns any other as it is.
func Decode(raw []byte) []byte {
	// This cannot fail: the decoders replace what they cannot read.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return text
}

// Read returns a file's decoded text.
func Read(path string) ([]byte, error) {
	raw, err := os.ReadFile(path)
	return Decode(raw), err
}
