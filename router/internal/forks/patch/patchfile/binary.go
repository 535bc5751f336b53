package patchfile

import (
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A Sum is the SHA-256 of a file.
type Sum = [sha256.Size]byte

// maxBinarySize bounds what is inflated. A larger file is not compared.
const maxBinarySize = 32 << 20

// sumOf returns nil unless a fragment has the whole content.
func sumOf(fragment *gitdiff.BinaryFragment) (*Sum, error) {
	if fragment == nil || fragment.Method != gitdiff.BinaryPatchLiteral || fragment.Size > maxBinarySize {
		return nil, nil
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.LimitReader(fragment.Data(), maxBinarySize)); err != nil {
		return nil, fmt.Errorf("a binary hunk is damaged: %w", err)
	}
	return (*Sum)(hash.Sum(nil)), nil
}
