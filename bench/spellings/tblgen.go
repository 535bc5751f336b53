package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"slices"
	"strings"
)

// A record has the fields of llvm-tblgen's --dump-json that spellings are made of.
type record struct {
	RecordName  string   `json:"!name"`
	IsAnonymous bool     `json:"!anonymous"`
	Classes     []string `json:"!superclasses"`
	// Places are FILE:LINE. Only newer releases give them.
	Places []string `json:"!locs"`

	Name                 field
	LLVMName             field
	RetTypes, ParamTypes field
	Prefixes, Kind       field
	Spellings, Namespace field
	DialectName          field `json:"name"`
	OpName               field `json:"opName"`
	OpDialect            field `json:"opDialect"`
	CppNamespace         field `json:"cppNamespace"`
}

// A field is a string, a record or a list of those. Of a record it has the name.
type field struct {
	Text string
	List []field
}

func (f *field) UnmarshalJSON(text []byte) error {
	switch text[0] {
	case '"':
		return json.Unmarshal(text, &f.Text)
	case '[':
		return json.Unmarshal(text, &f.List)
	case '{':
		var reference struct{ Def string }
		err := json.Unmarshal(text, &reference)
		f.Text = reference.Def
		return err
	}
	return nil
}

func (f field) MarshalJSON() ([]byte, error) {
	if f.List != nil {
		return json.Marshal(f.List)
	}
	return json.Marshal(f.Text)
}

// A dump is the records of a program, sorted by name.
type dump []*record

func (d dump) named(name string) *record {
	i, found := slices.BinarySearchFunc(d, name, func(r *record, name string) int {
		return strings.Compare(r.RecordName, name)
	})
	if !found {
		return &record{}
	}
	return d[i]
}

func (d dump) ofClass(class string) dump {
	return slices.DeleteFunc(slices.Clone(d), func(r *record) bool { return !slices.Contains(r.Classes, class) })
}

// dump runs llvm-tblgen on a file of the tree, and keeps the records of some classes.
func (s *scorer) dump(ctx context.Context, file string, classes ...string) (dump, error) {
	return cached(s, file, func() (dump, error) {
		arguments := []string{"--dump-json", s.inTree(file)}
		for _, directory := range []string{path.Dir(file), "llvm/include", "clang/include", "mlir/include"} {
			arguments = append(arguments, "-I", s.inTree(directory))
		}
		cmd := exec.CommandContext(ctx, "llvm-tblgen-"+s.release, arguments...)
		var complaints strings.Builder
		cmd.Stderr = &complaints
		output, err := cmd.StdoutPipe()
		if err = errors.Join(err, cmd.Start()); err != nil {
			return nil, err
		}
		records, readErr := readDump(bufio.NewReader(output), classes)
		_, _ = io.Copy(io.Discard, output) // Wait needs the pipe to be drained.
		if err := cmd.Wait(); err != nil {
			return nil, fmt.Errorf("%s: %w: %s", cmd, err, &complaints)
		}
		return records, readErr
	})
}

// readDump decodes one record at a time, as the dump of the intrinsics is over 100 MB.
func readDump(input io.Reader, classes []string) (records dump, _ error) {
	decoder := json.NewDecoder(input)
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		if name, _ := key.(string); strings.HasPrefix(name, "!") {
			if err := decoder.Decode(&json.RawMessage{}); err != nil {
				return nil, err
			}
			continue
		}
		r := &record{}
		if err := decoder.Decode(r); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(classes, func(class string) bool { return slices.Contains(r.Classes, class) }) {
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b *record) int { return strings.Compare(a.RecordName, b.RecordName) })
	return records, nil
}
