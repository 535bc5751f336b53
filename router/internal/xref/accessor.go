package xref

// This file handles the accessors that are generated for a record's arguments, such as AddIOp::getLhs.
// They have no declaration, but the front end may know the name of the object's class.

import (
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

// guessAccessors takes a method of an unknown class for an accessor of the operation that the code around it is for.
func (t *Target) guessAccessors(ctx context.Context, repos *roaring.Bitmap) error {
	isAdaptor := strings.HasSuffix(t.Qualifier, profile.AdaptorSuffix)
	if t.usedAt == nil || t.Qualifier != "" && !isAdaptor || repos.IsEmpty() {
		return nil
	}
	// Only the file is read, so the repos stay together.
	outcomes, err := solve.One(ctx, t.resolver.Index, repos, func(v *solve.View) []string {
		return classesAround(v, t.usedAt, isAdaptor)
	})
	if err != nil {
		return err
	}
	var hits []spelling.Hit
	for _, class := range outcomes[0].Results[0] {
		found, err := t.resolver.Spellings.FindAccessors(ctx, symbol.Join(class, t.Name), repos)
		if err != nil {
			return err
		}
		hits = append(hits, found...)
	}
	for i := range hits {
		hits[i].Doubt = "the object's class is not known, and is taken from the code around it"
	}
	return t.addHits(ctx, hits, foldersOf(t.usedIn), true)
}

// classesAround returns the class of the method that a place is in, and the template arguments of its class's bases.
// An adaptor comes with its operation, so for one it adds the classes in the first lines of the function.
func classesAround(v *solve.View, at *place, isAdaptor bool) (classes []string) {
	const headLines, maxClasses = 3, 16
	for _, around := range v.Outline(at.file).Around(at.line) {
		classes = append(classes, around.Qualifier)
		for _, base := range around.Bases {
			_, arguments, _ := strings.Cut(base, "<")
			classes = append(classes, strings.TrimSuffix(arguments, ">"))
		}
		if isAdaptor && (around.Kind == symbol.Function || around.Kind == symbol.Method) {
			classes = append(classes, spelling.MentionedIn(v, at.file, around.Line, around.Line+headLines-1)...)
		}
	}
	classes = slices.DeleteFunc(classes, func(class string) bool { return class == "" })
	return classes[:min(len(classes), maxClasses)]
}

func (p *part) classifyAccessor(v *solve.View, file *solve.File, use *Use) solve.Classification {
	c := cxx.Subject{MatchSet: &solve.MatchSet{}}.Classify(v, file, use.Analyzed)
	class := strings.TrimSuffix(c.Qualifier, profile.AdaptorSuffix)
	isOwnClass := class != "" && qualifiersAgree(class, p.class)
	isUnknown := c.Qualifier == "" || class != c.Qualifier && !strings.Contains(class, "::")
	if c.Resolved || c.Use == "" || !isOwnClass && !isUnknown {
		return solve.Classification{}
	}
	possible := spelling.NarrowByMention(v, p.rivals, file, use.Line)
	for _, hit := range bestHits(v, possible, foldersOf(file.Path), true) {
		if hit.Class != p.class {
			continue
		}
		reason := hit.Doubt
		if !isOwnClass {
			reason = c.Reason
		}
		return solve.Classification{Refers: true, Resolved: reason == "", Reason: reason, Use: c.Use}
	}
	return solve.Classification{}
}
