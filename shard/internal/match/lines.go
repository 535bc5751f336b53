package match

import "bytes"

// lineStart returns the start of the line that holds an offset, but nothing before from.
func lineStart(text []byte, from, at int) int {
	return from + bytes.LastIndexByte(text[from:at], '\n') + 1
}

// lineEnd returns the offset after the line that holds an offset.
func lineEnd(text []byte, at int) int {
	if length := bytes.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(text)
}

// pastLastLine reports whether an offset lies in no line of text.
func pastLastLine(text []byte, at int) bool {
	return at == len(text) && (at == 0 || text[at-1] == '\n')
}

// nextLongLine returns the first offset at or after from that is followed by length bytes without an LF, or -1.
// It searches backwards from where such a line would end, and so reads little of the short ones.
func nextLongLine(text []byte, from, length int) int {
	for from+length <= len(text) {
		start := lineStart(text, from, from+length)
		if start == from {
			return from
		}
		from = start
	}
	return -1
}
