package symbol

// A Syntax selects a scanner. The values are stored, so they only ever grow at the end.
type Syntax uint8

// The syntaxes with a scanner of their own. Their values must stay below those of the last block.
const (
	Plain Syntax = iota
	CFamily
	TableGen
	LLVMIR
	MLIR
	CMake
	Python
	// PlainWithNUL is read as Plain. It keeps such a text apart from the empty blob of the same hash that the first
	// release, which took it for binary, stores.
	PlainWithNUL
)

// FromCtags is added to a syntax for a blob whose symbols come from Universal Ctags, and not from Scan.
// The same text indexed without ctags is then another blob, and a rescan must keep the symbols.
const FromCtags Syntax = 0x80

// The syntaxes that a table of comment and string delimiters describes. The values are stored, so they only
// ever grow at the end. Each is one language to Universal Ctags, which keeps tags a function of text and syntax.
const (
	Shell Syntax = 16 + iota
	Assembly
	YAML
	Rust
	Go
	Java
	JavaScript
	TypeScript
	CSharp
	Kotlin
	Swift
	Scala
	D
	PHP
	Protobuf
	Verilog
	CSS
	JSON
	Fortran
	Ruby
	Perl
	Tcl
	R
	Julia
	Make
	// Config is any format with # comments and quoted strings: TOML, GN, Dockerfiles.
	Config
	Lua
	SQL
	Haskell
	Ada
	VHDL
	OCaml
	Lisp
	EmacsLisp
	Scheme
	Markup
	Zig
	// GenericCLike is any other format with C's comments and strings: module maps, linker scripts, Groovy.
	GenericCLike
	Erlang
	Elixir
	Clojure
	Pascal
	Awk
	PowerShell
)
