package port

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// explain finds the change that makes a check fail. It returns nil if the failure is only for want of knowledge.
func (c *comparison) explain(ctx context.Context, old, current *sema.Check) (found *change, err error) {
	subject := old.Subject
	candidates := current.Candidates
	if current.Holds != types.No && current.Subject != nil {
		candidates = []*sema.Declaration{current.Subject}
	}
	isByName := old.Rule == sema.Declared || old.Rule == sema.Overrides || old.Rule == sema.Matches
	switch {
	case current.IsIncomplete && old.Class != nil && !old.IsIncomplete && old.Class.Name == current.Class.Name:
		found, err = c.missing(ctx, old.Class, current)
	case isByName && len(candidates) == 0:
		if !c.hasSameClass(old, current) {
			found = c.changedOrigin(current)
		}
		if found == nil {
			found, err = c.missing(ctx, subject, current)
		}
	case old.Rule == sema.Declared && len(candidates) > 1:
		// Something new has the name too.
		rival := max(slices.IndexFunc(candidates, func(d *sema.Declaration) bool { return d.Name != subject.Name }), 0)
		found = c.signatureChange(subject, candidates[rival])
	default:
		found = c.changedSignature(old, current, candidates)
	}
	if found != nil {
		found.detail = cmp.Or(current.Reason, reasonWithoutFailure(old, current)) + found.detail
	}
	return found, err
}

// reasonWithoutFailure is for a break that only the comparison shows.
func reasonWithoutFailure(old, current *sema.Check) string {
	switch {
	case old.Rule == sema.Overrides:
		return fmt.Sprintf("'%s' no longer overrides", old.Text)
	case current.Subject == nil:
		return fmt.Sprintf("the macro '%s' is not defined", old.Text)
	case current.Subject.Kind == symbol.Macro:
		return fmt.Sprintf("the macro '%s' takes other arguments", old.Text)
	}
	return fmt.Sprintf("'%s' is a method, and must be called", old.Text)
}

// changedSignature blames what is called if that has changed, or else what gives an operand its type.
func (c *comparison) changedSignature(old, current *sema.Check, candidates []*sema.Declaration) *change {
	subject := old.Subject
	if subject != nil && len(candidates) > 0 && !subject.IsFallback {
		nearest := nearestTo(subject, candidates)
		found := c.signatureChange(subject, nearest)
		if nearest.Name != subject.Name && !c.hasSameClass(old, current) || !differ(subject, nearest) {
			return cmp.Or(c.changedOrigin(current), found)
		}
		return found
	}
	if found := c.changedOrigin(current); found != nil {
		return found
	}
	if old.Class != nil && !old.Class.IsFallback {
		return c.signatureChange(old.Class, current.Class)
	}
	if subject != nil && !subject.IsFallback {
		return c.signatureChange(subject, nil)
	}
	// Nothing is known but that the types no longer fit, so the nearest name stands for the cause.
	for _, origin := range current.Origins {
		if was, is := c.namesAt(origin); was != nil && !was.IsFallback && was.Kind != symbol.Namespace {
			return c.signatureChange(was, is)
		}
	}
	return &change{kind: api.Signature, name: c.wordAt(old.Offset)}
}

func (c *comparison) wordAt(offset int32) string {
	return strings.Clone(c.source.Text[offset:token.WordEnd(c.source.Text, int(offset))])
}

func (c *comparison) signatureChange(was, is *sema.Declaration) *change {
	return &change{kind: api.Signature, before: c.describe(was, c.Base), after: c.describe(is, c.Onto)}
}

// nearestTo returns the candidate of the same type, or else the one that reads most alike.
func nearestTo(subject *sema.Declaration, candidates []*sema.Declaration) *sema.Declaration {
	score := func(d *sema.Declaration) float64 {
		if d.Type == subject.Type {
			return 2
		}
		return similarity(signatureOf(subject), signatureOf(d))
	}
	return slices.MaxFunc(candidates, func(a, b *sema.Declaration) int { return cmp.Compare(score(a), score(b)) })
}

// changedOrigin returns the nearest declaration that has changed among those that the operands get their types from.
func (c *comparison) changedOrigin(current *sema.Check) *change {
	for _, origin := range current.Origins {
		if was, is := c.namesAt(origin); was != nil && is != nil && !was.IsFallback && differ(was, is) {
			return c.signatureChange(was, is)
		}
	}
	return nil
}

// namesAt returns what the name of a later check meant before and means afterwards. Either may be nil.
func (c *comparison) namesAt(key sema.CheckKey) (was, is *sema.Declaration) {
	current := c.current.Find(key)
	var isOwn bool
	if key.Offset, isOwn = c.file.backward(key.Offset); !isOwn || current == nil || c.old.Find(key) == nil {
		return nil, nil
	}
	return c.old.Find(key).Subject, current.Subject
}

// missing says what has become of something that is no longer found.
func (c *comparison) missing(ctx context.Context, subject *sema.Declaration, current *sema.Check) (*change, error) {
	if subject.IsFallback && (current.Class == nil || current.Class.IsFallback) {
		return nil, nil //nolint:nilnil // The standard library is the same on both sides.
	}
	if header := c.generatedBy(subject, current); header != "" {
		c.changes.note(notGenerated, header)
		return nil, nil //nolint:nilnil // It has been noted.
	}
	found := &change{before: c.describe(subject, c.Base)}
	isSame := func(d *sema.Declaration) bool { return d.Name == subject.Name && d.Kind == subject.Kind }
	if at := slices.IndexFunc(current.Elsewhere, isSame); at >= 0 && !isFunction(subject) {
		// A using-declaration or a using-directive is gone.
		found.kind = api.Moved
		found.after = c.describe(current.Elsewhere[at], c.Onto)
		return found, nil
	}
	traced, err := c.tracer.trace(ctx, subject)
	if err != nil {
		return nil, err
	}
	if traced.kind == api.Removed {
		if header := c.generatedElsewhere(subject); header != "" {
			c.changes.note(notGenerated, header)
			return nil, nil //nolint:nilnil // It has been noted.
		}
	}
	found.kind = traced.kind
	found.after = traced.after
	if slices.ContainsFunc(traced.headers, func(header string) bool { return c.newUnit.Paths[header] != nil }) {
		scope, _ := symbol.Split(subject.Name)
		if !subject.IsMember || current.Class == nil || current.Class.Name == scope {
			return nil, nil //nolint:nilnil // It is there, under an #if or in code that was not understood.
		}
		// It is there, but in another class than the one that is searched now.
		found.kind = api.Removed
		found.after = nil
	} else if len(traced.headers) > 0 {
		found.detail = "; include " + api.NewFilePath(traced.headers[0]).Path
	}
	return found, nil
}
