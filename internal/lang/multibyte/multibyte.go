// Package multibyte tells a backslash from the second byte of a character in Shift-JIS, GBK or Big5.
//
// In these encodings that byte can be 0x5C. Taken for a backslash, it joins the next line to a comment or escapes the
// quote that ends a string. No file's encoding is detected: the bytes just before it decide.
package multibyte

import "unicode/utf8"

// IsBackslash reports whether the byte at an offset is a backslash, and not the end of a longer character.
func IsBackslash[Text string | []byte](text Text, at int) bool {
	return at >= 0 && text[at] == '\\' && (at == 0 || text[at-1] < utf8.RuneSelf || !endsInLeadByte(text[:at]))
}

func endsInLeadByte[Text string | []byte](text Text) bool {
	start := len(text)
	for start > 0 && text[start-1] >= utf8.RuneSelf {
		start--
	}
	run := string(text[start:])
	// A Latin-1 word, such as café, also ends in a lone byte.
	isAccent := len(run) == 1 && run[0] >= 0xC0 && start > 0 && text[start-1]|0x20 >= 'a' && text[start-1]|0x20 <= 'z'
	if isAccent || utf8.ValidString(run) {
		return false
	}
	// These bytes come in pairs, but for those from 0xA0 to 0xDF in Shift-JIS, whose common characters start lower.
	leads := 0
	for i := len(run) - 1; i >= 0 && (run[i] < 0xA0 || run[i] > 0xDF); i-- {
		leads++
	}
	return len(run)%2 == 1 || leads%2 == 1 && run[len(run)-1] < 0xA0
}
