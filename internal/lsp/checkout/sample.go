package checkout

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/textfile"
)

const (
	maxSamples = 12
	// samplesPerLevel spreads the samples from a file's own folder up to the root.
	samplesPerLevel = 3
	// maxFoldersPerLevel bounds the search for them.
	maxFoldersPerLevel = 100
	maxSampleBytes     = 8 << 20
)

// sampleFiles picks a file, if there is one, and source files ever further from it within a root.
func sampleFiles(root, file string) (samples []string) {
	dir := root
	if file != "" {
		samples = append(samples, file)
		dir = filepath.Dir(file)
	}
	for searched := ""; len(samples) < maxSamples; searched, dir = dir, filepath.Dir(dir) {
		if below, isBelow := Below(root, dir); !isBelow || below == "." {
			return addSamples(samples, dir, searched, maxSamples)
		}
		samples = addSamples(samples, dir, searched, min(len(samples)+samplesPerLevel, maxSamples))
	}
	return samples
}

// addSamples searches a directory breadth first, but for one that has been searched, until there are enough samples.
func addSamples(samples []string, dir, searched string, enough int) []string {
	queue := []string{dir}
	for i := 0; i < min(len(queue), maxFoldersPerLevel) && len(samples) < enough; i++ {
		entries, _ := os.ReadDir(queue[i]) // What cannot be read is no evidence.
		isBuild := slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == "CMakeCache.txt" })
		if isBuild && i > 0 {
			continue
		}
		limit := min(len(samples)+samplesPerLevel, enough)
		for _, entry := range entries {
			path := filepath.Join(queue[i], entry.Name())
			switch {
			case strings.HasPrefix(entry.Name(), "."), path == searched:
			case entry.IsDir():
				queue = append(queue, path)
			case len(samples) < limit && isSource(entry.Name()) && !slices.Contains(samples, path):
				samples = append(samples, path)
			}
		}
	}
	return samples
}

func isSource(name string) bool {
	syntax := detect.SyntaxOf(detect.Detect(name, nil).Language)
	return syntax == symbol.CFamily || syntax == symbol.TableGen
}

// hashesOf returns the hashes that the index may have for a file: as it is, and as it was before a checkout or an
// editor on Windows converted it. An empty file is like any other, so it has none.
func hashesOf(path string) (hashes []string) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxSampleBytes {
		return nil
	}
	raw, _ := os.ReadFile(path)
	for _, content := range [][]byte{raw, bytes.ReplaceAll(textfile.Decode(raw), []byte("\r\n"), []byte("\n"))} {
		hash := sha256.Sum256(content)
		hashes = append(hashes, hex.EncodeToString(hash[:]))
	}
	return hashes
}
