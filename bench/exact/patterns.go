package main

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A pattern with more than sampleHits hits in a sample of sampleFiles files is too common, and is drawn again.
	// That limits a result to some hundred thousand lines without asking Tine.
	sampleFiles, sampleHits = 3000, 100
	largeFile               = 1 << 20
	drawsPerPattern         = 100
)

// A pattern is one search, written for Tine and for ripgrep.
type pattern struct{ query, ripgrep string }

// drawPatterns draws literals, case-insensitive literals and regexps in turn. Every fourth is from an unusual file.
func drawPatterns(ctx context.Context, o *oracle, random *rand.Rand, count int) ([]pattern, error) {
	if len(o.files) == 0 {
		return nil, errors.New("the store's repos have no files")
	}
	if err := writeSample(o, random); err != nil {
		return nil, err
	}
	unusual, err := unusualFiles(ctx, o)
	if err != nil {
		return nil, err
	}
	kinds := []func(*rand.Rand, excerpt) pattern{literal, foldedLiteral, expression}
	var patterns []pattern
	for draws := 0; len(patterns) < count; draws++ {
		if draws > drawsPerPattern*count {
			return nil, errors.New("the trees have too little text to draw that many patterns from")
		}
		location := pick(random, o.files).location()
		if len(patterns)%4 == 3 && len(unusual) > 0 {
			location = pick(random, pick(random, unusual))
		}
		content, err := os.ReadFile(filepath.Join(o.corpus, location))
		if err != nil {
			return nil, err
		}
		e, ok := drawExcerpt(random, content)
		if !ok {
			continue
		}
		p := kinds[len(patterns)%len(kinds)](random, e)
		hits, err := o.matchingLines(ctx, p, "sample")
		if err != nil {
			return nil, err
		}
		if len(hits) <= sampleHits && !slices.Contains(patterns, p) {
			patterns = append(patterns, p)
		}
	}
	return patterns, nil
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func writeSample(o *oracle, random *rand.Rand) error {
	var sample []byte
	for _, i := range random.Perm(len(o.files))[:min(sampleFiles, len(o.files))] {
		content, err := os.ReadFile(filepath.Join(o.corpus, o.files[i].location()))
		if err != nil {
			return err
		}
		sample = append(sample, content...)
	}
	return os.WriteFile(o.scratchFile("sample"), sample, 0o644)
}

// unusualFiles returns the files that search tools get wrong, by kind: hidden, large, and from the first repo
// those with a carriage return, a byte-order mark or other bytes beyond ASCII. Binary files are among them.
func unusualFiles(ctx context.Context, o *oracle) ([][]string, error) {
	var hidden, large []string
	for _, f := range o.files {
		if strings.Contains(f.location(), "/.") {
			hidden = append(hidden, f.location())
		}
		if f.size > largeFile {
			large = append(large, f.location())
		}
	}
	kinds := [][]string{hidden, large}
	for _, marker := range []string{`\r$`, `^\xEF\xBB\xBF`, `[\x80-\xFF]`} {
		output, err := o.ripgrep(ctx, "--no-crlf", "--no-unicode", "--encoding=none",
			"--files-with-matches", marker, o.files[0].names[0].repo)
		if err != nil {
			return nil, err
		}
		isNewline := func(r rune) bool { return r == '\n' || r == '\r' }
		kinds = append(kinds, slices.Sorted(strings.FieldsFuncSeq(string(output), isNewline)))
	}
	return slices.DeleteFunc(kinds, func(files []string) bool { return len(files) == 0 }), nil
}

// An excerpt is a piece of a line.
type excerpt struct {
	text           string
	atStart, atEnd bool
}

// drawExcerpt cuts a piece, with no regard for words, from a line. It favours the first line, which may follow
// a byte-order mark, and lines that are not plain ASCII. It fails on a piece that nobody could type.
func drawExcerpt(random *rand.Rand, content []byte) (excerpt, bool) {
	text, hasBOM := strings.CutPrefix(string(content), "\uFEFF")
	lines := strings.Split(text, "\n")
	line := pick(random, lines)
	nonASCII := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return len(line) == utf8.RuneCountInString(line)
	})
	if hasBOM {
		line = lines[0]
	} else if len(nonASCII) > 0 && bytes.IndexByte(content, 0) < 0 {
		line = pick(random, nonASCII)
	}
	runes := []rune(strings.TrimSuffix(line, "\r"))
	length := min(len(runes), 3+random.IntN(38))
	last := len(runes) - length
	start := pick(random, []int{0, last, random.IntN(last + 1), random.IntN(last + 1)})
	e := excerpt{text: string(runes[start : start+length]), atStart: start == 0, atEnd: start == last}
	untypable := func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && r != '\t' }
	return e, len(strings.TrimSpace(e.text)) >= 3 && !strings.ContainsFunc(e.text, untypable)
}

