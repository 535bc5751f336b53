package token

import (
	"strconv"
	"strings"
)

// Integer returns the value of an integer or character literal, and whether the token is one.
func (t Token) Integer() (int64, bool) {
	if t.Kind == Char {
		value, _, _, err := strconv.UnquoteChar(t.Text[strings.IndexByte(t.Text, '\'')+1:], '\'')
		return int64(value), err == nil
	}
	digits := strings.ReplaceAll(strings.TrimRight(t.Text, "uUlLzZ"), "'", "")
	value, err := strconv.ParseUint(digits, 0, 64)
	return int64(value), t.Kind == Number && err == nil
}

// Precedence is higher for a binary operator that binds more tightly, and zero for any other text.
// Assignments, the conditional operator and the comma have none.
func Precedence(operator string) int { return precedences[operator] }

var precedences = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7, "<=>": 8,
	"<<": 9, ">>": 9, "+": 10, "-": 10, "*": 11, "/": 11, "%": 11, ".*": 12, "->*": 12,
}

// Truth is 1 for true and 0 for false.
func Truth(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// ApplyUnary folds a prefix operator, and says whether it could.
func ApplyUnary(operator string, x int64) (int64, bool) {
	switch operator {
	case "!":
		return Truth(x == 0), true
	case "-":
		return -x, true
	case "~":
		return ^x, true
	}
	return x, operator == "+"
}

// ApplyBinary folds a binary operator, and says whether it could.
func ApplyBinary(operator string, x, y int64) (int64, bool) {
	apply := operations[operator]
	if apply == nil || y == 0 && (operator == "/" || operator == "%") {
		return 0, false
	}
	return apply(x, y), true
}

var operations = map[string]func(x, y int64) int64{
	"||": func(x, y int64) int64 { return Truth(x != 0 || y != 0) },
	"&&": func(x, y int64) int64 { return Truth(x != 0 && y != 0) },
	"|":  func(x, y int64) int64 { return x | y },
	"^":  func(x, y int64) int64 { return x ^ y },
	"&":  func(x, y int64) int64 { return x & y },
	"==": func(x, y int64) int64 { return Truth(x == y) },
	"!=": func(x, y int64) int64 { return Truth(x != y) },
	"<":  func(x, y int64) int64 { return Truth(x < y) },
	">":  func(x, y int64) int64 { return Truth(x > y) },
	"<=": func(x, y int64) int64 { return Truth(x <= y) },
	">=": func(x, y int64) int64 { return Truth(x >= y) },
	"<<": func(x, y int64) int64 { return x << uint64(y) },
	">>": func(x, y int64) int64 { return x >> uint64(y) },
	"+":  func(x, y int64) int64 { return x + y },
	"-":  func(x, y int64) int64 { return x - y },
	"*":  func(x, y int64) int64 { return x * y },
	"/":  func(x, y int64) int64 { return x / y },
	"%":  func(x, y int64) int64 { return x % y },
}
