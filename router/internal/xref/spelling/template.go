package spelling

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// maxExpansions bounds what one template gives for one record, since its lists multiply.
const maxExpansions = 256

// The fields that every record has in a template.
const (
	nameField    = "NAME"
	classesField = "CLASSES"
)

// A filter changes a text, or rejects it.
type filter func(text string) (_ string, ok bool)

// A segment of a template is some literal text, and then a field unless the path is empty.
type segment struct {
	literal string
	path    []string
	filters []filter
}

// A template is described with profile.Form.
type template []segment

// templates has the parsed form of each of the profile's templates that has been used.
var templates sync.Map

func templateOf(source string) template {
	t, isKnown := templates.Load(source)
	if !isKnown {
		t, _ = templates.LoadOrStore(source, parseTemplate(source))
	}
	return t.(template)
}

// parseTemplate panics on a mistake, as regexp.MustCompile does: templates are constants.
func parseTemplate(source string) (t template) {
	for source != "" {
		var s segment
		var field string
		s.literal, source, _ = strings.Cut(source, "{")
		if field, source, _ = strings.Cut(source, "}"); field != "" {
			parts := strings.Split(field, "|")
			s.path = strings.Split(parts[0], ".")
			for _, part := range parts[1:] {
				s.filters = append(s.filters, parseFilter(part))
			}
		}
		t = append(t, s)
	}
	return t
}

func parseFilter(source string) filter {
	switch name, argument, _ := strings.Cut(source, " "); name {
	case "trim":
		return func(text string) (string, bool) { return strings.CutPrefix(text, argument) }
	case "trimEnd":
		return func(text string) (string, bool) { return strings.CutSuffix(text, argument) }
	case "match":
		pattern := regexp.MustCompile(argument)
		return func(text string) (string, bool) { return text, pattern.MatchString(text) }
	case "dots":
		return func(text string) (string, bool) { return strings.ReplaceAll(text, "_", "."), true }
	case "afterUnderscore":
		return func(text string) (string, bool) { return afterUnderscore(text), true }
	case "camel":
		return func(text string) (string, bool) { return camel(text), true }
	}
	panic(fmt.Sprintf("there is no filter %q", source))
}

func afterUnderscore(text string) string {
	if before, after, _ := strings.Cut(text, "_"); before != "" && after != "" {
		return after
	}
	return text
}

// camel follows LLVM's convertToCamelFromSnakeCase, which keeps an underscore that no small letter follows.
func camel(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		startsWord := i == 0
		if i > 0 && text[i] == '_' && i+1 < len(text) && 'a' <= text[i+1] && text[i+1] <= 'z' {
			startsWord = true
			i++
		}
		if startsWord {
			out.WriteString(strings.ToUpper(text[i : i+1]))
		} else {
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

// expand returns the texts that a template gives. texts returns those of a field.
func (t template) expand(texts func(path []string) []string) []string {
	results := []string{""}
	for _, s := range t {
		values := []string{""}
		if s.path != nil {
			values = s.filtered(texts(s.path))
		}
		var longer []string
		for _, start := range results {
			for _, text := range values[:min(len(values), maxExpansions-len(longer))] {
				longer = append(longer, start+s.literal+text)
			}
		}
		if results = longer; results == nil {
			return nil
		}
	}
	return results
}

func (s *segment) filtered(texts []string) []string {
	for _, apply := range s.filters {
		var kept []string
		for _, text := range texts {
			if changed, ok := apply(text); ok {
				kept = append(kept, changed)
			}
		}
		texts = kept
	}
	return texts
}

// spell applies a template to a record.
func spell(source string, r *eval.Record) []string {
	return templateOf(source).expand(func(path []string) []string { return appendTexts(nil, r, path) })
}

// spellOne returns the first text that a template gives, or "".
func spellOne(source string, r *eval.Record) string {
	if texts := spell(source, r); texts != nil {
		return texts[0]
	}
	return ""
}

// spellName applies a template whose only field is NAME.
func spellName(source, name string) []string {
	return templateOf(source).expand(func([]string) []string { return []string{name} })
}

// appendTexts appends the texts at the end of a path of fields. Only in a list does an empty string count.
func appendTexts(texts []string, v value.Value, path []string) []string {
	switch v := v.(type) {
	case value.List:
		for _, element := range v {
			if text, isText := value.Text(element); isText && len(path) == 0 {
				texts = append(texts, text)
			} else {
				texts = appendTexts(texts, element, path)
			}
		}
	case *eval.Record:
		if len(path) > 0 {
			return appendTexts(texts, fieldOf(v, path[0]), path[1:])
		}
	case value.String:
		if v.Text != "" && len(path) == 0 {
			texts = append(texts, v.Text)
		}
	case value.Int:
		if v != 0 && len(path) == 0 {
			texts = append(texts, "")
		}
	}
	return texts
}

func fieldOf(r *eval.Record, field string) value.Value {
	switch field {
	case nameField:
		return value.String{Text: r.Name()}
	case classesField:
		var classes value.List
		for _, class := range r.Classes() {
			classes = append(classes, value.String{Text: class})
		}
		return classes
	}
	v := r.Get(field)
	if _, isUnknown := value.Cause(v); v != nil && !isUnknown {
		return v
	}
	for _, class := range r.Classes() {
		if i := slices.Index(profile.Parameters[class], field); i >= 0 && i < len(r.Arguments(class)) {
			return r.Arguments(class)[i]
		}
	}
	return v
}
