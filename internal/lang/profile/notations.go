package profile

import "regexp"

// A Notation is a language, or a corner of one, in which things have names of their own.
type Notation uint8

// The notations.
const (
	// TableGen is a record's own name: int_memcpy.
	TableGen Notation = iota
	// Cxx is a generated name: Intrinsic::memcpy, arith::AddIOp.
	Cxx
	// IR is an intrinsic: llvm.memcpy.p0.p0.i64.
	IR
	// MLIR is an operation, a type or an attribute: arith.addi, !llvm.ptr.
	MLIR
	// MIR is an instruction, a register or a register class: ADD32rr, eax.
	MIR
	// Flag is an option with its dashes: -fno-plt.
	Flag
	// Pass is the name of a pass in a pipeline: loop-unroll.
	Pass
	// Attribute is what stands in the brackets: clang::fallthrough.
	Attribute
	// Builtin is a function that clang declares: __builtin_expect.
	Builtin
	// Mangled is a C++ name as the linker sees it: _ZNK4llvm5Value7getNameEv.
	Mangled
)

// A Shape recognises a spelling that is given alone. The pattern's group is the spelling without what surrounds it.
type Shape struct {
	Notation Notation
	Pattern  *regexp.Regexp
	// IsAmbiguous means that an ordinary name can look like this too. It then counts only where nothing defines it.
	IsAmbiguous bool
	// IsFinal means that no later shape counts.
	IsFinal bool
}

const (
	intrinsicName = `llvm\.[\w.$]+`
	operationName = `[!#]?[A-Za-z_]\w*(?:\.[\w$]+)+`
	mangledName   = `_Z[\w.$]+`
	attributeName = `(?:\w+::)?\w+`
	passName      = `[a-z][\w-]*(?:<[^<>]*>)?`
)

// Shapes are tried in order, and all that fit count.
var Shapes = []Shape{
	{Notation: Mangled, Pattern: regexp.MustCompile(`^@?_?(` + mangledName + `)(?:@[@\w.]*|\+0x[[:xdigit:]]+)?$`)},
	{Notation: IR, Pattern: regexp.MustCompile(`^@?(` + intrinsicName + `)$`)},
	{Notation: MLIR, Pattern: regexp.MustCompile(`^"?(` + operationName + `)"?$`)},
	{Notation: Pass, Pattern: regexp.MustCompile(`^--?(?:passes|run-pass)=(` + passName + `)$`), IsFinal: true},
	{Notation: Flag, Pattern: regexp.MustCompile(`^(?:-mllvm[ =]|-Xclang )?(-\S+)(?: [^-\s]\S*)?$`)},
	{Notation: Flag, Pattern: regexp.MustCompile(`^(/[^/\s]+)$`)},
	{Notation: Pass, Pattern: regexp.MustCompile(`^--?(` + passName + `)(?:=\S*)?$`)},
	{Notation: Pass, Pattern: regexp.MustCompile(`^([a-z][a-z\d]*-[\w-]+(?:<[^<>]*>)?)$`)},
	{Notation: Pass, Pattern: regexp.MustCompile(`^([a-z][a-z\d]+(?:<[^<>]*>)?)$`), IsAmbiguous: true},
	{Notation: Attribute, Pattern: regexp.MustCompile(`^\[\[(` + attributeName + `)(?:\(.*\))?\]\]$`)},
	{Notation: Attribute, Pattern: regexp.MustCompile(`^__(?:attribute__\(|declspec)\((\w+)(?:\(.*\))?\)\)?$`)},
	{Notation: Attribute, Pattern: regexp.MustCompile(`^((?:clang::|gnu::|msvc::)?_*[a-z][a-z\d_]+)$`), IsAmbiguous: true},
	{Notation: Builtin, Pattern: regexp.MustCompile(`^(__builtin_\w+)$`)},
	{Notation: Builtin, Pattern: regexp.MustCompile(`^(_\w+)$`), IsAmbiguous: true},
	{Notation: Cxx, Pattern: regexp.MustCompile(`^(?:::)?((?:\w+::)*\w+)$`), IsAmbiguous: true},
}

