package sema

import "github.com/tine-search/tine/internal/lang/cxx/ast"

// A Footprint says what an answer rests on. A header outside it can be exchanged for one with the same directives
// that adds none of its names, and the answer stays the same.
type Footprint struct {
	// Names were sought at namespace scope, and Paths are the files that declare any of them.
	Names, Paths map[string]bool
}

// NewFootprint returns an empty footprint.
func NewFootprint() *Footprint { return &Footprint{Names: map[string]bool{}, Paths: map[string]bool{}} }

// add does nothing to a nil footprint.
func (f *Footprint) add(u *unit, uses []Use) {
	if f == nil {
		return
	}
	for name, symbols := range u.table.Consulted() {
		f.Names[name] = true
		for _, s := range symbols {
			// Nearly every file opens the same namespaces.
			if s.Decl.Kind != ast.Namespace {
				f.Paths[s.Scope.Inclusion.File.Path] = true
			}
		}
	}
	for i := range uses {
		for _, e := range uses[i].Entities {
			for j := range e.Sites {
				f.Paths[e.Sites[j].File.Path] = true
			}
		}
	}
	for _, in := range u.preprocessed.Inclusions {
		if in.Root != in {
			f.Paths[in.File.Path] = true
		}
	}
}
