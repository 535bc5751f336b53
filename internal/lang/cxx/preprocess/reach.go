package preprocess

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// Reach is a position that the preprocessor must not leave out, whatever the conditions around it say.
// It is how the code in every arm of an #if gets read: each arm in a configuration that has it.
type Reach struct {
	File   *File
	Offset int32
}

// arm returns the arm of a conditional that holds the position.
func (r Reach) arm(f *File, first int) (int, bool) {
	if r.File != f {
		return 0, false
	}
	for arm := first; arm < len(f.directives) && f.directives[arm].startsArm(); arm = int(f.directives[arm].next) {
		if start, end := f.armRange(arm); start <= r.Offset && r.Offset < end {
			return arm, true
		}
	}
	return 0, false
}

// assumptions defines the macros that the conditions around the position ask for, so that headers agree with them.
func (r Reach) assumptions() []*File {
	if r.File == nil {
		return nil
	}
	var text strings.Builder
	for first := range r.File.directives {
		if r.File.directives[first].continues {
			continue
		}
		taken, found := r.arm(r.File, first)
		for arm := first; found && arm <= taken; arm = int(r.File.directives[arm].next) {
			for _, name := range r.File.wanted(arm, arm == taken) {
				text.WriteString("#ifndef " + name + "\n#define " + name + " 1\n#endif\n")
			}
		}
	}
	return []*File{NewFile("", text.String())}
}

// wanted returns the macros whose being defined brings an arm's condition nearer to a result.
func (f *File) wanted(arm int, result bool) (names []string) {
	d := &f.directives[arm]
	isNegated := d.kind == ifndefDirective
	tokens := f.operands(d)
	for i, t := range tokens {
		switch {
		case d.kind == elseDirective:
		case t.Text == "!":
			isNegated = !isNegated
		case t.Text == "&&" || t.Text == "||":
			isNegated = false
		case t.Kind != token.Identifier || t.Text == "defined" || t.Text == "__cplusplus":
		case isNegated != result && (i+1 == len(tokens) || tokens[i+1].Text != "("):
			names = append(names, t.Text)
		}
	}
	return names
}

// IsDisabled says whether the position is within #if 0, which no build has.
func (r Reach) IsDisabled() bool {
	for first := range r.File.directives {
		d := &r.File.directives[first]
		if d.kind != ifDirective || d.name != "0" || len(r.File.operands(d)) != 1 {
			continue
		}
		if start, end := r.File.armRange(first); start <= r.Offset && r.Offset < end {
			return true
		}
	}
	return false
}