var quoteForTine = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func literal(_ *rand.Rand, e excerpt) pattern {
	return pattern{`case:yes "` + quoteForTine.Replace(e.text) + `"`, regexp.QuoteMeta(e.text)}
}

func foldedLiteral(random *rand.Rand, e excerpt) pattern {
	text := strings.Map(func(r rune) rune { return pick(random, []rune{r, unicode.SimpleFold(r)}) }, e.text)
	return pattern{`case:no "` + quoteForTine.Replace(text) + `"`, "(?i:" + regexp.QuoteMeta(text) + ")"}
}

var tokens = regexp.MustCompile(`[A-Za-z_]+|\d+|[ \t]+|.`)

// A regexpBuilder writes one regexp in both Tine's and ripgrep's syntax.
type regexpBuilder struct{ tine, ripgrep strings.Builder }

func (b *regexpBuilder) write(text string) {
	b.tine.WriteString(strings.ReplaceAll(text, "/", `\/`))
	b.ripgrep.WriteString(text)
}

// writeClass turns Unicode off for ripgrep, because RE2's classes are ASCII and its dot matches any byte.
func (b *regexpBuilder) writeClass(text string) {
	b.tine.WriteString(text)
	class := "(?-u:" + text + ")"
	if text == "." || text == `\W` {
		// These also match all the bytes of one character.
		class = "(?:" + class + `|[^\x00-\x7F])`
	}
	b.ripgrep.WriteString(class)
}

// generalize writes a regexp that matches parts[i], and usually other text too.
func (b *regexpBuilder) generalize(random *rand.Rand, parts []string, i int) {
	part := parts[i]
	first := part[0]
	isASCII := first < utf8.RuneSelf
	isLast := i == len(parts)-1
	switch {
	case first == ' ' || first == '\t':
		b.writeClass(pick(random, []string{`\s+`, `\s*`, `[ \t]+`}))
	case '0' <= first && first <= '9':
		b.writeClass(pick(random, []string{`\d+`, `[0-9a-f]{1,20}`}))
	case len(part) >= 3 && isASCII && random.IntN(2) == 0:
		alternation := "(" + part + "|" + regexp.QuoteMeta(pick(random, parts)) + ")"
		b.write(pick(random, []string{alternation, "(?:" + part + ")?", part[:2] + "[A-Za-z_]*"}))
	case first == '_' || isASCII && unicode.IsLetter(rune(first)):
		b.writeClass(pick(random, []string{`\w+`, `[A-Za-z_]+`}))
		if !isLast && !unicode.IsDigit(rune(parts[i+1][0])) && random.IntN(2) == 0 {
			b.writeClass(`\b`)
		}
	case i > 0 && !isLast && random.IntN(3) == 0:
		b.writeClass(pick(random, []string{".", `\W`, `\S*`, ".*"}))
	default:
		b.write(regexp.QuoteMeta(part))
	}
}

// expression keeps the excerpt's longest token as a literal, and may generalize each of the others.
func expression(random *rand.Rand, e excerpt) pattern {
	var b regexpBuilder
	if e.atStart && random.IntN(2) == 0 {
		b.write("^")
	}
	parts := tokens.FindAllString(e.text, -1)
	longest := slices.MaxFunc(parts, func(x, y string) int {
		return len(strings.TrimSpace(x)) - len(strings.TrimSpace(y))
	})
	for i, part := range parts {
		if part == longest || random.IntN(2) == 0 {
			b.write(regexp.QuoteMeta(part))
		} else {
			b.generalize(random, parts, i)
		}
	}
	if e.atEnd && random.IntN(2) == 0 {
		b.write("$")
	}
	if random.IntN(4) == 0 {
		return pattern{"case:no /" + b.tine.String() + "/", "(?i:" + b.ripgrep.String() + ")"}
	}
	return pattern{"case:yes /" + b.tine.String() + "/", b.ripgrep.String()}
}
