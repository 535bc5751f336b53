package match

import (
	"unicode"
	"unicode/utf8"
)

// The two letters outside ASCII that fold to ASCII. The index stores them as s and k.
const (
	longS  = '\u017f'
	kelvin = '\u212a'
)

// A byte that is not valid UTF-8 decodes to invalidByteBase plus the byte, as in Python's surrogateescape. No valid
// text has these runes. A dot or a negated class matches them, and a term with such a byte matches only that byte.
const invalidByteBase = 0xDC00

func isInvalidByte(r rune) bool {
	return invalidByteBase+utf8.RuneSelf <= r && r <= invalidByteBase+0xFF
}

func decode(text []byte) (rune, int) {
	r, size := utf8.DecodeRune(text)
	if r == utf8.RuneError && size == 1 {
		r = invalidByteBase + rune(text[0])
	}
	return r, size
}

func decodeLast(text []byte) (rune, int) {
	r, size := utf8.DecodeLastRune(text)
	if r == utf8.RuneError && size == 1 {
		r = invalidByteBase + rune(text[len(text)-1])
	}
	return r, size
}

// crBeforeLF stands for the CR of a CRLF, which $, dots and classes must tell from any other CR.
const crBeforeLF = -1

// charAt returns the character that starts at an offset. The end of the text reads as LF, of no size.
func charAt(text []byte, at int) (rune, int) {
	if at == len(text) {
		return '\n', 0
	}
	if text[at] == '\r' && at+1 < len(text) && text[at+1] == '\n' {
		return crBeforeLF, 1
	}
	return decode(text[at:])
}

// charBefore returns the character that ends at an offset. The start of the text reads as LF, of no size.
func charBefore(text []byte, at int) (rune, int) {
	if at == 0 {
		return '\n', 0
	}
	if text[at-1] < utf8.RuneSelf {
		return charAt(text, at-1)
	}
	return decodeLast(text[:at])
}

// A charKind is all that an assertion such as ^ or \b asks about a neighbour.
type charKind uint8

const (
	plainChar charKind = iota
	lineFeed
	carriageReturn
	asciiWord
	otherWord
	charKinds
)

func kindOf(r rune) charKind {
	switch {
	case r == '\n':
		return lineFeed
	case r == crBeforeLF:
		return carriageReturn
	case 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '_':
		return asciiWord
	case r >= utf8.RuneSelf &&
		unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Join_Control):
		return otherWord
	}
	return plainChar
}

func (k charKind) isWord() bool { return k >= asciiWord }
