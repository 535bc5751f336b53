package operator

import (
	"strings"

	"github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// bytesPerStep is how much text can be read for one step of a budget.
const bytesPerStep = 64

// Concatenate joins what pasting each value gives. The result is Partial if any part is not known.
func Concatenate(operands []value.Value, budget value.Budget) value.Value {
	var joined strings.Builder
	var cause *value.Unknown
	isCode := false
	for _, operand := range operands {
		var text string
		switch part := value.AsString(operand).(type) {
		case value.String:
			text = part.Text
			isCode = isCode || part.IsCode
		case value.Partial:
			text = part.Pattern
			if strings.HasSuffix(joined.String(), tablegen.Hole) {
				text = strings.TrimPrefix(text, tablegen.Hole)
			}
			if cause == nil {
				cause = &part.Cause
			}
		}
		if !budget.FitsString(joined.Len()+len(text)) || !budget.Spend(len(text)/bytesPerStep) {
			return value.OverBudget
		}
		joined.WriteString(text)
	}
	if cause != nil {
		return value.Partial{Pattern: joined.String(), Cause: *cause}
	}
	return value.String{Text: joined.String(), IsCode: isCode}
}

func interleave(operands []value.Value, budget value.Budget) value.Value {
	list, isList := operands[0].(value.List)
	if !isList || !budget.Spend(len(list)) {
		return nil
	}
	// Only the elements after the first can make the result code, as in TableGen.
	parts := make([]value.Value, 0, 2*len(list))
	for i, element := range list {
		if i == 0 {
			parts = append(parts, withoutCode(element))
		} else {
			parts = append(parts, withoutCode(operands[1]), element)
		}
	}
	return Concatenate(parts, budget)
}

func withoutCode(v value.Value) value.Value {
	if text, isString := value.Text(v); isString {
		return value.String{Text: text}
	}
	return v
}

func substitute(operands []value.Value, budget value.Budget) value.Value {
	if _, isRecord := operands[2].(value.Record); isRecord {
		isTarget, ok := equal(operands[0], operands[2], budget)
		switch {
		case !ok:
			return nil
		case isTarget:
			return operands[1]
		}
		return operands[2]
	}
	target, hasTarget := value.Text(operands[0])
	replacement, hasReplacement := value.Text(operands[1])
	text, hasText := value.Text(operands[2])
	if !hasTarget || !hasReplacement || !hasText || target == "" {
		return nil
	}
	length := len(text) + strings.Count(text, target)*(len(replacement)-len(target))
	if !budget.FitsString(length) || !budget.Spend((len(text)+length)/bytesPerStep) {
		return value.OverBudget
	}
	return value.String{Text: strings.ReplaceAll(text, target, replacement)}
}

// optionalInteger returns an operand that may be left out, and cannot be negative.
func optionalInteger(operands []value.Value, i, otherwise int) (int, bool) {
	if i >= len(operands) {
		return otherwise, true
	}
	n, isInteger := value.Integer(operands[i])
	return int(n), isInteger && n >= 0
}

func substring(operands []value.Value, _ value.Budget) value.Value {
	s, isString := operands[0].(value.String)
	start, hasStart := optionalInteger(operands, 1, 0)
	length, hasLength := optionalInteger(operands, 2, len(s.Text))
	if !isString || !hasStart || !hasLength || start > len(s.Text) {
		return nil
	}
	s.Text = s.Text[start:]
	s.Text = s.Text[:min(length, len(s.Text))]
	return s
}

func find(operands []value.Value, budget value.Budget) value.Value {
	text, hasText := value.Text(operands[0])
	wanted, hasWanted := value.Text(operands[1])
	start, hasStart := optionalInteger(operands, 2, 0)
	if !hasText || !hasWanted || !hasStart || start > len(text) || !budget.Spend(len(text)/bytesPerStep) {
		return nil
	}
	if found := strings.Index(text[start:], wanted); found >= 0 {
		return value.Int(start + found)
	}
	return value.Int(-1)
}

// changeCase maps the ASCII letters of one case to the other, and leaves all other bytes.
func changeCase(from, to byte) function {
	return func(operands []value.Value, budget value.Budget) value.Value {
		text, isString := value.Text(operands[0])
		if !isString || !budget.Spend(len(text)/bytesPerStep) {
			return nil
		}
		changed := []byte(text)
		for i, c := range changed {
			if from <= c && c <= from+'z'-'a' {
				changed[i] = c - from + to
			}
		}
		return value.String{Text: string(changed)}
	}
}

// represent leaves out a record, for which TableGen prints the whole definition.
func represent(operands []value.Value, budget value.Budget) value.Value {
	if _, isRecord := operands[0].(value.Record); isRecord {
		return nil
	}
	d := value.Describe(operands[0], budget)
	if d.Unknown != nil || d.HasAnonymous || !budget.FitsString(len(d.Text)) {
		return nil
	}
	return value.String{Text: d.Text}
}
