package patchfile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tine-search/tine/router/internal/forks/moved"
)

const byteOrderMark = "\uFEFF"

// maxLostContext is how many of its last lines of context a hunk may lack, as when an editor cuts empty lines off.
const maxLostContext = 2

var (
	hunkHeader   = regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)
	binaryNotice = regexp.MustCompile(`^Binary files (\S+) and (\S+) differ$`)
	// htmlIndent is how a line of context comes out of HTML, in which a run of plain spaces would collapse.
	htmlIndent = regexp.MustCompile(`^(?:\x{A0}| \x{A0}+ )`)
	// spacedStamp is a timestamp whose tab has become spaces.
	spacedStamp = regexp.MustCompile(` +(\d{4}-\d\d-\d\d \d\d:\d\d.*|\((revision \d+|working copy|nonexistent)\))$`)
)

// A tidier repairs what GNU patch forgives and go-gitdiff does not, and refuses what that would skip in silence.
type tidier struct {
	lines []string
	// next indexes the line to be read, and linesBefore is that of the section.
	next, linesBefore int
	out               strings.Builder
	// crlf says that the current file's diff was saved with a CR added to each line.
	crlf bool
	// padded says that it was saved with spaces added to each line, as when it is copied from a terminal.
	padded bool
}

// tidy returns the diffs in a text as git would have written them. All other lines are left empty.
func tidy(s section) (string, error) {
	t := &tidier{lines: strings.Split(strings.TrimSuffix(s.text, "\n"), "\n"), linesBefore: s.linesBefore}
	t.out.WriteString(strings.Repeat("\n", s.linesBefore))
	for t.next < len(t.lines) {
		var err error
		switch line := t.header(0); {
		case strings.HasPrefix(line, "diff --git "):
			t.gitHeader()
			err = t.hunks()
		case strings.HasPrefix(line, "--- ") && strings.HasPrefix(t.header(1), "+++ "):
			err = t.plainFile()
		default:
			err = t.otherLine(line)
		}
		if err != nil {
			return "", err
		}
	}
	return t.out.String(), nil
}

// header returns a coming line that is not part of a hunk.
func (t *tidier) header(ahead int) string {
	if t.next+ahead >= len(t.lines) {
		return ""
	}
	return strings.TrimRight(strings.TrimPrefix(t.lines[t.next+ahead], byteOrderMark), " \t\r")
}

// noteLineEnd looks at the first header of a file, to the end of which no diff program adds anything.
func (t *tidier) noteLineEnd() {
	line, crlf := strings.CutSuffix(t.lines[t.next], "\r")
	t.crlf = crlf
	t.padded = strings.HasSuffix(line, " ")
}

// emit writes a line in place of the next.
func (t *tidier) emit(line string) {
	t.out.WriteString(line)
	t.out.WriteByte('\n')
	t.next++
}

func (t *tidier) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", t.linesBefore+min(t.next+1, len(t.lines)), fmt.Sprintf(format, args...))
}

func (t *tidier) otherLine(line string) error {
	switch {
	case strings.HasPrefix(line, "diff --cc ") || strings.HasPrefix(line, "diff --combined "):
		return t.errorf("this is the combined diff of a merge; give the diff against one parent")
	case strings.HasPrefix(line, "--- ") && t.header(1) == "" && strings.HasPrefix(t.header(2), "+++ "):
		return t.errorf("an empty line follows each line; a mailer or an editor may have doubled the line ends")
	case line == "***************" && strings.HasPrefix(t.header(1), "*** "):
		return t.errorf("this is a context diff; give a unified one, as diff -u writes it")
	case hunkHeader.MatchString(line):
		return t.errorf("this hunk follows no file header (--- and +++) and no other hunk")
	}
	if names := binaryNotice.FindStringSubmatch(line); names != nil {
		name := sharedPath(names[1], names[2])
		t.emit(fmt.Sprintf("diff --git a/%s b/%s\n%s", name, name, line))
	} else {
		t.emit("")
	}
	return nil
}

var extendedHeaders = []string{
	"old mode ", "new mode ", "deleted file mode ", "new file mode ", "copy from ", "copy to ", "rename from ",
	"rename to ", "similarity index ", "dissimilarity index ", "index ",
}

// gitHeader makes up for go-gitdiff's taking every path to have one leading component.
func (t *tidier) gitHeader() {
	t.noteLineEnd()
	names := strings.TrimPrefix(t.header(0), "diff --git ")
	name := names[:len(names)/2]
	hasPrefix := names != name+" "+name
	if !hasPrefix {
		names = withPrefix("a/", name) + " " + withPrefix("b/", name)
	}
	t.emit("diff --git " + names)
	namedAlready := false
	for hasAnyPrefix(t.header(0), extendedHeaders) {
		namedAlready = namedAlready || hasAnyPrefix(t.header(0), []string{"rename ", "copy "})
		t.emit(t.header(0))
	}
	for _, mark := range []string{"--- ", "+++ "} {
		name, found := strings.CutPrefix(t.header(0), mark)
		switch {
		case !found:
		case namedAlready:
			t.next++
		case hasPrefix || name == devNull:
			t.emit(mark + name)
		default:
			t.emit(mark + withPrefix("a/", name))
		}
	}
	t.binaryData()
}

// binaryData copies the two blocks of a binary patch, each of which ends in an empty line.
func (t *tidier) binaryData() {
	if strings.HasPrefix(t.header(0), "Binary files ") {
		t.emit(t.header(0))
	}
	if t.header(0) != "GIT binary patch" {
		return
	}
	t.emit(t.header(0))
	for hasAnyPrefix(t.header(0), []string{"literal ", "delta "}) {
		for t.header(0) != "" {
			t.emit(t.header(0))
		}
		t.emit("")
	}
}

