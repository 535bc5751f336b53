package api

// A RecordRequest asks for the evaluated fields of a TableGen record.
type RecordRequest struct {
	At
	Subject
	Fields  []string `query:"field" json:"field,omitempty" doc:"Only these fields. By default, all." example:"Size,Defs"`
	Filter  string   `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Partial bool     `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Records lists the records that a subject names, best first. Repos share an entry if its values and places are equal.
type Records struct {
	Records []Record `json:"records"`
	Absent  []string `json:"absent" doc:"The selected repos that have no such record."`
	Coverage
}

// A Record is a TableGen def, as some repos have it.
type Record struct {
	Name string `json:"name" example:"ADD32rr"`
	// FilePath and Line are those of the def or defm that makes it.
	FilePath
	Line    int      `json:"line" doc:"The line of the def or defm that makes it." example:"1192"`
	Root    string   `json:"root,omitempty" doc:"The file that TableGen is run on. It tells apart records of one name in several targets." example:"llvm/lib/Target/X86/X86.td"`
	Repos   []string `json:"repos" doc:"The repos that have it, sorted." example:"debian-14,llvm-14"`
	Classes []string `json:"classes" doc:"Every class that it derives from, in TableGen's order: bases first." example:"InstructionEncoding,Instruction"`
	Fields  []Field  `json:"fields"`
	Reason  string   `json:"reason,omitempty" doc:"Why fields or classes may be missing, such as a base class that was not found."`
}

// A Field is a field of a record. Its place is that of the let or the declaration that gave the value.
type Field struct {
	Name       string `json:"name" example:"Size"`
	Type       string `json:"type" example:"int"`
	Value      string `json:"value,omitempty" doc:"As TableGen prints it. Absent if it could not be evaluated." example:"4"`
	Expression string `json:"expression,omitempty" doc:"Given in place of a value that has an anonymous record. It has the record's class and arguments where TableGen prints a name such as anonymous_7." example:"[NoCapture<ArgIndex<0>>]"`
	FilePath
	Line    int    `json:"line" doc:"The line of the let or the declaration that gave the value." example:"431"`
	Reason  string `json:"reason,omitempty" doc:"Why it could not be evaluated."`
	Differs bool   `json:"differs,omitempty" doc:"Set if another repo's version of the record has another value, or lacks the field."`
}

// A DiagnosticRequest asks which diagnostics could have printed a message.
type DiagnosticRequest struct {
	At
	Text    string `query:"text" json:"text" required:"true" doc:"A message as clang printed it, with or without the place and severity before it." example:"use of undeclared identifier 'x'"`
	Repo    string `query:"repo" json:"repo,omitempty" doc:"The only repo to search."`
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Limit   int    `query:"limit" json:"limit,omitempty" doc:"The maximum number of diagnostics to return."`
	Cursor  string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
	Partial bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Diagnostics lists the diagnostics whose format fits a message, best first.
type Diagnostics struct {
	Symbols []Diagnostic `json:"symbols"`
	More    bool         `json:"more,omitempty" doc:"Set if the limit left out diagnostics that fit less well."`
	Continuation
	Coverage
}

// A Diagnostic is the record of a message.
type Diagnostic struct {
	Symbol
	Format   string `json:"format" doc:"Its text, with the placeholders." example:"use of undeclared identifier %0"`
	Severity string `json:"severity,omitempty" doc:"Such as error, warning, note or remark." example:"error"`
	Spelling string `json:"spelling,omitempty" doc:"Its name in C++. The references of this name are the code that emits it." example:"diag::err_undeclared_var_use"`
}

// WeakFit is the Reason of a diagnostic whose format is mostly placeholders, and so fits text that is no message.
const WeakFit = "little of the message is the diagnostic's own text"

// IsConvincing reports whether the text that was asked about is likely to be a message at all.
func (d *Diagnostics) IsConvincing() bool {
	return len(d.Symbols) > 0 && d.Symbols[0].Reason != WeakFit
}
