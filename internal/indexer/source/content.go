package source

import (
	"bytes"
	"regexp"
)

// binaryWindow is how far into a file a NUL makes it binary. It is git's number.
const binaryWindow = 8000

// IsBinary reports whether a file is binary, given its text after any decoding from UTF-16.
func IsBinary(text []byte) bool { return bytes.IndexByte(text[:min(len(text), binaryWindow)], 0) >= 0 }

// maxPointerSize is the limit in Git LFS's specification of a pointer.
const maxPointerSize = 1024

var lfsPointer = regexp.MustCompile(`^version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n` +
	`(?:ext-\S+ \S+\r?\n)*oid sha256:[0-9a-f]{64}\r?\nsize \d+\s*$`)

// IsLFSPointer reports whether a text only stands for content that Git LFS keeps elsewhere.
func IsLFSPointer(text []byte) bool { return len(text) < maxPointerSize && lfsPointer.Match(text) }

// CRWarning is what users are told of a file for which HasCRLineEnds holds.
const CRWarning = "lines that end in CR alone are indexed as one line"

// HasCRLineEnds reports whether a text has a line that ends in CR alone, with more text after it.
// Compilers start a new line there, and Tine, like git and grep, does not.
func HasCRLineEnds(text []byte) bool {
	for {
		_, after, found := bytes.Cut(text, []byte("\r"))
		if text = bytes.TrimLeft(after, "\r"); !found || len(text) == 0 {
			return false
		}
		if text[0] != '\n' {
			return true
		}
	}
}
