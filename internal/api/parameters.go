package api

import (
	"fmt"
	"iter"
	"net/url"
	"reflect"
	"strconv"
	"strings"
)

// A Parameter is a field of a request, by the name that it has in a URL.
type Parameter struct {
	Name, Doc string
	// Choices are the allowed values of an enum, and nil otherwise.
	Choices []string
	// Minimum is the lowest value of a number.
	Minimum int
	// Value is a string, a bool, an int, a uint64 or a list of strings, and can be set.
	Value reflect.Value
}

// Parameters lists the parameters of a request.
func Parameters(request Request) iter.Seq[Parameter] {
	return func(yield func(Parameter) bool) {
		value := reflect.ValueOf(request).Elem()
		for _, field := range reflect.VisibleFields(value.Type()) {
			parameter := Parameter{
				Name:  field.Tag.Get("query"),
				Doc:   field.Tag.Get("doc"),
				Value: value.FieldByIndex(field.Index),
			}
			if choices := field.Tag.Get("enum"); choices != "" {
				parameter.Choices = strings.Split(choices, ",")
			}
			parameter.Minimum, _ = strconv.Atoi(field.Tag.Get("minimum")) // Without the tag, it is zero.
			if parameter.Name != "" && !yield(parameter) {
				return
			}
		}
	}
}

// Values returns the parameters that a request sets, for a URL.
func Values(request Request) url.Values {
	values := url.Values{}
	for parameter := range Parameters(request) {
		if list, ok := reflect.TypeAssert[[]string](parameter.Value); ok && len(list) > 0 {
			values.Set(parameter.Name, strings.Join(list, ","))
		} else if !ok && !parameter.Value.IsZero() {
			values.Set(parameter.Name, fmt.Sprint(parameter.Value))
		}
	}
	return values
}
