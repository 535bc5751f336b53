package golden

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// FieldProblems walks all types that the samples can hold. It lists each field that has no explicit key in the struct
// tag, such as "cbor", each key that is used twice, and each field that no sample sets, so that golden bytes miss it.
// Embedded structs are flattened, as the encoders do.
func FieldProblems(tag string, samples ...any) []string {
	w := walker{tag: tag, seen: map[reflect.Type]bool{}, unset: map[field]bool{}}
	for _, sample := range samples {
		w.walkType(reflect.TypeOf(sample), false)
	}
	for _, sample := range samples {
		w.walkValue(reflect.ValueOf(sample))
	}
	for f := range w.unset {
		w.report(f.owner, f.name, "is set in no golden sample")
	}
	slices.Sort(w.problems)
	return w.problems
}

type field struct {
	owner reflect.Type
	name  string
}

type walker struct {
	tag      string
	seen     map[reflect.Type]bool
	unset    map[field]bool
	problems []string
}

func (w *walker) report(owner reflect.Type, name, problem string) {
	w.problems = append(w.problems, fmt.Sprintf("%s.%s %s", owner, name, problem))
}

// fields returns the fields of a struct that are encoded.
func (w *walker) fields(t reflect.Type) []reflect.StructField {
	var fields []reflect.StructField
	for f := range t.Fields() {
		switch tag := f.Tag.Get(w.tag); {
		case f.Anonymous && tag == "" && f.Type.Kind() == reflect.Struct:
			for _, promoted := range w.fields(f.Type) {
				promoted.Index = slices.Concat(f.Index, promoted.Index)
				fields = append(fields, promoted)
			}
		case f.IsExported() && tag != "-":
			fields = append(fields, f)
		}
	}
	return fields
}

// walkType checks the keys, and notes every field as unset. Inside a type that packs itself there are no keys.
func (w *walker) walkType(t reflect.Type, packed bool) {
	if w.seen[t] {
		return
	}
	w.seen[t] = true
	packed = packed || t.Implements(reflect.TypeFor[encoding.BinaryMarshaler]())
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		w.walkType(t.Elem(), packed)
	case reflect.Struct:
		if !packed {
			w.checkKeys(t)
		}
		for _, f := range w.fields(t) {
			w.unset[field{t, f.Name}] = true
			w.walkType(f.Type, packed)
		}
	}
}

func (w *walker) checkKeys(t reflect.Type) {
	used := map[string]bool{}
	for _, f := range w.fields(t) {
		key, _, _ := strings.Cut(f.Tag.Get(w.tag), ",")
		switch {
		case key == "":
			w.report(t, f.Name, "has no explicit "+w.tag+" key")
		case used[key]:
			w.report(t, f.Name, "repeats the key "+key)
		}
		used[key] = true
	}
}

// walkValue crosses off the fields that are set.
func (w *walker) walkValue(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		w.walkValue(v.Elem())
	case reflect.Slice, reflect.Array, reflect.Map:
		for _, element := range v.Seq2() {
			w.walkValue(element)
		}
	case reflect.Struct:
		for _, f := range w.fields(v.Type()) {
			if value := v.FieldByIndex(f.Index); !value.IsZero() {
				delete(w.unset, field{v.Type(), f.Name})
				w.walkValue(value)
			}
		}
	}
}
