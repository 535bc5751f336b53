package profile

import (
	"cmp"
	"embed"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
)

//go:embed headers
var headerFiles embed.FS

// A Header stands in for a file that a repo lacks. Its path is in angle brackets, so that no repo has it.
type Header struct{ Path, Text string }

var headerTexts = func() map[string]Header {
	headers := map[string]Header{}
	entries, _ := headerFiles.ReadDir("headers") // What is embedded can be read.
	for _, entry := range entries {
		text, _ := headerFiles.ReadFile("headers/" + entry.Name())
		headers[entry.Name()] = Header{Path: "<" + entry.Name() + ">", Text: string(text)}
	}
	return headers
}()

func header(name string) Header { return headerTexts[name] }

// Source scans the header for the front end.
func (h Header) Source() *sema.Source {
	source := sema.NewSource(h.Path, h.Text)
	source.IsFallback = true
	return source
}

// Prelude returns what comes before every file of a language.
func Prelude(language parser.Language) []*sema.Source { return preludes()[language] }

var preludes = sync.OnceValue(func() map[parser.Language][]*sema.Source {
	cxx := Header{Path: "<c++>", Text: "#define __cplusplus 201703L\n"}
	return map[parser.Language][]*sema.Source{
		parser.C: {header("compiler.h").Source()},
		parser.Cxx: {
			cxx.Source(), header("compiler.h").Source(), header("traits.h").Source(), header("library.h").Source(),
		},
	}
})

// systemHeaders has the few whose macros a project may define for itself as long as it does not include them.
var systemHeaders = map[string]string{"assert.h": "assert.h", "cassert": "assert.h", "stdbool.h": "stdbool.h"}

// Fallback returns what is known of a header that a repo lacks, and whether anything is.
func Fallback(name string) (Header, bool) {
	if IsSystemHeader(name) {
		return header(cmp.Or(systemHeaders[name], "system.h")), true
	}
	return generatedHeader(name)
}

var systemNames = func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsSeq(header("system-headers.txt").Text) {
		names[name] = true
	}
	return names
}()

// IsSystemHeader says whether a name is that of a header of the standard library, POSIX or the compiler.
func IsSystemHeader(name string) bool {
	directory, _ := path.Split(name)
	return systemNames[name] || systemNames[directory]
}

// generatedHeaders are the files that LLVM's build writes. In a sketch, $target is what the name's group matched.
var generatedHeaders = []struct {
	name   *regexp.Regexp
	sketch string
}{
	{regexp.MustCompile(`^llvm/Config/(?:llvm-config|config|abi-breaking)\.h$`), "llvm-config.h"},
	{regexp.MustCompile(`^(\w+)Gen(?:InstrInfo|RegisterInfo|SubtargetInfo)\.inc$`), "llvm-target.h"},
}

func generatedHeader(name string) (Header, bool) {
	for _, generated := range generatedHeaders {
		if groups := generated.name.FindStringSubmatch(name); groups != nil {
			text := strings.ReplaceAll(header(generated.sketch).Text, "$target", groups[len(groups)-1])
			return Header{Path: "<" + name + ">", Text: text}, true
		}
	}
	return Header{}, false
}
