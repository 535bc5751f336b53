// Package detect tells from a file's path and first lines what it is written in, and whether it is generated,
// a test or vendored.
//
// It uses go-enry's tables and not its front end, whose classifier takes milliseconds to load and to run.
package detect

import (
	"bytes"
	"path"
	"strings"

	"github.com/go-enry/go-enry/v2/data"
)

// headSize is how much of a file is looked at: enough for a banner below a licence notice.
const headSize = 1024

// Traits are what a file is, as far as filters and ranking care.
type Traits struct {
	// Language is empty when it is not known.
	Language  string `cbor:"Language"`
	Generated bool   `cbor:"Generated"`
	Test      bool   `cbor:"Test"`
	Vendored  bool   `cbor:"Vendored"`
}

// Detect classifies the file at a slash-separated path. Text is nil for a file without content.
// The result depends on the arguments alone.
func Detect(filePath string, text []byte) Traits {
	head := text[:min(len(text), headSize)]
	folders, name := path.Split(filePath)
	traits := Traits{Language: languageOf(name, head)}
	traits.Generated = isGenerated(name, traits.Language, head)
	traits.Test, traits.Vendored = classifyFolders(folders)
	traits.Test = traits.Test || isTestName(name)
	return traits
}

// llvmExtensions are those that go-enry does not know, or that mean something else in LLVM.
var llvmExtensions = map[string]string{
	".td": "TableGen", ".mir": "MIR", ".fir": "MLIR", ".def": "C++", ".inc": "C++", ".h": "C++",
	".i": "C", ".ii": "C++", ".clcpp": "OpenCL", ".cuf": "Fortran", ".modulemap": "Module Map",
}

// ambiguousExtensions are common ones that several languages use, for which go-enry would run a classifier.
var ambiguousExtensions = map[string]string{
	".s": "Assembly", ".asm": "Assembly", ".m": "Objective-C", ".mm": "Objective-C++", ".cl": "OpenCL",
	".txt": "Text", ".md": "Markdown", ".yaml": "YAML", ".yml": "YAML", ".json": "JSON", ".html": "HTML",
	".f": "Fortran", ".for": "Fortran", ".cfg": "INI", ".rs": "Rust", ".ml": "OCaml", ".pl": "Perl", ".pm": "Perl",
	".ts": "TypeScript", ".tsx": "TSX", ".cs": "C#", ".php": "PHP", ".sql": "SQL", ".r": "R", ".hh": "C++",
	".lisp": "Common Lisp", ".scm": "Scheme", ".ex": "Elixir",
}

// dialects are names that go-enry tells apart and users do not.
var dialects = map[string]string{
	"Unix Assembly": "Assembly", "Motorola 68K Assembly": "Assembly", "Fortran Free Form": "Fortran",
	"MiniYAML": "YAML",
}

func mainDialect(language string) string {
	if main, ok := dialects[language]; ok {
		return main
	}
	return language
}

func languageOf(name string, head []byte) string {
	// A template is in the language of what it becomes: config.h.in, config.h.cmake.
	name = strings.TrimSuffix(name, ".in")
	if strings.HasSuffix(name, ".h.cmake") {
		name = strings.TrimSuffix(name, ".cmake")
	}
	if languages := data.LanguagesByFilename[name]; len(languages) > 0 {
		return mainDialect(languages[0])
	}
	extension := strings.ToLower(path.Ext(name))
	if extension == ".cfg" && strings.HasPrefix(name, "lit.") {
		return "Python"
	}
	if language, ok := llvmExtensions[extension]; ok {
		if language == "C++" {
			return fragmentLanguage(head)
		}
		return language
	}
	if language, ok := ambiguousExtensions[extension]; ok {
		return language
	}
	candidates := data.LanguagesByExtension[extension]
	if len(candidates) == 1 {
		return mainDialect(candidates[0])
	}
	if language := declaredLanguage(head); language != "" {
		return language
	}
	if matched := data.ContentHeuristics[extension]; matched != nil {
		if languages := matched.Match(head); len(languages) > 0 {
			return mainDialect(languages[0])
		}
	}
	return ""
}

// fragmentLanguage is the language of a header or an included fragment: C++, unless the file says otherwise.
func fragmentLanguage(head []byte) string {
	if bytes.HasPrefix(head, []byte("<?php")) {
		return "PHP"
	}
	// Trust only related languages: mode lines get copied between files, and TableGen's output has had wrong ones.
	switch language := declaredLanguage(head); language {
	case "C", "Objective-C", "Objective-C++", "Assembly":
		return language
	}
	return "C++"
}

// declaredLanguage reads a #! line, or an Emacs mode line such as libc++'s headers have.
func declaredLanguage(head []byte) string {
	line, rest, _ := bytes.Cut(head, []byte("\n"))
	if command, ok := bytes.CutPrefix(line, []byte("#!")); ok {
		if language := interpretedLanguage(string(command)); language != "" {
			return language
		}
		line, _, _ = bytes.Cut(rest, []byte("\n"))
	}
	_, mode, _ := bytes.Cut(line, []byte("-*-"))
	mode, _, closed := bytes.Cut(mode, []byte("-*-"))
	if !closed {
		return ""
	}
	alias := strings.ToLower(string(mode))
	if _, value, ok := strings.Cut(alias, "mode:"); ok {
		alias, _, _ = strings.Cut(value, ";")
	}
	return byAlias(strings.TrimSpace(alias))
}

func interpretedLanguage(command string) string {
	for word := range strings.FieldsSeq(command) {
		program := path.Base(word)
		if program == "env" || word[0] == '-' || strings.Contains(word, "=") {
			continue
		}
		for _, name := range []string{program, strings.TrimRight(program, "0123456789.")} {
			if languages := data.LanguagesByInterpreter[name]; len(languages) > 0 {
				return languages[0]
			}
		}
		break
	}
	return ""
}
