package preprocess

import "slices"

// An Inclusion is one pass of the preprocessor over a file.
type Inclusion struct {
	File *File
	// Parent is nil for the main file and the prelude.
	Parent *Inclusion
	// Root is the inclusion itself, unless it is inside braces. Then its tokens are part of an outer file's.
	Root *Inclusion
	// Ambiguous says that the file, or one that led to it, was one of several that fit.
	Ambiguous bool
	// Index is its position in Unit.Inclusions.
	Index int

	unit *Unit
	// directive is the index of the #include in the parent.
	directive int32
	// via is the path of #include directives from Root, as in token.Block.
	via   []int32
	depth int
	// isSystem marks the prelude and system headers, whose macros another compiler may define otherwise.
	isSystem bool
	// times has the unit's time in each segment, or zero in one that a conditional leaves out.
	times   []int32
	spliced []*Inclusion
	// assumed are the arms that were taken on an assumption about the build.
	assumed []assumption
	// shape is equal for inclusions of one file that keep the same segments and splice in the same files.
	shape uint64
}

// Time orders a position among all of the unit. It is zero in text that a conditional leaves out.
func (in *Inclusion) Time(offset int32) int32 {
	segment := in.File.segmentAt(offset)
	if in.times[segment] == 0 && in.File.ContextAt(offset) == InCondition {
		// An #elif is read where its conditional starts.
		segment = int(in.File.directives[segment].first)
	}
	return in.times[segment]
}

// IncludedAt returns the offset of the directive that includes the file in its parent.
func (in *Inclusion) IncludedAt() int32 { return in.Parent.File.directives[in.directive].start }

// Descend returns the inclusion that a block's Via leads to from a root, or nil.
func (in *Inclusion) Descend(via []int32) *Inclusion {
	for _, directive := range via {
		if in = in.splicedAt(directive); in == nil {
			return nil
		}
	}
	return in
}

func (in *Inclusion) splicedAt(directive int32) *Inclusion {
	i, found := slices.BinarySearchFunc(in.spliced, directive, func(child *Inclusion, directive int32) int {
		return int(child.directive - directive)
	})
	if !found {
		return nil
	}
	return in.spliced[i]
}
