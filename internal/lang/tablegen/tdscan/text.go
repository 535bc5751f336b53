package tdscan

func isInWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

func endOfWord(text []byte, at int) int {
	for at < len(text) && isInWord(text[at]) {
		at++
	}
	return at
}

// firstByte and lastByte return a line feed for an empty text, which is at the edge of its line.
func firstByte(text []byte) byte {
	if len(text) == 0 {
		return '\n'
	}
	return text[0]
}

func lastByte(text []byte) byte {
	if len(text) == 0 {
		return '\n'
	}
	return text[len(text)-1]
}
