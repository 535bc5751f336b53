package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/textfile"
)

// pathsPerRun keeps a command line within every system's limit.
const pathsPerRun = 8000

// A repoPath is a path in a repo.
type repoPath struct{ repo, path string }

// A hit is a line of a repo.
type hit struct {
	repoPath
	line int
}

// A file is one inode, with all its hard links.
type file struct {
	names []repoPath
	size  int64
}

func (f *file) location() string { return filepath.Join(f.names[0].repo, f.names[0].path) }

// A candidate is a text that some pattern matches, with the lines that have it.
type candidate struct {
	text   string
	places []place
}

type place struct {
	file *file
	line int
}

// An oracle uses ripgrep to find the lines that a pattern should match. Scanning the trees once for each pattern
// would be too slow, so one scan collects the lines that match any pattern, and each pattern is run on those.
type oracle struct {
	corpus, scratch string
	files           []*file
	byInode         map[[2]uint64]*file
	// toScan lists trees and single files that together cover files. The list is kept short, because each run
	// of ripgrep compiles the patterns again.
	toScan     []string
	candidates []candidate
}

func (o *oracle) addTree(repo string) error {
	if o.byInode == nil {
		o.byInode = map[[2]uint64]*file{}
	}
	root := filepath.Join(o.corpus, repo) + string(filepath.Separator)
	known := len(o.files)
	all := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		var stat syscall.Stat_t
		if err := syscall.Lstat(path, &stat); err != nil {
			return err
		}
		inode := [2]uint64{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS.
		if o.byInode[inode] == nil {
			o.byInode[inode] = &file{size: stat.Size}
			o.files = append(o.files, o.byInode[inode])
		}
		all++
		f := o.byInode[inode]
		f.names = append(f.names, repoPath{repo, strings.TrimPrefix(path, root)})
		return nil
	})
	if fresh := o.files[known:]; len(fresh) > all/2 {
		o.toScan = append(o.toScan, repo)
	} else {
		for _, f := range fresh {
			o.toScan = append(o.toScan, f.location())
		}
	}
	return err
}

// ripgrep runs in the corpus's directory, and reads every file as text.
func (o *oracle) ripgrep(ctx context.Context, args ...string) ([]byte, error) {
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, "rg", slices.Concat(harness.RipgrepFlags, []string{"--text"}, args)...)
	cmd.Dir = o.corpus
	cmd.Stdout = &output
	if _, err := harness.Measure(cmd); err != nil && !harness.FoundNothing(err) {
		return nil, err
	}
	return output.Bytes(), nil
}

// scratchFile is the path of one of the oracle's temporary files.
func (o *oracle) scratchFile(base string) string { return filepath.Join(o.scratch, base) }

// scan scans each distinct file once for all the patterns. It also looks for NUL, which can make a file binary.
func (o *oracle) scan(ctx context.Context, patterns []pattern) error {
	expressions := []string{`\x00`}
	for _, p := range patterns {
		expressions = append(expressions, p.ripgrep)
	}
	list := o.scratchFile("patterns")
	if err := os.WriteFile(list, []byte(strings.Join(expressions, "\n")), 0o644); err != nil {
		return err
	}
	files := map[string]*file{}
	for _, f := range o.files {
		files[f.location()] = f
	}
	var output []byte
	for batch := range slices.Chunk(o.toScan, pathsPerRun) {
		args := []string{"--dfa-size-limit=2G", "--with-filename", "--null", "--line-number", "--file", list, "--"}
		rows, err := o.ripgrep(ctx, append(args, batch...)...)
		if err != nil {
			return err
		}
		output = append(output, rows...)
	}
	if err := o.addCandidates(output, files); err != nil {
		return err
	}
	var texts bytes.Buffer
	for _, c := range o.candidates {
		texts.WriteString(c.text)
	}
	return os.WriteFile(o.scratchFile("candidates"), texts.Bytes(), 0o644)
}

// binaryWindow is how far into a file a NUL makes it binary.
const binaryWindow = 8000

// addCandidates reads ripgrep's rows, which are a path, NUL, a line number, a colon and the line with its end.
func (o *oracle) addCandidates(output []byte, files map[string]*file) error {
	byText := map[string]int{}
	binary := map[string]bool{}
	for row := range bytes.Lines(output) {
		path, rest, _ := bytes.Cut(row, []byte{0})
		if _, known := binary[string(path)]; known || bytes.IndexByte(rest, 0) < 0 {
			continue
		}
		text, err := textfile.Read(filepath.Join(o.corpus, string(path)))
		if err != nil {
			return err
		}
		binary[string(path)] = bytes.IndexByte(text[:min(len(text), binaryWindow)], 0) >= 0
	}
	for row := range bytes.Lines(output) {
		path, rest, _ := bytes.Cut(row, []byte{0})
		if binary[string(path)] || files[string(path)] == nil { // The second is another link to a file.
			continue
		}
		number, text, _ := bytes.Cut(rest, []byte(":"))
		line, err := strconv.Atoi(string(number))
		if err != nil {
			return fmt.Errorf("ripgrep printed %q", row)
		}
		i, known := byText[string(text)]
		if !known {
			i = len(o.candidates)
			o.candidates = append(o.candidates, candidate{text: string(text)})
			byText[o.candidates[i].text] = i
		}
		o.candidates[i].places = append(o.candidates[i].places, place{files[string(path)], line})
	}
	return nil
}

// matchingLines returns the numbers of the lines of a scratch file that a pattern matches.
func (o *oracle) matchingLines(ctx context.Context, p pattern, base string) ([]int, error) {
	output, err := o.ripgrep(ctx, "--encoding=none", "--line-number", "--max-columns=1",
		"--regexp", p.ripgrep, o.scratchFile(base))
	if err != nil {
		return nil, err
	}
	var lines []int
	for row := range bytes.Lines(output) {
		number, _, _ := bytes.Cut(row, []byte(":"))
		line, err := strconv.Atoi(string(number))
		if err != nil {
			return nil, fmt.Errorf("ripgrep printed %q", row)
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// find returns the text of each line, in any repo, that p matches. Call scan with p first.
func (o *oracle) find(ctx context.Context, p pattern) (map[hit]string, error) {
	lines, err := o.matchingLines(ctx, p, "candidates")
	hits := map[hit]string{}
	for _, line := range lines {
		c := o.candidates[line-1]
		for _, at := range c.places {
			for _, n := range at.file.names {
				hits[hit{n, at.line}] = strings.TrimSuffix(strings.TrimSuffix(c.text, "\n"), "\r")
			}
		}
	}
	return hits, err
}
