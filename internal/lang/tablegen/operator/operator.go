// Package operator has the bang operators whose result depends on nothing but the values of their operands.
// The others, such as !if, !foreach and !cast, are the evaluator's.
package operator

import (
	"math"

	"github.com/tine-search/tine/internal/lang/tablegen/value"
)

// A function returns nil if it cannot use its operands.
type function func(operands []value.Value, budget value.Budget) value.Value

type operator struct {
	minOperands, maxOperands int
	apply                    function
}

const many = math.MaxInt

var operators = map[string]operator{
	"add":    {2, many, arithmetic(func(a, b int64) (int64, bool) { return a + b, true })},
	"sub":    {2, 2, arithmetic(func(a, b int64) (int64, bool) { return a - b, true })},
	"mul":    {2, many, arithmetic(func(a, b int64) (int64, bool) { return a * b, true })},
	"div":    {2, 2, arithmetic(divide)},
	"and":    {2, many, and},
	"or":     {2, many, arithmetic(func(a, b int64) (int64, bool) { return a | b, true })},
	"xor":    {2, many, arithmetic(func(a, b int64) (int64, bool) { return a ^ b, true })},
	"shl":    {2, 2, shift(func(a int64, count uint) int64 { return a << count })},
	"sra":    {2, 2, shift(func(a int64, count uint) int64 { return a >> count })},
	"srl":    {2, 2, shift(func(a int64, count uint) int64 { return int64(uint64(a) >> count) })},
	"not":    {1, 1, not},
	"logtwo": {1, 1, logTwo},

	"eq": {2, 2, equality(true)},
	"ne": {2, 2, equality(false)},
	"lt": {2, 2, ordering(func(order int) bool { return order < 0 })},
	"le": {2, 2, ordering(func(order int) bool { return order <= 0 })},
	"gt": {2, 2, ordering(func(order int) bool { return order > 0 })},
	"ge": {2, 2, ordering(func(order int) bool { return order >= 0 })},

	"strconcat":  {2, many, Concatenate},
	"interleave": {2, 2, interleave},
	"subst":      {3, 3, substitute},
	"substr":     {2, 3, substring},
	"find":       {2, 3, find},
	"tolower":    {1, 1, changeCase('A', 'a')},
	"toupper":    {1, 1, changeCase('a', 'A')},
	"repr":       {1, 1, represent},

	"size":        {1, 1, size},
	"empty":       {1, 1, empty},
	"head":        {1, 1, head},
	"tail":        {1, 1, tail},
	"listconcat":  {2, many, ConcatenateLists},
	"listflatten": {1, 1, flatten},
	"listsplat":   {2, 2, splat},
	"listremove":  {2, 2, remove},
	"range":       {1, 3, halfOpenRange},

	"con":        {2, many, concatenateDags},
	"dag":        {3, 3, makeDag},
	"getdagop":   {1, 1, dagOperator},
	"getop":      {1, 1, dagOperator},
	"setdagop":   {2, 2, setDagOperator},
	"setop":      {2, 2, setDagOperator},
	"getdagarg":  {2, 2, dagArgument},
	"getdagname": {2, 2, dagName},
	"setdagarg":  {3, 3, setDagArgument},
	"setdagname": {3, 3, setDagName},
}

// Apply applies the operator of a name, which has no "!". The result is unknown where TableGen reports an error.
func Apply(name string, operands []value.Value, budget value.Budget) value.Value {
	o, exists := operators[name]
	switch {
	case !exists:
		return value.Unknown{Reason: "!" + name + " is not supported"}
	case len(operands) < o.minOperands || len(operands) > o.maxOperands:
		return value.Unknown{Reason: "!" + name + " has the wrong number of operands"}
	}
	if result := o.apply(operands, budget); result != nil {
		return result
	}
	return value.Fail("!"+name+" cannot use its operands", operands...)
}
