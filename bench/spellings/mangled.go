package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// overloadedClasses have many overloads. Each is in the header of its name.
var overloadedClasses = []string{
	"ADT/APInt", "ADT/StringRef", "ADT/Twine", "Analysis/ScalarEvolution", "CodeGen/MachineInstr", "CodeGen/SelectionDAG",
	"IR/DataLayout", "IR/Function", "Support/raw_ostream",
}

// A method is a declaration in a header, with its name as clang mangles it.
type method struct {
	Mangled, Header string
	Line            int
}

// A declaration is a node of clang's -ast-dump=json.
type declaration struct {
	Kind        string
	MangledName string
	IsImplicit  bool
	Loc         struct{ Offset int }
	Inner       []declaration
}

func (s *scorer) mangled(ctx context.Context) error {
	var questions []question
	for _, class := range overloadedClasses {
		methods, err := cached(s, class, func() ([]method, error) { return s.methodsOf(ctx, class) })
		if err != nil {
			return err
		}
		for _, m := range methods {
			questions = append(questions, question{m.Mangled, fmt.Sprint(m.Header, ":", m.Line), func(first *api.Symbol) bool {
				return first.Path == m.Header && first.Line == m.Line && first.Confidence == api.Resolved
			}})
		}
	}
	// The filter leaves out a definition in a source file, which the dump of a header does not have.
	inHeaders := route{"definition", "symbol", "path:llvm/include/"}
	return s.row(ctx, "Mangled names of methods, to their overload", inHeaders, questions, noTarget)
}

// methodsOf returns the methods that a class declares in its body, apart from templates.
func (s *scorer) methodsOf(ctx context.Context, class string) (methods []method, _ error) {
	header := "llvm/include/llvm/" + class + ".h"
	text, err := os.ReadFile(s.inTree(header))
	if err != nil {
		return nil, err
	}
	_, name, _ := strings.Cut(class, "/")
	cmd := exec.CommandContext(ctx, "clang-"+s.release, "-xc++", "-std=c++17", "-fsyntax-only", "-w",
		"-I", s.inTree("llvm/include"), "-I", "/usr/include/llvm-"+s.release,
		"-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=llvm::"+name, s.inTree(header))
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	// The filter also passes other classes whose name starts alike. Their methods' names do not have this one's.
	scope := fmt.Sprint("4llvm", len(name), name)
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var record declaration
		if err := decoder.Decode(&record); err != nil {
			return nil, err
		}
		for _, d := range record.Inner {
			isOwn := strings.HasPrefix(strings.TrimLeft(d.MangledName, "_ZNKRO"), scope)
			if record.Kind == "CXXRecordDecl" && isOwn && !d.IsImplicit && d.Loc.Offset > 0 && d.Loc.Offset < len(text) {
				methods = append(methods, method{d.MangledName, header, 1 + bytes.Count(text[:d.Loc.Offset], []byte("\n"))})
			}
		}
	}
	return methods, nil
}
