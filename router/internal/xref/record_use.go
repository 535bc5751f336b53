package xref

import (
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen"
)

// A meaning is what a word of TableGen names.
type meaning struct {
	Def
	// inner is the def in a multiclass, if the word is a record that the defm in Def makes of it.
	inner Def
	sure  bool
	// namespace is the record's in C++, if that was asked for and is known.
	namespace string
}

// A recordQuestion is a key to what a view has worked out.
type recordQuestion struct {
	name  string
	wants symbol.Kind
	// user is empty for the question of all the records that paste the name together.
	user wire.FileID
}

func inTableGen(name string) wire.Lookup { return wire.Lookup{Name: name, Syntax: symbol.TableGen} }

// isRecordWord says whether a use is TableGen, and not the C++ in one of its code blocks.
func isRecordWord(file *File, use *cuse.Use) bool {
	return file.Syntax == symbol.TableGen && (use.Wants != symbol.Other || use.Form == cuse.Declared)
}

// syntaxOfWords is the language of a file's words that are resolved by name.
func syntaxOfWords(file *File) symbol.Syntax {
	if file.Syntax == symbol.TableGen {
		return symbol.CFamily
	}
	return file.Syntax
}

// remember keeps only whole answers, since an interruption unwinds past it.
func (v *View) remember(question recordQuestion, answer func() []meaning) []meaning {
	meanings, known := v.records[question]
	if !known {
		meanings = answer()
		v.records[question] = meanings
	}
	return meanings
}

// meaningsOf resolves a word of a TableGen file that is not in a code block.
func (v *View) meaningsOf(file *File, use *cuse.Use) []meaning {
	line, column := use.Line, use.Column
	switch {
	case use.Form == cuse.Local:
		line, column = use.LocalLine, use.LocalColumn
		fallthrough
	case use.Form == cuse.Declared:
		return v.declaredAt(file, use.Name, line, column)
	case use.Form == cuse.Conditional:
		return nil
	case use.Wants == symbol.Field:
		return v.fieldMeanings(file, use)
	case use.Wants == symbol.Record:
		if field := v.ownField(file, use.Name, line); field.Symbol != nil {
			return []meaning{{Def: field, sure: true}}
		}
	}
	return v.global(file, use.Name, use.Wants)
}

func (v *View) declaredAt(file *File, name string, line, column int) []meaning {
	for _, d := range v.InFile(file, name) {
		if d.Line == line && d.Column == column && d.Flags&symbol.Hint == 0 {
			return []meaning{{Def: d, sure: true}}
		}
	}
	return nil
}

func isGlobal(d Def, wants symbol.Kind) bool {
	if d.Scope != "" || d.Flags&(symbol.Hint|symbol.Bound) != 0 {
		return false
	}
	switch d.Kind {
	case symbol.Typedef:
		return wants == symbol.Class
	case symbol.Variable:
		return wants == symbol.Record
	default:
		return wants == d.Kind && d.Type != symbol.DefmType
	}
}

// global finds the class, the multiclass or the value that a file means by a name.
func (v *View) global(user *File, name string, wants symbol.Kind) []meaning {
	return v.remember(recordQuestion{name, wants, user.FileID}, func() []meaning {
		all := v.spelled(name, wants)
		switch best := v.nearest(user, all); {
		case len(best) > 0 && best[0].sure:
			return best
		case wants == symbol.Record:
			all = append(all, v.pastedRecords(name)...)
		case wants == symbol.Multiclass:
			// After its multiclasses, a defm may list classes.
			all = append(all, v.spelled(name, symbol.Class)...)
		}
		return v.nearest(user, all)
	})
}

// spelled returns the globals whose name is written out, in all the selected repos.
func (v *View) spelled(name string, wants symbol.Kind) (meanings []meaning) {
	for _, d := range v.Lookup(inTableGen(name)) {
		if isGlobal(d, wants) {
			meanings = append(meanings, meaning{Def: d, sure: true})
		}
	}
	return meanings
}

// nearest keeps the meanings that a file is likeliest to see. They stay sure if it sees them, and all are in one file.
func (v *View) nearest(user *File, meanings []meaning) (best []meaning) {
	includes := v.Outline(user).Includes()
	grades := map[*File]tablegen.Nearness{}
	for _, m := range meanings {
		grades[m.File] = tablegen.NearnessOf(m.File.Path, user.Path, includes)
	}
	// A class that is announced near may be defined further off in the same project.
	isAnnounced := func(m meaning) bool {
		return m.Flags&symbol.Empty != 0 && slices.ContainsFunc(meanings, func(o meaning) bool {
			return o.Flags&symbol.Empty == 0 && grades[o.File] > tablegen.Shared && v.Within(o.File.Repos)
		})
	}
	sorted := slices.Clone(meanings)
	slices.SortStableFunc(sorted, func(a, b meaning) int { return int(grades[b.File] - grades[a.File]) })
	for _, m := range sorted {
		if len(best) > 0 && grades[m.File] < grades[best[0].File] {
			break
		}
		if (!m.File.Test || user.Test) && v.Within(m.File.Repos) && !isAnnounced(m) {
			best = append(best, m)
		}
	}
	isTie := slices.ContainsFunc(best, func(m meaning) bool { return m.File.Path != best[0].File.Path })
	for i := range best {
		best[i].sure = best[i].sure && !isTie && grades[best[i].File].IsVisible()
	}
	return best
}

// parentsOf returns the classes and multiclasses after the colon of a class, a multiclass, a def or a defm.
func (v *View) parentsOf(d Def) []link { return v.parentsAmong(d, nil) }

// parentsAmong resolves only the parents of some names, unless those are nil.
func (v *View) parentsAmong(d Def, names map[string]bool) (links []link) {
	wants := symbol.Class
	if d.Kind == symbol.Multiclass || d.Type == symbol.DefmType {
		wants = symbol.Multiclass
	}
	for _, base := range d.Bases {
		if names != nil && !names[base] {
			continue
		}
		for _, m := range v.global(d.File, base, wants) {
			if m.Role == symbol.Definition && (m.sure || !m.File.Test) {
				links = append(links, link{m.Def, m.sure})
			}
		}
	}
	return links
}
