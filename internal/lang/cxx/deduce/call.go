package deduce

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// Call deduces from the arguments of a call. Parameters that mention nothing to deduce are left to overload resolution.
func (d *Deduction) Call(h types.Hierarchy, parameters []*types.Type, args []types.Value) bool {
	for i, parameter := range parameters[:min(len(parameters), len(args)+1)] {
		if parameter.Kind == types.Expansion {
			rest := args[i:]
			return d.matchPack(parameter.Elem, len(rest), func(j int) bool { return d.Argument(h, parameter.Elem, rest[j]) })
		}
		if i < len(args) && !d.Argument(h, parameter, args[i]) {
			return false
		}
	}
	return true
}

// Argument deduces from one argument, or from the initializer of an auto variable.
func (d *Deduction) Argument(h types.Hierarchy, parameter *types.Type, arg types.Value) bool {
	if !d.Mentions(parameter) {
		return true
	}
	pattern := parameter.Referent()
	t := arg.Type
	switch {
	case t.Kind == types.List:
		return d.list(h, pattern, arg.ListElements())
	case t.Kind == types.Overloads:
		d.giveUp(pattern, t)
		return true
	case !parameter.IsReference():
		pattern = pattern.WithConst(false)
		t = t.Decay()
	case parameter.Kind == types.RValueRef && d.indexOf(pattern) >= 0 && !pattern.IsConst && arg.Category == types.LValue:
		t = types.ReferenceTo(types.LValueRef, t)
	case pattern.IsConst:
		pattern = pattern.WithConst(false)
		t = t.WithConst(false)
	}
	if pattern.Kind == types.Pointer && t.Kind == types.Pointer && pattern.IsConst == t.IsConst {
		pattern = pattern.Elem
		t = t.Elem
		if pattern.IsConst {
			t = t.WithConst(true)
		}
	}
	return d.matchOrBase(h, pattern, t)
}

func (d *Deduction) matchOrBase(h types.Hierarchy, pattern, t *types.Type) bool {
	if t.IsOpaque() && d.indexOf(pattern) < 0 {
		d.giveUp(pattern, t)
		return true
	}
	if pattern.Kind != types.Record || t.Kind != types.Record {
		return d.Match(pattern, t)
	}
	before := slices.Clone(d.Args)
	_, answer := types.FindBase(h, t.Class, func(base *types.Class) types.Answer {
		if d.Match(pattern, base.Type.WithConst(t.IsConst)) {
			return types.Yes
		}
		copy(d.Args, before)
		return types.No
	})
	if answer == types.Maybe {
		d.giveUp(pattern, t)
	}
	return answer != types.No
}

// list deduces from a braced list, which only initializer_list<T> and arrays can.
func (d *Deduction) list(h types.Hierarchy, pattern *types.Type, elements []types.Value) bool {
	element := types.ListElement(pattern)
	if element == nil {
		return true
	}
	for _, value := range elements {
		if !d.Argument(h, element, value) {
			return false
		}
	}
	return pattern.Kind != types.Array || d.Match(pattern.Args[0], types.ConstantOf(int64(len(elements))))
}
