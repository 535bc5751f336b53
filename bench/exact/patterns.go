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
	// sampleFiles are read to guess how common a pattern is, and one with more than sampleHits there is drawn again.
	// That keeps an answer to some hundred thousand lines, and Tine has no say in it.
	sampleFiles, sampleHits = 3000, 100
	largeFile               = 1 << 20
	drawsPerPattern         = 100
)

// A pattern is the same question for Tine and for ripgrep.
type pattern struct{ query, ripgrep string }

// drawPatterns makes texts, texts in any case and expressions by turns. Every fourth is from an odd file.
func drawPatterns(ctx context.Context, j *judge, random *rand.Rand, count int) ([]pattern, error) {
	if len(j.files) == 0 {
		return nil, errors.New("the store's repos have no files")
	}
	if err := writeSample(j, random); err != nil {
		return nil, err
	}
	odd, err := oddFiles(ctx, j)
	if err != nil {
		return nil, err
	}
	kinds := []func(*rand.Rand, excerpt) pattern{exactText, anyCaseText, expression}
	var patterns []pattern
	for draws := 0; len(patterns) < count; draws++ {
		if draws > drawsPerPattern*count {
			return nil, errors.New("the trees have too little text to draw that many patterns from")
		}
		location := pick(random, j.files).location()
		if len(patterns)%4 == 3 && len(odd) > 0 {
			location = pick(random, pick(random, odd))
		}
		content, err := os.ReadFile(filepath.Join(j.corpus, location))
		if err != nil {
			return nil, err
		}
		e, ok := drawExcerpt(random, content)
		if !ok {
			continue
		}
		p := kinds[len(patterns)%len(kinds)](random, e)
		hits, err := j.matchingLines(ctx, p, "sample")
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

func writeSample(j *judge, random *rand.Rand) error {
	var sample []byte
	for _, i := range random.Perm(len(j.files))[:min(sampleFiles, len(j.files))] {
		content, err := os.ReadFile(filepath.Join(j.corpus, j.files[i].location()))
		if err != nil {
			return err
		}
		sample = append(sample, content...)
	}
	return os.WriteFile(j.scratchFile("sample"), sample, 0o644)
}

// oddFiles returns the files that search tools get wrong, by kind: hidden, large, and from the first repo
// those with a carriage return, a byte-order mark or other bytes beyond ASCII. Binary files are among them.
func oddFiles(ctx context.Context, j *judge) ([][]string, error) {
	var hidden, large []string
	for _, f := range j.files {
		if strings.Contains(f.location(), "/.") {
			hidden = append(hidden, f.location())
		}
		if f.size > largeFile {
			large = append(large, f.location())
		}
	}
	kinds := [][]string{hidden, large}
	for _, sign := range []string{`\r$`, `^\xEF\xBB\xBF`, `[\x80-\xFF]`} {
		output, err := j.ripgrep(ctx, "--no-crlf", "--no-unicode", "--encoding=none", "--files-with-matches", sign, j.files[0].names[0].repo)
		if err != nil {
			return nil, err
		}
		kinds = append(kinds, slices.Sorted(strings.FieldsFuncSeq(string(output), func(r rune) bool { return r == '\n' || r == '\r' })))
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
	text, marked := strings.CutPrefix(string(content), "\uFEFF")
	lines := strings.Split(text, "\n")
	line := pick(random, lines)
	beyondASCII := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return len(line) == utf8.RuneCountInString(line) })
	if marked {
		line = lines[0]
	} else if len(beyondASCII) > 0 && bytes.IndexByte(content, 0) < 0 {
		line = pick(random, beyondASCII)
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

func exactText(_ *rand.Rand, e excerpt) pattern {
	return pattern{`case:yes "` + quoteForTine.Replace(e.text) + `"`, regexp.QuoteMeta(e.text)}
}

func anyCaseText(random *rand.Rand, e excerpt) pattern {
	text := strings.Map(func(r rune) rune { return pick(random, []rune{r, unicode.SimpleFold(r)}) }, e.text)
	return pattern{`case:no "` + quoteForTine.Replace(text) + `"`, "(?i:" + regexp.QuoteMeta(text) + ")"}
}

var tokens = regexp.MustCompile(`[A-Za-z_]+|\d+|[ \t]+|.`)

// expression keeps the excerpt's longest token, and may blur each of the others.
func expression(random *rand.Rand, e excerpt) pattern {
	var ours, theirs strings.Builder
	literal := func(text string) {
		ours.WriteString(strings.ReplaceAll(text, "/", `\/`))
		theirs.WriteString(text)
	}
	// RE2's classes are ASCII and its dot takes any byte, which ripgrep must be told.
	class := func(text string) {
		ours.WriteString(text)
		theirs.WriteString("(?-u:" + text + ")")
	}
	if e.atStart && random.IntN(2) == 0 {
		literal("^")
	}
	parts := tokens.FindAllString(e.text, -1)
	longest := slices.MaxFunc(parts, func(a, b string) int { return len(strings.TrimSpace(a)) - len(strings.TrimSpace(b)) })
	for i, part := range parts {
		quoted := regexp.QuoteMeta(part)
		switch first := part[0]; {
		case part == longest || random.IntN(2) == 0:
			literal(quoted)
		case first == ' ' || first == '\t':
			class(pick(random, []string{`\s+`, `\s*`, `[ \t]+`}))
		case '0' <= first && first <= '9':
			class(pick(random, []string{`\d+`, `[0-9a-f]{1,20}`}))
		case len(part) >= 3 && first < utf8.RuneSelf && random.IntN(2) == 0:
			literal(pick(random, []string{"(" + part + "|" + regexp.QuoteMeta(pick(random, parts)) + ")", "(?:" + part + ")?", part[:2] + "[A-Za-z_]*"}))
		case first == '_' || first < utf8.RuneSelf && unicode.IsLetter(rune(first)):
			class(pick(random, []string{`\w+`, `[A-Za-z_]+`}))
			if i+1 < len(parts) && !unicode.IsDigit(rune(parts[i+1][0])) && random.IntN(2) == 0 {
				class(`\b`)
			}
		case i > 0 && i < len(parts)-1 && random.IntN(3) == 0:
			class(pick(random, []string{".", `\W`, `\S*`, ".*"}))
		default:
			literal(quoted)
		}
	}
	if e.atEnd && random.IntN(2) == 0 {
		literal("$")
	}
	if random.IntN(4) == 0 {
		return pattern{"case:no /" + ours.String() + "/", "(?i:" + theirs.String() + ")"}
	}
	return pattern{"case:yes /" + ours.String() + "/", theirs.String()}
}
