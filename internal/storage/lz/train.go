package lz

import "encoding/binary"

const (
	// A dictionary is made of pieces of this size.
	pieceSize = 192
	// A piece is worth the number of texts that have each of its strings of gramSize bytes.
	gramSize     = 8
	gramHashBits = 20
	// golden is 2^64 divided by the golden ratio, the multiplier of Fibonacci hashing.
	golden = 0x9e3779b97f4a7c15
)

// Train returns a dictionary of at most size bytes for texts like the samples. It follows zstd's FastCover: from each
// of many stretches of the samples, it takes the piece with the most common strings that the dictionary still lacks.
func Train(samples [][]byte, size int) []byte {
	if size < pieceSize {
		return nil
	}
	var (
		text   []byte
		grams  []uint32
		counts = make([]uint16, 1<<gramHashBits)
		seenIn = make([]uint16, 1<<gramHashBits)
	)
	for i, sample := range samples {
		for at := 0; at+gramSize <= len(sample); at++ {
			gram := uint32(binary.LittleEndian.Uint64(sample[at:]) * golden >> (64 - gramHashBits))
			if seenIn[gram] != uint16(i+1) {
				seenIn[gram] = uint16(i + 1)
				counts[gram]++
			}
			grams = append(grams, gram)
		}
		text = append(text, sample[:max(len(sample)-gramSize+1, 0)]...)
	}
	pieces := min(size, MaxDictionary, len(text)) / pieceSize
	dictionary := make([]byte, 0, pieces*pieceSize)
	inPiece := seenIn
	clear(inPiece)
	for i := range pieces {
		from := i * len(text) / pieces
		from += bestPiece(grams[from:(i+1)*len(text)/pieces], counts, inPiece)
		dictionary = append(dictionary, text[from:from+pieceSize]...)
		for _, gram := range grams[from : from+pieceSize-gramSize+1] {
			counts[gram] = 0
		}
	}
	return dictionary
}

// bestPiece returns the start of the piece whose distinct grams have the highest counts. It leaves inPiece all zero.
func bestPiece(grams []uint32, counts, inPiece []uint16) (best int) {
	var score, bestScore int
	for end := range len(grams) + pieceSize {
		if end < len(grams) {
			inPiece[grams[end]]++
			if inPiece[grams[end]] == 1 {
				score += int(counts[grams[end]])
			}
		}
		start := end - pieceSize + 1
		if start < 0 || start >= len(grams) {
			continue
		}
		if score > bestScore && end < len(grams) {
			best = start
			bestScore = score
		}
		inPiece[grams[start]]--
		if inPiece[grams[start]] == 0 {
			score -= int(counts[grams[start]])
		}
	}
	return best
}
