package main

import (
	"encoding/json"
	"slices"
	"strings"
)

// A wanted is the value of a field in a dump.
type wanted struct {
	// texts are the ways in which TableGen may print it. A dump has no types, so [1, 0] is a list or bits.
	texts []string
	// isSimple is set for a bit, bits, an integer, a string, a record and "?", and unset for other lists and dags.
	isSimple bool
}

// unmarkCode makes code and strings alike, as they are in a dump.
var unmarkCode = strings.NewReplacer("[{", `"`, "}]", `"`)

func (w wanted) matches(text string) bool {
	return slices.ContainsFunc(w.texts, func(t string) bool {
		return t == text || unmarkCode.Replace(t) == unmarkCode.Replace(text)
	})
}

func parseWanted(raw json.RawMessage) (wanted, error) {
	switch raw[0] {
	case 'n':
		return wanted{[]string{"?"}, true}, nil
	case '"':
		var text string
		err := json.Unmarshal(raw, &text)
		return wanted{[]string{`"` + text + `"`}, true}, err
	case '{':
		var object struct{ Kind, Printable string }
		err := json.Unmarshal(raw, &object)
		return wanted{[]string{object.Printable}, object.Kind != "dag"}, err
	case '[':
		return parseArray(raw)
	}
	return wanted{[]string{string(raw)}, true}, nil
}

func parseArray(raw json.RawMessage) (wanted, error) {
	var elements []json.RawMessage
	if err := json.Unmarshal(raw, &elements); err != nil {
		return wanted{}, err
	}
	mayBeBits := len(elements) > 0
	asLists := make([]string, len(elements))
	asBits := make([]string, len(elements))
	for i, element := range elements {
		w, err := parseWanted(element)
		if err != nil {
			return wanted{}, err
		}
		asLists[i] = w.texts[0]
		asBits[i] = w.texts[len(w.texts)-1]
		mayBeBits = mayBeBits && mayBeBit(element)
	}
	w := wanted{texts: []string{"[" + strings.Join(asLists, ", ") + "]"}, isSimple: mayBeBits}
	if mayBeBits {
		slices.Reverse(asBits)
		w.texts = append(w.texts, "{ "+strings.Join(asBits, ", ")+" }")
	} else if !slices.Equal(asLists, asBits) {
		w.texts = append(w.texts, "["+strings.Join(asBits, ", ")+"]")
	}
	return w, nil
}

func mayBeBit(raw json.RawMessage) bool {
	if raw[0] != '{' {
		return slices.Contains([]string{"0", "1", "null"}, string(raw))
	}
	var object struct{ Kind string }
	return json.Unmarshal(raw, &object) == nil && object.Kind != "def" && object.Kind != "dag"
}
