package port

import (
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A comparison is of one file's checks before and afterwards.
type comparison struct {
	*run
	file             *ownFile
	source           *sema.Source
	oldUnit, newUnit *sema.Report
	old, current     *sema.FileReport

	uses []use
}

// A use is a place in the file that a change affects.
type use struct {
	change *change
	offset int32
}

func (c *comparison) compare(ctx context.Context) error {
	if err := c.compareIncludes(ctx); err != nil {
		return err
	}
	for _, old := range c.old.Checks {
		current := c.counterpart(old.CheckKey)
		switch {
		case current == nil || old.Subject != nil && c.overlay.isRegenerated(siteOf(old.Subject).File.Path):
		case old.Rule == sema.Concrete:
			c.comparePureMethods(old, current)
		case breaks(old, current) || c.isUncalledMethod(old, current):
			named := c.withMember(old)
			if named == nil {
				continue
			}
			found, err := c.explain(ctx, named, current)
			if err != nil {
				return err
			}
			c.addBreak(found, old.Offset, current)
		default:
			if found := c.survivingChange(old, current); found != nil {
				c.uses = append(c.uses, use{found, old.Offset})
			}
		}
	}
	c.dropFalseSurvivors()
	return c.changes.add(c.file, c.source, c.uses)
}

// dropFalseSurvivors removes a use that passes its own check, but is what breaks another at that name or on that line.
func (c *comparison) dropFalseSurvivors() {
	type lineUse struct {
		line   int
		before place
	}
	lineUseOf := func(u use) lineUse {
		line, _ := c.source.Position(u.offset)
		return lineUse{line, placeOf(u.change.before)}
	}
	names := map[int32]bool{}
	lines := map[lineUse]bool{}
	for _, u := range c.uses {
		if u.change.breaks {
			names[u.offset] = true
			lines[lineUseOf(u)] = true
		}
	}
	c.uses = slices.DeleteFunc(c.uses, func(u use) bool {
		return !u.change.breaks && (names[u.offset] || lines[lineUseOf(u)])
	})
}

// counterpart returns the later check at the place of an earlier one, or nil.
func (c *comparison) counterpart(key sema.CheckKey) *sema.Check {
	var isOwn bool
	if key.Offset, isOwn = c.file.forward(key.Offset); !isOwn {
		return nil
	}
	return c.current.Find(key)
}

// withMember returns an earlier check or, for a namespace before "::", that of the name which it qualifies.
// It returns nil if that name was not known either: what declares it also opens the namespace.
func (c *comparison) withMember(check *sema.Check) *sema.Check {
	text := c.source.Text
	for check.Subject != nil && check.Subject.Kind == symbol.Namespace && check.IsWritten {
		start := int(check.Offset) + len(check.Text) + len("::")
		if !strings.HasPrefix(text[check.Offset:], check.Text+"::") {
			break
		}
		name := text[start:token.WordEnd(text, start)]
		check = c.old.Find(sema.CheckKey{Offset: int32(start), Rule: sema.Declared, Text: name})
		if check == nil || check.Subject == nil {
			return nil
		}
	}
	return check
}

// breaks says whether code that passed a check no longer does.
func breaks(old, current *sema.Check) bool {
	subject := old.Subject
	switch {
	case old.Holds == types.No || old.Holds == types.Maybe && subject == nil:
		return false
	case current.Holds == types.No:
		return true
	case subject == nil || subject.IsFallback:
		return false
	case subject.Kind == symbol.Macro:
		return current.Subject == nil || current.Subject.Kind == symbol.Macro && !takeSameArguments(subject, current.Subject)
	}
	// The method has changed while its overrider, which has a type that is gone, has not.
	return old.Rule == sema.Overrides && old.Holds == types.Yes && current.Holds == types.Maybe &&
		current.Subject != nil && differ(subject, current.Subject)
}

// isUncalledMethod is true for the use of a field that has become a method.
func (c *comparison) isUncalledMethod(old, current *sema.Check) bool {
	return old.Rule == sema.Declared && old.Subject != nil && old.Subject.Kind == symbol.Field && !current.IsGuess &&
		current.Subject != nil && current.Subject.Kind == symbol.Method && !c.isCalled(old)
}

// isCalled says whether the name of an earlier check has arguments.
func (c *comparison) isCalled(name *sema.Check) bool {
	return c.old.Find(sema.CheckKey{Offset: name.Offset, Rule: sema.Callable, Text: name.Text}) != nil
}

func takeSameArguments(old, current *sema.Declaration) bool {
	return old.Type == current.Type || current.Type == "" ||
		old.Type != "" && (old.Type == sema.AnyArguments || current.Type == sema.AnyArguments)
}

// addBreak also lists the argument that does not fit, where a compiler would point, if that is on another line.
func (c *comparison) addBreak(found *change, offset int32, current *sema.Check) {
	if found == nil {
		return
	}
	found.breaks = true
	c.uses = append(c.uses, use{found, offset})
	if operand, isOwn := c.file.backward(current.Operand); isOwn && current.Operand != 0 {
		line, _ := c.source.Position(offset)
		if other, _ := c.source.Position(operand); other != line {
			c.uses = append(c.uses, use{found, operand})
		}
	}
}

// comparePureMethods lists those that are new. They break nothing yet in a class that was abstract already.
func (c *comparison) comparePureMethods(old, current *sema.Check) {
	if old.Holds == types.Maybe || current.Holds != types.No {
		return
	}
	for _, method := range current.Candidates {
		wasPure := func(other *sema.Declaration) bool { return other.OwnName == method.OwnName }
		if slices.ContainsFunc(old.Candidates, wasPure) {
			continue
		}
		found := &change{kind: api.NewPureVirtual, after: c.describe(method, c.Onto), breaks: old.Holds == types.Yes}
		if found.breaks {
			found.detail = current.Reason
		}
		c.uses = append(c.uses, use{found, old.Offset})
	}
}

// survivingChange returns nil if what a check relies on is the same on both sides.
func (c *comparison) survivingChange(old, current *sema.Check) *change {
	was := old.Subject
	is := current.Subject
	if was == nil || is == nil || current.Holds == types.No || !c.isComparable(old, current) {
		return nil
	}
	found := &change{}
	switch {
	case is.IsDeprecated && !was.IsDeprecated:
		found.kind = api.Deprecated
	case old.Rule == sema.Typed:
		return nil
	case was.OwnName != is.OwnName && !was.IsConstructor || isTag(was) && is.Kind == symbol.Typedef:
		found.kind = api.Renamed
	case differ(was, is):
		found.kind = api.Signature
		if current.Holds == types.Maybe {
			found.isUncertain = true
			found.detail = "not all types here are known"
		}
	case was.Name != is.Name && c.hasSameClass(old, current) || hasOtherHeader(was, is):
		found.kind = api.Moved
	default:
		return nil
	}
	found.before = c.describe(was, c.Base)
	found.after = c.describe(is, c.Onto)
	return found
}

// isComparable leaves out guesses, what is yours or the standard library's, and what another check says better.
func (c *comparison) isComparable(old, current *sema.Check) bool {
	switch was := old.Subject; {
	case !old.IsWritten || old.IsGuess || current.IsGuess || old.Rule == sema.Instantiable:
		return false
	case was.IsFallback || was.Kind == symbol.Namespace || c.isOwn(was):
		return false
	case old.Rule == sema.Declared && isFunction(was):
		return !c.isCalled(old)
	}
	return true
}

// hasSameClass is false for a member of another class than before, which has not moved: its object has changed.
func (c *comparison) hasSameClass(old, current *sema.Check) bool {
	if old.Rule == sema.Callable {
		name := sema.CheckKey{Offset: old.Offset, Rule: sema.Declared, Text: old.Text}
		old = c.old.Find(name)
		current = c.counterpart(name)
	}
	if old == nil || current == nil || old.Class == nil || current.Class == nil {
		return true
	}
	return old.Class.Name == current.Class.Name
}

// isOwn says whether your code declares something.
func (c *comparison) isOwn(d *sema.Declaration) bool {
	site := siteOf(d)
	f := c.overlay.byPath[site.File.Path]
	if f == nil {
		return false
	}
	_, isOwn := f.forward(site.Offset)
	return isOwn
}

func isFunction(d *sema.Declaration) bool {
	return d.Kind == symbol.Function || d.Kind == symbol.Method
}

func isTag(d *sema.Declaration) bool { return d.Kind == symbol.Class || d.Kind == symbol.Enum }

// differ is true if both the text and the meaning do. Either alone is a new parameter name, or an alias that changed.
func differ(was, is *sema.Declaration) bool {
	return was.Type != is.Type && signatureOf(was) != signatureOf(is)
}

// hasOtherHeader leaves out members, which move with their class, and classes whose definition is not included.
func hasOtherHeader(was, is *sema.Declaration) bool {
	if was.IsMember || was.Kind == symbol.Enumerator || is.IsFallback {
		return false
	}
	if isTag(was) && (!siteOf(was).IsDefinition || !siteOf(is).IsDefinition) {
		return false
	}
	return !slices.ContainsFunc(is.Sites, func(site sema.Site) bool {
		return slices.ContainsFunc(was.Sites, func(other sema.Site) bool {
			return other.File.Path == site.File.Path && (site.IsDefinition || !isTag(is))
		})
	})
}
