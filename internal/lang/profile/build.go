package profile

import (
	"fmt"
	"path"
	"regexp"
	"strings"
)

// ConfigTemplate is the file from which LLVM's build makes the header that has the version.
const ConfigTemplate = "llvm/include/llvm/Config/llvm-config.h.cmake"

// VersionFiles are those that may set LLVM's version, in the order in which to try them.
var VersionFiles = []string{"cmake/Modules/LLVMVersion.cmake", "llvm/CMakeLists.txt"}

var (
	versionSetting = regexp.MustCompile(`set\((LLVM_VERSION_(?:MAJOR|MINOR|PATCH)) (\d+)\)`)
	// optionSetting finds the macros that every build defines, as 0 or 1.
	optionSetting = regexp.MustCompile(`(?m)^#cmakedefine01 (\w+)`)
)

// VersionedConfig returns the sketch of llvm-config.h with the options of its template turned off, and the version
// that a CMake file sets, if it sets one.
func VersionedConfig(template, cmake []byte) (_ Header, hasVersion bool) {
	text := []byte(header("llvm-config.h").Text)
	for _, option := range optionSetting.FindAllSubmatch(template, -1) {
		text = fmt.Appendf(text, "#ifndef %[1]s\n#define %[1]s 0\n#endif\n", option[1])
	}
	settings := versionSetting.FindAllSubmatch(cmake, 3)
	for _, setting := range settings {
		text = fmt.Appendf(text, "#define %s %s\n", setting[1], setting[2])
	}
	return Header{Path: strings.TrimSuffix(ConfigTemplate, ".cmake"), Text: string(text)}, len(settings) > 0
}

var targetTable = regexp.MustCompile(`^(\w+)Gen[A-Z]\w+\.inc$`)

// TargetOfTable returns the back end from whose .td files the build generates a file, or "".
func TargetOfTable(file string) string {
	if groups := targetTable.FindStringSubmatch(path.Base(file)); groups != nil {
		return groups[1]
	}
	return ""
}

// TargetOfSource returns the back end that a file is part of, or "".
func TargetOfSource(file string) string {
	_, rest, _ := strings.Cut(file, "lib/Target/")
	if target, _, isInDirectory := strings.Cut(rest, "/"); isInDirectory {
		return target
	}
	return ""
}
