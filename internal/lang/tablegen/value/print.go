package value

import (
	"strconv"
	"strings"
)

// A value shares its parts, so its text can be far larger than the work that made it.
const (
	maxPrintedBytes = 1 << 20
	maxPrintedDepth = 1000
)

// A Description is the text of a value.
type Description struct {
	// Text is empty if Unknown is set.
	Text string
	// HasAnonymous says that Text has `Class<arguments>` where TableGen prints a name such as anonymous_7.
	HasAnonymous bool
	// Unknown is set if any part of the value is not known.
	Unknown *Unknown
}

// Print returns a value as TableGen prints it. It fails if any part is unknown or is an anonymous record.
func Print(v Value) (string, bool) {
	if d := Describe(v, nil); d.Unknown == nil && !d.HasAnonymous {
		return d.Text, true
	}
	return "", false
}

// Describe is Print, but it spells out anonymous records and says why it fails. The budget may be nil.
func Describe(v Value, budget Budget) Description {
	var p printer
	p.print(v)
	if budget != nil && !budget.Spend(p.Len()/4) {
		p.unknown = new(Fail("", OverBudget))
	}
	if p.unknown != nil {
		return Description{Unknown: p.unknown}
	}
	return Description{Text: p.String(), HasAnonymous: p.hasAnonymous}
}

type printer struct {
	strings.Builder
	depth        int
	hasAnonymous bool
	unknown      *Unknown
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
}

func (p *printer) print(v Value) {
	if p.unknown == nil && (p.Len() > maxPrintedBytes || p.depth > maxPrintedDepth) {
		p.unknown = &Unknown{Reason: "the value is too large to print"}
	}
	if p.unknown != nil {
		return
	}
	p.depth++
	switch v := v.(type) {
	case Int:
		p.write(strconv.FormatInt(int64(v), 10))
	case String:
		p.text(v)
	case Unset:
		p.write("?")
	case Reference:
		p.write(v.Field)
		if v.Bit != WholeField {
			p.write("{", strconv.Itoa(v.Bit), "}")
		}
	case Bits:
		p.separated("{ ", " }", len(v), func(i int) { p.print(v[len(v)-1-i]) })
	case List:
		p.separated("[", "]", len(v), func(i int) { p.print(v[i]) })
	case *Dag:
		p.dag(v)
	case Record:
		p.record(v)
	default:
		p.unknown = new(Fail("", v))
	}
	p.depth--
}

// text writes a string without escapes, as TableGen does.
func (p *printer) text(s String) {
	if s.IsCode {
		p.write("[{", s.Text, "}]")
	} else {
		p.write(`"`, s.Text, `"`)
	}
}

func (p *printer) separated(opening, closing string, count int, item func(int)) {
	p.write(opening)
	for i := 0; i < count && p.unknown == nil; i++ {
		if i > 0 {
			p.write(", ")
		}
		item(i)
	}
	p.write(closing)
}

func (p *printer) dag(d *Dag) {
	p.write("(")
	p.print(d.Operator)
	if d.Name != "" {
		p.write(":", d.Name) // TableGen leaves out the "$" here.
	}
	if len(d.Arguments) > 0 {
		p.write(" ")
	}
	p.separated("", ")", len(d.Arguments), func(i int) {
		p.print(d.Arguments[i].Value)
		if a := &d.Arguments[i]; a.Name != "" || a.HasEmptyName {
			p.write(":$", a.Name)
		}
	})
}

func (p *printer) record(r Record) {
	if r.Name() != "" {
		name := AsString(r)
		if text, isKnown := Text(name); isKnown {
			p.write(text)
		} else {
			p.print(name)
		}
		return
	}
	p.hasAnonymous = true
	class, arguments, _ := r.Instance()
	p.separated(class+"<", ">", len(arguments), func(i int) {
		if name := arguments[i].Name; name != "" {
			p.write(name, " = ")
		}
		p.print(arguments[i].Value)
	})
}
