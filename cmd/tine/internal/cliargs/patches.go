package cliargs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/textfile"
)

var (
	commitHash = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
	lineEnd    = regexp.MustCompile(`\r\n?|\n`)
	diffLine   = regexp.MustCompile(`(?m)^(?:@@ -|diff -)`)
)

// Patches reads the patches that the first arguments name into a request, and adds the others to its filter.
func Patches(cmd *cobra.Command, args []string, request *api.PatchRequest) error {
	reader := patchReader{stdin: cmd.InOrStdin(), room: api.MaxPatch}
	for i, argument := range args {
		_, err := os.Stat(argument)
		isAbsent := errors.Is(err, fs.ErrNotExist)
		if isAbsent && IsFilter(argument) {
			addToFilter(&request.Filter, args[i:])
			break
		}
		if isAbsent && i == 0 && commitHash.MatchString(argument) {
			request.Commit = argument
		} else if err := reader.addArgument(argument); err != nil {
			return err
		}
	}
	if len(reader.files) == 0 && request.Diff == "" && request.Commit == "" {
		return fmt.Errorf("no patch; usage: %s", cmd.UseLine())
	}
	request.Series = reader.files
	return nil
}

type patchReader struct {
	stdin io.Reader
	files []api.PatchFile
	// room is what is left of the limit on all files together.
	room int
}

func (r *patchReader) addArgument(path string) error {
	if path == "-" {
		text, err := r.read(r.stdin, "standard input")
		r.files = append(r.files, api.PatchFile{Diff: text})
		return err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return r.addDirectory(path)
	}
	text, err := r.readFile(path)
	if err != nil {
		return err
	}
	if strings.Contains(filepath.Base(path), "series") {
		if decoded := textfile.Decode([]byte(text)); !diffLine.Match(decoded) {
			return r.addSeries(path, string(decoded))
		}
	}
	r.files = append(r.files, api.PatchFile{Name: filepath.Base(path), Diff: text})
	return nil
}

func (r *patchReader) addDirectory(directory string) error {
	for _, series := range []string{"series", "patches/series", "debian/patches/series"} {
		if info, err := os.Stat(filepath.Join(directory, series)); err == nil && !info.IsDir() {
			return r.addArgument(filepath.Join(directory, series))
		}
	}
	entries, err := os.ReadDir(directory)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		extension := filepath.Ext(entry.Name())
		isCoverLetter := strings.HasSuffix(entry.Name(), "0000-cover-letter.patch")
		return extension != ".patch" && extension != ".diff" || isCoverLetter
	})
	if len(entries) == 0 {
		return fmt.Errorf("%s has no series file, and no *.patch or *.diff", directory)
	}
	for _, entry := range entries {
		if err := r.addFile(directory, entry.Name(), false); err != nil {
			return err
		}
	}
	return nil
}

// addSeries reads quilt's format: on each line a path, perhaps options for patch, and perhaps a comment.
func (r *patchReader) addSeries(path, text string) error {
	before := len(r.files)
	for i, line := range lineEnd.Split(text, -1) {
		words := strings.Fields(line)
		if at := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); at >= 0 {
			words = words[:at]
		}
		if len(words) == 0 {
			continue
		}
		// A series from a stranger must not send the user's other files to a server.
		if !filepath.IsLocal(words[0]) {
			return fmt.Errorf("%s:%d: %.100q is outside the directory of the series", path, i+1, words[0])
		}
		if err := r.addFile(filepath.Dir(path), words[0], slices.Contains(words[1:], "-R")); err != nil {
			return fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	if len(r.files) == before {
		return fmt.Errorf("the series %s lists no patch", path)
	}
	return nil
}

func (r *patchReader) addFile(directory, name string, reverse bool) error {
	text, err := r.readFile(filepath.Join(directory, name))
	r.files = append(r.files, api.PatchFile{Name: name, Diff: text, Reverse: reverse})
	return err
}

func (r *patchReader) readFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return r.read(file, path)
}

func (r *patchReader) read(from io.Reader, name string) (string, error) {
	text, err := io.ReadAll(io.LimitReader(from, int64(r.room)+1))
	if r.room -= len(text); r.room < 0 {
		return "", fmt.Errorf("%s: the patch is over the limit of %d MiB", name, api.MaxPatch>>20)
	}
	return string(text), err
}
