// Package difference puts into words how two files differ, where a diff of their lines does not show it.
package difference

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/tine-search/tine/internal/indexer/source"
)

// A File is what is known of a file without reading it.
type File struct {
	// Skipped says why its content is not indexed. It is empty for a text.
	Skipped string
	Size    int64
}

// OfFiles describes the change between two files that differ, of which at least one is skipped.
func OfFiles(before, after File) string {
	if before.Skipped != after.Skipped {
		return fmt.Sprintf("the type differs: %s, then %s", cmp.Or(before.Skipped, "text"), cmp.Or(after.Skipped, "text"))
	}
	switch before.Skipped {
	case source.Binary.String():
		if before.Size == after.Size {
			return "the binary content differs, at the same size"
		}
		return fmt.Sprintf("the binary content differs: %s bytes, then %s",
			humanize.Comma(before.Size), humanize.Comma(after.Size))
	case source.Symlink.String():
		return "the link points to another target"
	case source.Submodule.String():
		return "the submodule is at another commit"
	}
	return "the content differs"
}

// OfPatch is OfTexts for the lines that one file's whole unified diff removes and adds.
func OfPatch(patch []byte) string {
	_, hunks, _ := bytes.Cut(patch, []byte("\n@"))
	if !bytes.ContainsAny(hunks, "\r\uFEFF") && !bytes.Contains(hunks, []byte("\n\\")) {
		return ""
	}
	var before, after []byte
	var sign byte
	for line := range bytes.Lines(hunks) {
		if line[0] != '\\' {
			sign = line[0]
		}
		// A line that starts with a backslash says that the one above it has no line end.
		apply := func(text []byte) []byte {
			if line[0] == '\\' {
				return bytes.TrimSuffix(text, []byte("\n"))
			}
			return append(text, line[1:]...)
		}
		if sign == '-' || sign == ' ' {
			before = apply(before)
		}
		if sign == '+' || sign == ' ' {
			after = apply(after)
		}
	}
	return OfTexts(before, after)
}

// OfTexts describes two texts that look the same, but are not. For any others it returns nothing.
func OfTexts(before, after []byte) string {
	const byteOrderMark = "\uFEFF"
	crlf := []byte("\r\n")
	visible := func(text []byte) []byte {
		text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte(byteOrderMark)), crlf, []byte("\n"))
		return bytes.TrimSuffix(text, []byte("\n"))
	}
	if len(before) == 0 || len(after) == 0 || bytes.Equal(before, after) || !bytes.Equal(visible(before), visible(after)) {
		return ""
	}
	switch more := bytes.Count(after, crlf) - bytes.Count(before, crlf); {
	case bytes.HasPrefix(before, []byte(byteOrderMark)) != bytes.HasPrefix(after, []byte(byteOrderMark)):
		return "the text is the same, but only one side has a byte-order mark"
	case bytes.Count(before, []byte("\n")) != bytes.Count(after, []byte("\n")):
		return "the text is the same, but only one side ends its last line"
	case more > 0:
		return "only line ends differ: LF, then CRLF"
	case more < 0:
		return "only line ends differ: CRLF, then LF"
	}
	return "only line ends differ"
}
