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
)

// pathsPerRun keeps a command line within every system's limit.
const pathsPerRun = 8000

// A name is a path in a repo.
type name struct{ repo, path string }

// A hit is a line of a repo.
type hit struct {
	name
	line int
}

// A file is the names that are hard links to one content.
type file struct {
	names []name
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

// A judge says, through ripgrep, which lines a pattern matches. A scan of the trees for each pattern would take
// too long, so one scan gathers the lines that match any, and each pattern is then run on those.
type judge struct {
	corpus, scratch string
	files           []*file
	byInode         map[[2]uint64]*file
	// toScan are trees and files that cover files. They are few, as each run of ripgrep builds its automaton anew.
	toScan     []string
	candidates []candidate
}

func (j *judge) addTree(repo string) error {
	if j.byInode == nil {
		j.byInode = map[[2]uint64]*file{}
	}
	root := filepath.Join(j.corpus, repo) + string(filepath.Separator)
	known := len(j.files)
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
		if j.byInode[inode] == nil {
			j.byInode[inode] = &file{size: stat.Size}
			j.files = append(j.files, j.byInode[inode])
		}
		all++
		f := j.byInode[inode]
		f.names = append(f.names, name{repo, strings.TrimPrefix(path, root)})
		return nil
	})
	if fresh := j.files[known:]; len(fresh) > all/2 {
		j.toScan = append(j.toScan, repo)
	} else {
		for _, f := range fresh {
			j.toScan = append(j.toScan, f.location())
		}
	}
	return err
}

// ripgrep runs in the corpus's directory, and reads every file as text.
func (j *judge) ripgrep(ctx context.Context, args ...string) ([]byte, error) {
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, "rg", slices.Concat(harness.RipgrepFlags, []string{"--text"}, args)...)
	cmd.Dir = j.corpus
	cmd.Stdout = &output
	if _, err := harness.Measure(cmd); err != nil && !harness.FoundNothing(err) {
		return nil, err
	}
	return output.Bytes(), nil
}

// scratchFile is the path of one of the judge's own files.
func (j *judge) scratchFile(base string) string { return filepath.Join(j.scratch, base) }

// gather scans each distinct file once for all the patterns. It also looks for NUL, which makes a file binary.
func (j *judge) gather(ctx context.Context, patterns []pattern) error {
	expressions := []string{`\x00`}
	for _, p := range patterns {
		expressions = append(expressions, p.ripgrep)
	}
	list := j.scratchFile("patterns")
	if err := os.WriteFile(list, []byte(strings.Join(expressions, "\n")), 0o644); err != nil {
		return err
	}
	files := map[string]*file{}
	for _, f := range j.files {
		files[f.location()] = f
	}
	var output []byte
	for batch := range slices.Chunk(j.toScan, pathsPerRun) {
		args := []string{"--dfa-size-limit=2G", "--with-filename", "--null", "--line-number", "--file", list, "--"}
		rows, err := j.ripgrep(ctx, append(args, batch...)...)
		if err != nil {
			return err
		}
		output = append(output, rows...)
	}
	if err := j.addCandidates(output, files); err != nil {
		return err
	}
	var texts bytes.Buffer
	for _, c := range j.candidates {
		texts.WriteString(c.text)
	}
	return os.WriteFile(j.scratchFile("candidates"), texts.Bytes(), 0o644)
}

// addCandidates reads ripgrep's rows, which are a path, NUL, a line number, a colon and the line with its end.
func (j *judge) addCandidates(output []byte, files map[string]*file) error {
	byText := map[string]int{}
	binary := map[string]bool{}
	for row := range bytes.Lines(output) {
		if path, rest, _ := bytes.Cut(row, []byte{0}); bytes.IndexByte(rest, 0) >= 0 {
			binary[string(path)] = true
		}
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
			i = len(j.candidates)
			j.candidates = append(j.candidates, candidate{text: string(text)})
			byText[j.candidates[i].text] = i
		}
		j.candidates[i].places = append(j.candidates[i].places, place{files[string(path)], line})
	}
	return nil
}

// matchingLines returns the numbers of the lines of a scratch file that a pattern matches.
func (j *judge) matchingLines(ctx context.Context, p pattern, base string) ([]int, error) {
	output, err := j.ripgrep(ctx, "--encoding=none", "--line-number", "--max-columns=1", "--regexp", p.ripgrep, j.scratchFile(base))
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

// find returns the text of each line, in any repo, that one of the gathered patterns matches.
func (j *judge) find(ctx context.Context, p pattern) (map[hit]string, error) {
	lines, err := j.matchingLines(ctx, p, "candidates")
	hits := map[hit]string{}
	for _, line := range lines {
		c := j.candidates[line-1]
		for _, at := range c.places {
			for _, n := range at.file.names {
				hits[hit{n, at.line}] = strings.TrimSuffix(strings.TrimSuffix(c.text, "\n"), "\r")
			}
		}
	}
	return hits, err
}
