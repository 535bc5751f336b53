package sema

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// An Environment is one repo's headers.
type Environment interface {
	// Find returns nil for a header that is missing, or that is not at hand yet.
	Find(from *preprocess.File, include preprocess.Include) (header *Source, isAmbiguous bool)
	// Fetch gets, in one round, the headers that Find has lacked, and says whether there were any.
	Fetch(ctx context.Context) (fetched bool, err error)
	// Reserve waits until there is memory for a large translation unit, or the context ends.
	Reserve(ctx context.Context)
	// Prelude returns what the compiler itself declares and defines.
	Prelude(language parser.Language) []*Source
}

// A Query asks about the names at some offsets of a file.
type Query struct {
	// Main starts the translation unit. File is the same, or a file that it includes.
	Main, File *Source
	// Offsets are where the names start, in order.
	Offsets []int32
	// Through, if set, is the #include of File, which is then read whatever conditions are around it.
	Through preprocess.Reach
	// Observe, if set, is called after each translation unit that the answer takes.
	Observe func(*Footprint) error
	// Member asks for Use.Members.
	Member string
	// FindsConstructors asks for Use.Constructor.
	FindsConstructors bool
	// OnlyWritten says that what a macro declares is of no interest, so a unit that is asked only about the names of
	// macros need not be parsed.
	OnlyWritten bool
	// Requires, if not empty, has the base names of files. A unit that names none in any #include gives no uses.
	Requires []string
}

const (
	// maxConfigurations bounds the runs of the preprocessor for names in arms of #if that exclude one another.
	maxConfigurations = 12
	// maxPasses bounds the inclusions of one file that are read, for a list that a unit includes again and again.
	maxPasses = 64
	// maxRounds bounds the rounds of fetching headers. Each finds at least one more level of includes.
	maxRounds = 256
)

// Resolve returns at least one use for each offset, in order. An offset has several if a macro repeats its argument,
// or declares something.
func Resolve(ctx context.Context, env Environment, query Query) (uses []Use, err error) {
	left := query.Offsets
	var reach preprocess.Reach
	leftOut := DisabledCode
	for range maxConfigurations {
		u, err := analyze(ctx, env, query, reach)
		if u == nil {
			return uses, err
		}
		var found []Use
		found, left = u.resolve(ctx, query, left)
		if err := query.finish(ctx, u.preprocessed, u); err != nil {
			return nil, err
		}
		found, err = retryWithSkipped(ctx, env, query, reach, u.preprocessed.Skipped, found)
		if err != nil {
			return nil, err
		}
		if reach.File != nil && reach.IsDisabled() {
			lowerAll(found, DisabledCode)
		}
		uses = append(uses, found...)
		if u.preprocessed.Truncated {
			// Another configuration would most likely pass the same bound.
			leftOut = TooComplex
			break
		}
		if len(left) == 0 || left[0] == reach.Offset && reach.File != nil {
			break
		}
		reach = preprocess.Reach{File: query.File.File, Offset: left[0]}
	}
	for _, offset := range left {
		uses = append(uses, unparsedUse(query.File.File.File, offset, leftOut))
	}
	Sort(uses)
	return uses, ctx.Err()
}

// finish ends the use of a translation unit. The unit is nil if it was only preprocessed.
func (q *Query) finish(ctx context.Context, preprocessed *preprocess.Unit, u *unit) error {
	defer preprocessed.Release()
	if q.Observe == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return q.Observe(&Footprint{unit: u})
}

// retryWithSkipped looks for the names that were not found in the headers that only some builds include.
func retryWithSkipped(
	ctx context.Context, env Environment, query Query, reach preprocess.Reach, skipped []preprocess.Reach, uses []Use,
) ([]Use, error) {
	var offsets []int32
	for i := range uses {
		if use := &uses[i]; use.NeedsContext() && len(use.Entities) == 0 && use.Confidence != NotParsed {
			offsets = append(offsets, use.Offset)
		}
	}
	if len(skipped) == 0 || len(offsets) == 0 {
		return uses, nil
	}
	u, err := analyze(ctx, env, query, append([]preprocess.Reach{reach}, skipped...)...)
	if u == nil {
		return uses, err
	}
	slices.Sort(offsets)
	retried, _ := u.resolve(ctx, query, slices.Compact(offsets))
	if err := query.finish(ctx, u.preprocessed, u); err != nil {
		return nil, err
	}
	retried = slices.DeleteFunc(retried, func(use Use) bool { return len(use.Entities) == 0 })
	lowerAll(retried, Configuration)
	isFound := map[int32]bool{}
	for i := range retried {
		isFound[retried[i].Offset] = true
	}
	uses = slices.DeleteFunc(uses, func(use Use) bool { return len(use.Entities) == 0 && isFound[use.Offset] })
	return append(uses, retried...), nil
}

