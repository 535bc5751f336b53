package main

// The spellings here are made as LLVM's back ends make them, and share no code with the server's rules.

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// bySpelling groups records, since several may share a spelling and then any of them is right.
type bySpelling map[string][]*record

func (s *scorer) recordQuestions(groups bySpelling, directory string) (questions []question) {
	for _, text := range slices.Sorted(maps.Keys(groups)) {
		questions = append(questions, s.recordQuestion(text, directory, groups[text]...))
	}
	return questions
}

func (s *scorer) intrinsics(ctx context.Context) error {
	records, err := s.dump(ctx, "llvm/include/llvm/IR/Intrinsics.td", "Intrinsic")
	if err != nil {
		return err
	}
	groups := bySpelling{}
	for _, r := range records {
		text := r.LLVMName.Text
		if text == "" {
			text = "llvm." + strings.ReplaceAll(strings.TrimPrefix(r.RecordName, "int_"), "_", ".")
		}
		for _, t := range slices.Concat(r.RetTypes.List, r.ParamTypes.List) {
			text += overloadSuffixes[t.Text]
		}
		groups[text] = append(groups[text], r)
	}
	questions := s.recordQuestions(groups, "llvm/include/llvm/IR/")
	return s.row(ctx, "Intrinsics, with a suffix for each overloaded type", definition, questions, spellingTarget)
}

// overloadSuffixes has a type that each overloaded type may be.
var overloadSuffixes = map[string]string{
	"llvm_any_ty": ".i64", "llvm_anyint_ty": ".i32", "llvm_anyfloat_ty": ".f32", "llvm_anyvector_ty": ".v4i32",
	"llvm_anyptr_ty": ".p0",
}

func (s *scorer) options(ctx context.Context) error {
	records, err := s.dump(ctx, "clang/include/clang/Driver/Options.td", "Option")
	if err != nil {
		return err
	}
	groups := bySpelling{}
	for _, r := range records {
		for _, prefix := range r.Prefixes.List {
			text := prefix.Text + r.Name.Text
			if strings.Contains(r.Kind.Text, "JOINED") && strings.ContainsAny(text[len(text)-1:], "=,:") {
				text += "value"
			}
			groups[text] = append(groups[text], r)
		}
	}
	questions := s.recordQuestions(groups, "clang/include/clang/Driver/")
	return s.row(ctx, "Clang's options, with each prefix and any joined value", definition, questions, spellingTarget)
}

func (s *scorer) diagnostics(ctx context.Context) error {
	records, err := s.dump(ctx, "clang/include/clang/Basic/Diagnostic.td", "Diagnostic")
	if err != nil {
		return err
	}
	groups := bySpelling{}
	for _, r := range records {
		groups["diag::"+r.RecordName] = dump{r}
	}
	return s.row(ctx, "Diagnostics, as diag::NAME", definition, s.recordQuestions(groups, diagnosticsDir), spellingTarget)
}

func (s *scorer) attributes(ctx context.Context) error {
	records, err := s.dump(ctx, "clang/include/clang/Basic/Attr.td", "Attr", "Spelling")
	if err != nil {
		return err
	}
	groups := bySpelling{}
	for _, r := range records.ofClass("Attr") {
		for _, reference := range r.Spellings.List {
			spelling := records.named(reference.Text)
			text := "__attribute__((" + spelling.Name.Text + "))"
			if spelling.Namespace.Text != "" {
				text = "[[" + spelling.Namespace.Text + "::" + spelling.Name.Text + "]]"
			}
			if !slices.Contains(spelling.Classes, "Keyword") && !slices.Contains(spelling.Classes, "Pragma") {
				groups[text] = append(groups[text], r)
			}
		}
	}
	return s.row(ctx, "Clang's attributes", definition, s.recordQuestions(groups, "clang/include/"), noTarget)
}

// operationFiles is how many of MLIR's files of operations are sampled.
const operationFiles = 25

func (s *scorer) operations(ctx context.Context) error {
	var files []string
	for _, pattern := range []string{"*/*Ops.td", "*/IR/*Ops.td"} {
		found, err := filepath.Glob(s.inTree("mlir/include/mlir/Dialect/" + pattern))
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	names := bySpelling{}
	classes := bySpelling{}
	for _, file := range sampleOf(files, operationFiles, s.seed) {
		records, err := s.dump(ctx, strings.TrimPrefix(file, s.inTree("")+"/"), "Op", "Dialect")
		if err != nil {
			// Some files are only parts of another, or include one that the build generates.
			continue
		}
		for _, r := range records.ofClass("Op") {
			name := records.named(r.OpDialect.Text).DialectName.Text + "." + r.OpName.Text
			names[name] = append(names[name], r)
			class := r.RecordName[strings.IndexByte(r.RecordName, '_')+1:]
			class = strings.TrimPrefix(r.CppNamespace.Text, "::mlir::") + "::" + class
			classes[class] = append(classes[class], r)
		}
	}
	if err := s.row(ctx, "MLIR operations", definition, s.recordQuestions(names, "mlir/include/"), noTarget); err != nil {
		return err
	}
	return s.row(ctx, "Their C++ classes", definition, s.recordQuestions(classes, "mlir/include/"), noTarget)
}
