package sema

import (
	"cmp"
	"slices"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// An Access is what a reference does with its entity.
type Access uint8

// The kinds of access.
const (
	Read Access = iota
	// Write is an assignment, an increment or decrement, a member initializer or a designator.
	Write
	Call
)

func (a Access) String() string { return [...]string{"read", "write", "call"}[a] }

// A Use is one name in a file, and what it means.
type Use struct {
	Name   string
	Offset int32
	// IsWritten is false for a declaration whose name a macro made. Offset is then in the macro's use.
	IsWritten bool
	// Role is Reference, Definition, Declaration, or Derived for a base class.
	Role   symbol.Role
	Access Access

	// Entities has the one that is meant, or those that may be, the likeliest first. It is empty if none was found.
	Entities   []*Entity
	Confidence Confidence
	// Also is named as well: the class in Shape(1), or the primary template of a specialization.
	Also *Entity
	// Constructor is the one that `Shape s(1)` calls, where the name itself means the class. It may be a destructor.
	Constructor *Entity
	// Bases are set where a class is defined. UndeclaredBases are the names of those that were not found.
	Bases           []Base
	UndeclaredBases []string
	// Members are those that Query.Member names, where a type is defined.
	Members []*Entity
	// IsQualifier marks a name before "::".
	IsQualifier bool
	// Enclosing is the function, or else the variable or class, whose declaration holds the use.
	Enclosing *Entity

	// What follows is for guessing by name when no entity was found.

	// IsMember marks a name after "." or "->".
	IsMember bool
	// IsInProfile marks a member of a class that a profile only sketches.
	IsInProfile bool
	// IsInCondition marks a name in #if or its kin, which can only be a macro's.
	IsInCondition bool
	// Qualifier is the name of the class or namespace that was searched, or the last part of it that was written.
	Qualifier string
	// Arguments is the number of arguments in a call. It is negative if there is no call, or the number is not known.
	Arguments int
}

// A Base is a direct base class, behind any alias.
type Base struct {
	Entity     *Entity
	Confidence Confidence
	// Bases are its own, if it is from a profile.
	Bases []Base
}

// IsDeclaration says whether the name is declared or defined here.
func (u *Use) IsDeclaration() bool {
	return u.Role == symbol.Definition || u.Role == symbol.Declaration
}

// NeedsContext says whether the name may resolve once its file is read as part of one that includes it.
func (u *Use) NeedsContext() bool {
	switch u.Confidence {
	case NotParsed, DisabledCode:
		return true
	case NotDeclared, UnknownType:
		return len(u.Entities) == 0 && !u.IsInProfile && !u.IsInCondition && u.Qualifier != "std"
	}
	return false
}

// Sort orders uses by offset. At one offset, the use that says the most about the name as written comes first.
func Sort(uses []Use) {
	slices.SortStableFunc(uses, func(a, b Use) int { return cmp.Or(int(a.Offset-b.Offset), a.rank()-b.rank()) })
}

func (u *Use) rank() int {
	switch {
	case u.IsWritten && u.Confidence == Resolved && u.Role != symbol.Reference:
		return 0
	case u.IsWritten && u.Confidence == Resolved:
		return 1
	case u.IsWritten && len(u.Entities) > 0 && u.Confidence != NotParsed:
		return 2
	case !u.IsWritten:
		return 3
	}
	return 4
}
