package symbol

// The stored form of an outline. Numbers are unsigned varints unless they say u32, which is little-endian.
//
//	number of symbols, number of states, bytes of context
//	states   (u32 chunk, u32 state) for each chunk whose state is not zero
//	context  the number of usings, each (scope, namespace, first line, last line); then the includes, each a name
//	hashes   a byte of the hash of each symbol's name, so that a look-up decodes few blocks
//	index    (u32 first line, u32 offset into records) for each block of blockSize symbols
//	records  for each symbol: a mask, its line less the last symbol's, its name, and the fields that the mask lists
//
// A field that the mask leaves out is that of the block's last record, except for a span and lists, which are then empty.
// A name is (bytes shared with the last name, length of the rest, the rest).
// A text is (length*2, bytes), or (offset*2+1) of an earlier text in records.
//
// Nothing is compressed in blocks, so a reader works in place on the mapped bytes.
const (
	hasKind      = 1 << iota // kind, role, flags
	hasScope                 // text, lengths of the namespace and the qualifier
	hasType                  // text
	hasSpan                  // lines before the name's, lines after it
	hasSignature             // required, accepted, two bytes of hash
	hasParent                // how many symbols back the enclosing definition is, or zero
	hasColumn                // column
	hasLists                 // text of the bases, text of the parameters
)

const (
	// blockSize bounds the records decoded to reach one of them.
	blockSize = 16
	// pairSize is that of an entry of the states and of the index.
	pairSize = 8
	// listSeparator is in no name or type, as the scanners join tokens with spaces.
	listSeparator = "\n"
)

// fnv1a is hash/fnv's, without an allocation.
func fnv1a[Text string | []byte](text Text) uint32 {
	hash := uint32(2166136261)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	return hash
}

func hashName[Text string | []byte](name Text) byte {
	hash := fnv1a(name)
	return byte(hash ^ hash>>8 ^ hash>>24)
}

// encloses says whether the lines of such a symbol are "in" it.
func encloses(kind Kind, role Role, flags Flags, spansLines bool) bool {
	if role != Definition || flags&(Hint|Bound) != 0 {
		return false
	}
	switch kind {
	case Class, Function, Method, Enum, Namespace, Record, Multiclass:
		return true
	case Enumerator:
		return false
	default:
		return spansLines
	}
}
