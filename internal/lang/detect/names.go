package detect

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/go-enry/go-enry/v2/data"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// llvmAliases add to go-enry's, in its spelling: lower case, with _ for a space.
var llvmAliases = map[string]string{
	"tablegen": "TableGen", "tblgen": "TableGen", "mir": "MIR", "module_map": "Module Map",
	"ir": "LLVM", "llvm_ir": "LLVM", "llvm-ir": "LLVM", "llvmir": "LLVM",
	// go-enry takes this for PHP, which few .inc files are.
	"inc": "C++",
}

func byAlias(alias string) string {
	alias = strings.ReplaceAll(alias, " ", "_")
	if language, ok := llvmAliases[alias]; ok {
		return language
	}
	return mainDialect(data.LanguageByAliasMap[alias])
}

// Lookup finds the language that a name, an alias or a file extension stands for, in any case.
// If there is none, it returns false, and the language whose name it may be a mistyping of.
func Lookup(name string) (canonical string, ok bool) {
	name = strings.ToLower(name)
	if language := byAlias(name); language != "" {
		return language, true
	}
	if !strings.Contains(name, "/") {
		if language := languageOf("file."+strings.TrimPrefix(name, "."), nil); language != "" {
			return language, true
		}
	}
	return nearest(name), false
}

func nearest(name string) string {
	// No alias is longer, and the distance is quadratic.
	name = name[:min(len(name), 40)]
	aliases := slices.AppendSeq(slices.Collect(maps.Keys(llvmAliases)), maps.Keys(data.LanguageByAliasMap))
	slices.Sort(aliases)
	var best string
	// A name may have one mistake in three letters, and two in all.
	bestCost := 2*min(len(name)/3, 2) + 2
	for _, alias := range aliases {
		language := byAlias(alias)
		// A name that is near an obscure alias, as nope is near node, was not meant for its language.
		if llvmAliases[alias] == "" && !strings.EqualFold(strings.ReplaceAll(alias, "_", " "), language) {
			continue
		}
		cost := 2 * levenshtein.ComputeDistance(name, alias)
		// Among equals, a language with a scanner is the likelier one.
		if SyntaxOf(language) == symbol.Plain {
			cost++
		}
		if cost < bestCost {
			best = language
			bestCost = cost
		}
	}
	return best
}

// SyntaxOf picks the scanner for a language.
func SyntaxOf(language string) symbol.Syntax { return syntaxes[language] }

var syntaxes = map[string]symbol.Syntax{
	"C": symbol.CFamily, "C++": symbol.CFamily, "Objective-C": symbol.CFamily, "Objective-C++": symbol.CFamily,
	"Cuda": symbol.CFamily, "HIP": symbol.CFamily, "OpenCL": symbol.CFamily, "HLSL": symbol.CFamily,
	"GLSL": symbol.CFamily, "Metal": symbol.CFamily, "ISPC": symbol.CFamily,

	"TableGen": symbol.TableGen, "LLVM": symbol.LLVMIR, "MIR": symbol.LLVMIR, "MLIR": symbol.MLIR,
	"CMake": symbol.CMake, "Python": symbol.Python, "Starlark": symbol.Python, "Cython": symbol.Python,

	"Shell": symbol.Shell, "Assembly": symbol.Assembly, "YAML": symbol.YAML, "Rust": symbol.Rust, "Go": symbol.Go,
	"Java": symbol.Java, "JavaScript": symbol.JavaScript, "TypeScript": symbol.TypeScript, "TSX": symbol.TypeScript,
	"C#": symbol.CSharp, "Kotlin": symbol.Kotlin, "Swift": symbol.Swift, "Scala": symbol.Scala, "D": symbol.D,
	"PHP": symbol.PHP, "Protocol Buffer": symbol.Protobuf, "Verilog": symbol.Verilog, "SystemVerilog": symbol.Verilog,
	"CSS": symbol.CSS, "JSON": symbol.JSON, "JSON with Comments": symbol.JSON, "Fortran": symbol.Fortran,
	"Ruby": symbol.Ruby, "Perl": symbol.Perl, "Tcl": symbol.Tcl, "R": symbol.R, "Julia": symbol.Julia,
	"Makefile": symbol.Make, "TOML": symbol.Config, "GN": symbol.Config, "Dockerfile": symbol.Config,
	"Meson": symbol.Config, "INI": symbol.Config, "Lua": symbol.Lua, "SQL": symbol.SQL, "Haskell": symbol.Haskell,
	"Ada": symbol.Ada, "VHDL": symbol.VHDL, "OCaml": symbol.OCaml, "Common Lisp": symbol.Lisp,
	"Emacs Lisp": symbol.EmacsLisp, "Scheme": symbol.Scheme, "HTML": symbol.Markup, "XML": symbol.Markup,
	"SVG": symbol.Markup, "XML Property List": symbol.Markup, "Zig": symbol.Zig, "Module Map": symbol.GenericCLike,
	"Linker Script": symbol.GenericCLike, "Groovy": symbol.GenericCLike, "Dart": symbol.GenericCLike,
	"Yacc":   symbol.GenericCLike,
	"Erlang": symbol.Erlang, "Elixir": symbol.Elixir, "Clojure": symbol.Clojure, "Pascal": symbol.Pascal,
	"Awk": symbol.Awk, "PowerShell": symbol.PowerShell,
}