func hasAnyPrefix(line string, prefixes []string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return false
}

// withPrefix puts a prefix before a name that may be in quotes.
func withPrefix(prefix, name string) string {
	if rest, quoted := strings.CutPrefix(name, `"`); quoted {
		return `"` + prefix + rest
	}
	return prefix + name
}

const devNull = "/dev/null"

// plainFile reads a file's diff that has no git header, and leaves out the directories in which its names differ.
func (t *tidier) plainFile() error {
	t.noteLineEnd()
	var names, stamps [2]string
	for i := range names {
		header := spacedStamp.ReplaceAllString(t.header(i)[len("--- "):], "\t$1")
		names[i], stamps[i], _ = strings.Cut(header, "\t")
		if unquoted, err := strconv.Unquote(names[i]); err == nil {
			names[i] = unquoted
		}
		// A diff from Windows has backslashes.
		if !strings.Contains(names[i], "/") {
			names[i] = strings.ReplaceAll(names[i], `\`, "/")
		}
		if strings.Contains(stamps[i], "(nonexistent)") {
			names[i] = devNull
		}
	}
	shared := strconv.Quote(sharedPath(names[0], names[1]))
	for i, mark := range []string{"--- ", "+++ "} {
		if names[i] == devNull {
			t.emit(mark + devNull)
		} else {
			t.emit(mark + shared + "\t" + stamps[i])
		}
	}
	if !hunkHeader.MatchString(t.header(0)) {
		return t.errorf("a file's header is followed by no hunk; the patch may have been cut short")
	}
	return t.hunks()
}

// sharedPath returns the path that the two names of a file stand for, as for a/x.c and b/x.c, or x.c.orig and x.c.
func sharedPath(before, after string) string {
	switch {
	case before == devNull:
		return strings.TrimPrefix(after, "b/")
	case after == devNull:
		return strings.TrimPrefix(before, "a/")
	}
	components := strings.Split(after, "/")
	if common := moved.CommonSuffix(before, after); common > 0 {
		return strings.Join(components[len(components)-common:], "/")
	}
	if strings.HasPrefix(after, before) {
		return before
	}
	return after
}

func (t *tidier) hunks() error {
	for hunkHeader.MatchString(t.header(0)) {
		if err := t.hunk(); err != nil {
			return err
		}
		if t.continuesHunk() {
			return t.errorf("the hunk has more lines than its header counts; the patch may have been edited")
		}
		for blank := 0; t.next+blank < len(t.lines); blank++ {
			if line := t.header(blank); line != "" {
				if hunkHeader.MatchString(line) {
					t.next += blank
				}
				break
			}
		}
	}
	return nil
}

// continuesHunk reports whether the next line is a changed one, and not a header, a signature or a rule.
func (t *tidier) continuesHunk() bool {
	line := t.header(0)
	return strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") && !strings.HasPrefix(line, "--")
}

// endsHunk reports whether the next line cannot belong to the current hunk.
func (t *tidier) endsHunk() bool {
	line := t.header(0)
	return t.next >= len(t.lines) || hasAnyPrefix(line, []string{"diff ", "Index: ", "@@ -"}) ||
		strings.HasPrefix(line, "--- ") && strings.HasPrefix(t.header(1), "+++ ") && hunkHeader.MatchString(t.header(2))
}

func (t *tidier) hunk() error {
	header := hunkHeader.FindStringSubmatch(t.header(0))
	heading := t.header(0)[len(header[0]):]
	oldCount, _ := strconv.Atoi(cmp.Or(header[2], "1"))
	newCount, _ := strconv.Atoi(cmp.Or(header[4], "1"))
	var body strings.Builder
	oldLines, newLines := 0, 0
	line := ""
	for t.next++; oldLines < oldCount || newLines < newCount || strings.HasPrefix(t.header(0), `\ `); t.next++ {
		if t.endsHunk() {
			lacking := oldCount - oldLines
			if lacking != newCount-newLines || lacking > maxLostContext || !strings.HasPrefix(line, " ") {
				return t.errorf("the hunk has fewer lines than its header counts; the patch may have been cut short")
			}
			break
		}
		line = t.hunkLine()
		if htmlIndent.MatchString(line) {
			return t.errorf("this line is indented with no-break spaces, as in an HTML mail; send the patch as a file")
		}
		switch line[0] {
		case ' ':
			oldLines++
			newLines++
		case '-':
			oldLines++
		case '+':
			newLines++
		case '\\':
		default:
			return t.errorf("a line of a hunk must start with a space, + or -, not %q; "+
				"a mailer or a web page may have wrapped the lines or changed the spaces", []rune(line)[0])
		}
		if oldLines > oldCount || newLines > newCount {
			return t.errorf("the hunk's lines do not add up to its header's counts; the patch may have been edited")
		}
		body.WriteString(line + "\n")
	}
	fmt.Fprintf(&t.out, "@@ -%s,%d +%s,%d @@%s\n%s", header[1], oldLines, header[3], newLines, heading, &body)
	return nil
}

// hunkLine returns the next line, with the space that an editor may have taken from a line of context.
func (t *tidier) hunkLine() string {
	line := t.lines[t.next]
	if t.crlf {
		line = strings.TrimSuffix(line, "\r")
	}
	if t.padded {
		line = strings.TrimRight(line, " ")
	}
	if line == "" || line[0] == '\t' || line[0] == '\r' {
		return " " + line
	}
	return line
}
