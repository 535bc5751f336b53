package main

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A suite is the records of one class in one root file.
type suite struct {
	// root is relative to the directory llvm.
	release, root, class string
}

func targetSuite(release, target, class string) suite {
	name := cmp.Or(map[string]string{"PowerPC": "PPC"}[target], target)
	return suite{release, fmt.Sprintf("lib/Target/%s/%s.td", target, name), class}
}

// A truth is a record as --dump-json gives it.
type truth struct {
	name string
	json json.RawMessage
}

func (t truth) isShared() bool { return bytes.Contains(t.json, []byte(`"Namespace":"TargetOpcode"`)) }

func (b *bench) cacheFile(s suite) string {
	return filepath.Join(b.cache, fmt.Sprintf("llvm-%s-%s-%s.json.gz", s.release, filepath.Base(s.root), s.class))
}

// sampleOf returns the records of a suite whose names have the lowest hashes. It leaves out those that have no name
// to ask for.
func (b *bench) sampleOf(ctx context.Context, s suite, count int) ([]truth, error) {
	var records []truth
	cached := b.cacheFile(s)
	file, err := os.Open(cached)
	if errors.Is(err, fs.ErrNotExist) {
		if err = b.dump(ctx, s); err == nil {
			file, err = os.Open(cached)
		}
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 64<<20)
	order := func(first, second truth) int {
		one := sha256.Sum256([]byte(b.seed + first.name))
		other := sha256.Sum256([]byte(b.seed + second.name))
		return bytes.Compare(one[:], other[:])
	}
	for lines.Scan() {
		name, fields, _ := bytes.Cut(lines.Bytes(), []byte("\t"))
		record := truth{name: string(name)}
		if i, _ := slices.BinarySearchFunc(records, record, order); i < count {
			record.json = bytes.Clone(fields)
			records = slices.Insert(records, i, record)
			records = records[:min(count, len(records))]
		}
	}
	if len(records) == 0 {
		return nil, errors.Join(fmt.Errorf("%s has no records", cached), lines.Err())
	}
	return records, lines.Err()
}

// dump runs llvm-tblgen on a suite's root, and keeps a file for each class, with a line for each record.
func (b *bench) dump(ctx context.Context, s suite) error {
	whole := filepath.Join(b.tine.Dir, "dump.json")
	defer os.Remove(whole)
	tblgen := exec.CommandContext(ctx, "llvm-tblgen-"+s.release,
		"--dump-json", "-I", "include", "-I", filepath.Dir(s.root), "-o", whole, s.root)
	tblgen.Dir = filepath.Join(b.corpus, "llvm-"+s.release, "llvm")
	if output, err := tblgen.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", tblgen, err, output)
	}
	file, err := os.Open(whole)
	if err != nil {
		return err
	}
	defer file.Close()
	classes := []string{"Instruction", "Register"}
	if !slices.Contains(classes, s.class) {
		classes = []string{s.class}
	}
	byClass, err := splitByClass(file, classes)
	if err != nil {
		return fmt.Errorf("%s: %w", tblgen, err)
	}
	if err := os.MkdirAll(b.cache, 0o755); err != nil {
		return err
	}
	for i, class := range classes {
		if err := os.WriteFile(b.cacheFile(suite{s.release, s.root, class}), byClass[i].Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// splitByClass returns the compressed lines of each class.
func splitByClass(dump io.Reader, classes []string) ([]bytes.Buffer, error) {
	buffers := make([]bytes.Buffer, len(classes))
	writers := make([]*gzip.Writer, len(classes))
	for i := range writers {
		writers[i], _ = gzip.NewWriterLevel(&buffers[i], gzip.BestSpeed) // The level is valid.
		defer writers[i].Close()                                         // Nor can writing to memory fail.
	}
	decoder := json.NewDecoder(dump)
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		var fields json.RawMessage
		if err := decoder.Decode(&fields); err != nil {
			return nil, err
		}
		name := fmt.Sprint(key)
		if strings.HasPrefix(name, "!") || strings.Contains(name, "anonymous_") {
			continue
		}
		var record struct {
			Classes []string `json:"!superclasses"`
		}
		if err := json.Unmarshal(fields, &record); err != nil {
			return nil, err
		}
		for i, class := range classes {
			if slices.Contains(record.Classes, class) {
				fmt.Fprintf(writers[i], "%s\t%s\n", name, fields)
			}
		}
	}
	return buffers, nil
}