// RunMark starts a command in a test.
const RunMark = "RUN:"

// A Context recognises the spellings in a line of a file. The pattern's group is the spelling.
type Context struct {
	Notation Notation
	// Languages are those of the files. None means all.
	Languages []string
	// Within, if set, limits the pattern to the first group of each of its matches.
	Within  *regexp.Regexp
	Pattern *regexp.Regexp
	// Prefixes, if any, are what the text may have left out.
	Prefixes []string
}

var (
	// CLanguages are those of the files that go through clang.
	CLanguages = []string{"C", "C++", "Objective-C", "Objective-C++", "Cuda", "OpenCL", "HLSL"}

	irLanguages = []string{"LLVM", "MIR"}
	runLine     = regexp.MustCompile(RunMark + `(.*)`)
)

// Contexts are tried in order, and all that fit count.
var Contexts = []Context{
	{
		Notation: Pass, Pattern: regexp.MustCompile(`([a-z][\w-]*)`),
		Within: regexp.MustCompile(`\s--?(?:passes|pass-pipeline|run-pass|(?:st(?:art|op)|print)-(?:before|after))[= ](\S+)`),
	},
	{Notation: Flag, Within: runLine, Pattern: regexp.MustCompile(`[\s'"](--?\w[^\s'"|]*)`)},
	{Notation: Pass, Within: runLine, Pattern: regexp.MustCompile(`\s--?([a-z][\w-]*)`)},
	{Notation: IR, Pattern: regexp.MustCompile(`@"?(` + intrinsicName + `)`)},
	{Notation: Mangled, Pattern: regexp.MustCompile(`\b_?(` + mangledName + `)`)},
	{
		Notation: MLIR, Languages: []string{"MLIR"},
		Pattern: regexp.MustCompile(`(?:^|[^\w.%@^#!$])(` + operationName + `)`),
	},
	{
		Notation: MLIR, Languages: []string{"MLIR"}, Pattern: regexp.MustCompile(`(?:^|%\S+ =)\s*([a-z_]+)(?:$|[^\w.])`),
		Prefixes: []string{"builtin.", "func.", "std."},
	},
	{Notation: MIR, Languages: []string{"MIR"}, Pattern: regexp.MustCompile(`(?:^|\s)([a-z]*\d*[A-Z]\w*)`)},
	{Notation: MIR, Languages: []string{"MIR"}, Pattern: regexp.MustCompile(`(?:\$|%\w+:|class: +|%subreg\.)([a-z]\w*)`)},
	{
		Notation: Attribute, Languages: CLanguages, Pattern: regexp.MustCompile(`(` + attributeName + `)(?:\([^()]*\))?`),
		Within: regexp.MustCompile(`(?:__attribute__\s*\(\(|\[\[|__declspec\s*\(|__has_\w*attribute\()((?:[^()\]]|\([^()]*\))*)`),
	},
	{Notation: Builtin, Languages: CLanguages, Pattern: regexp.MustCompile(`\b(_\w+)`)},
}

// A Usage says where the uses of a notation's spellings are. Flags and passes have none, as only comments have them.
type Usage struct {
	Languages []string
	// Prefix starts the spellings that count.
	Prefix string
	// InStrings means that a quoted spelling counts too.
	InStrings bool
	// Declaration, if set, matches the lines that only declare what they name.
	Declaration *regexp.Regexp
}

// Usages has the notations that code uses.
var Usages = map[Notation]Usage{
	Cxx:       {Languages: []string{"C++", "TableGen"}},
	IR:        {Languages: irLanguages, Declaration: regexp.MustCompile(`^\s*declare\s`)},
	MLIR:      {Languages: []string{"MLIR"}, InStrings: true},
	MIR:       {Languages: []string{"MIR"}},
	Attribute: {Languages: CLanguages},
	Builtin:   {Languages: CLanguages, Prefix: "_"},
}