func lowerAll(uses []Use, reason Confidence) {
	for i := range uses {
		uses[i].Confidence = cmp.Or(uses[i].Confidence, reason)
	}
}

// resolve returns the uses at those offsets that the unit has, and the offsets that it leaves out.
func (u *unit) resolve(ctx context.Context, query Query, offsets []int32) (uses []Use, left []int32) {
	file := query.File.File
	passes := u.passesOf(file)
	var kept []int32
	for _, offset := range offsets {
		if passWith(passes, offset) != nil {
			kept = append(kept, offset)
		} else {
			left = append(left, offset)
		}
	}
	w := u.newWalker(ctx, file.File, kept)
	w.query = query
	needsTree := func(offset int32) bool {
		return !query.OnlyWritten || len(passes) > 1 || !u.namesMacro(passes[0], offset)
	}
	if slices.ContainsFunc(kept, needsTree) {
		u.declare()
		w.walk(passes)
	}
	isWritten := make(map[int32]bool, len(w.uses))
	for i := range w.uses {
		isWritten[w.uses[i].Offset] = isWritten[w.uses[i].Offset] || w.uses[i].IsWritten
	}
	w.isGuessing = true
	for _, offset := range kept {
		if !isWritten[offset] && ctx.Err() == nil {
			w.outsideTree(passWith(passes, offset), offset)
		}
	}
	if u.preprocessed.Truncated {
		// What is missing may be the cause of any other reason.
		for i := range w.uses {
			w.uses[i].Confidence = TooComplex
		}
	}
	return w.uses, left
}

// passWith returns the first inclusion whose conditions keep an offset, or nil.
func passWith(passes []*preprocess.Inclusion, offset int32) *preprocess.Inclusion {
	for _, in := range passes {
		if in.Time(offset) != 0 {
			return in
		}
	}
	return nil
}

// unparsedUse describes a name by the text around it alone.
func unparsedUse(file *token.File, offset int32, reason Confidence) Use {
	text := file.Text
	use := Use{
		Name: text[offset:token.WordEnd(text, int(offset))], Offset: offset, IsWritten: true,
		Confidence: reason, Arguments: -1,
	}
	before := strings.TrimRight(text[:offset], " \t\r\n\\")
	use.IsMember = FollowsMemberAccess(before)
	if qualified, isQualified := strings.CutSuffix(before, "::"); isQualified {
		use.Qualifier = qualified[token.WordStart(qualified, len(qualified)):]
	}
	if lexer := token.NewLexer(file, offset+int32(len(use.Name)), int32(len(text))); lexer.Next().Text == "(" {
		use.Access = Call
	}
	return use
}

// Unread returns the guess for a name in a text that a limit keeps from being resolved.
func Unread(text string, offset int32) Use {
	return unparsedUse(&token.File{Text: text}, offset, TooComplex)
}

// FollowsMemberAccess says whether a text ends in "." or "->", so that a name after it is a member's.
func FollowsMemberAccess(text string) bool {
	text = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(text, " \t\r\n\\"), "template"), " ")
	return strings.HasSuffix(text, "->") || strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "..")
}

// Names returns the offsets of the names in a range of a file, those of operator functions included.
// Keywords, and the words of directives that name nothing, are left out.
func (s *Source) Names(start, end int32) []int32 { return slices.Collect(s.EachName(start, end)) }

// EachName is Names for a range that may be long.
func (s *Source) EachName(start, end int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		language, _ := languageOf(s)
		lexer := token.NewLexer(s.File.File, s.CodeBefore(start), end)
		for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
			if t.Kind == token.Identifier && t.Offset >= start && s.isName(&t, language) && !yield(t.Offset) {
				return
			}
		}
	}
}

func (s *Source) isName(t *token.Token, language parser.Language) bool {
	if t.Text == "defined" || s.ContextAt(t.Offset) == preprocess.InOtherDirective {
		return false
	}
	return !parser.IsKeyword(t.Text, language) || t.Text == "operator" ||
		s.DefineAt(t.Offset) != nil && s.DefineAt(t.Offset).Name.Offset == t.Offset
}
