package httpapi

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
)

// appendResponse appends a response as a line of JSON, in which no list is null. Pages are most of the traffic, so
// they have their own encoder. It is several times faster than encoding/json, and tested to give the same bytes.
func appendResponse(b []byte, response any) ([]byte, error) {
	if page, ok := response.(*api.Page); ok {
		return appendPage(b, page)
	}
	fillNilSlices(reflect.ValueOf(response))
	buffer := bytes.NewBuffer(b)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(response)
	return buffer.Bytes(), err
}

// fillNilSlices replaces each nil slice that would be encoded as null with an empty one.
func fillNilSlices(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		fillNilSlices(value.Elem())
	case reflect.Slice:
		for i := 0; i < value.Len() && value.Type().Elem().Kind() == reflect.Struct; i++ {
			fillNilSlices(value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			field := value.Field(i)
			switch {
			case !field.CanSet():
			case field.Kind() != reflect.Slice || !field.IsNil():
				fillNilSlices(field)
			case !strings.Contains(value.Type().Field(i).Tag.Get("json"), ",omit"):
				field.Set(reflect.MakeSlice(field.Type(), 0, 0))
			}
		}
	default:
	}
}

func appendPage(b []byte, page *api.Page) (_ []byte, err error) {
	b = appendString(append(b, `{"query":`...), page.Query)
	b = appendOptional(b, `,"suggestion":`, page.Suggestion)
	b = append(b, `,"files":[`...)
	for i := range page.Files {
		b = appendFile(comma(b, i), &page.Files[i])
	}
	b = append(b, ']')
	if page.Symbols != nil {
		if b, err = appendResponse(append(b, `,"symbols":`...), page.Symbols); err != nil {
			return b, err
		}
		b = b[:len(b)-1]
	}
	if page.MoreSymbols != 0 {
		b = appendInt(append(b, `,"more_symbols":`...), page.MoreSymbols)
	}
	if page.Unresolved != nil {
		b = appendStrings(append(b, `,"unresolved":`...), page.Unresolved)
	}
	b = appendOptional(b, `,"next":`, page.Next)
	b = strconv.AppendBool(append(b, `,"complete":`...), page.Complete)
	b = append(b, `,"missing":[`...)
	for i, slice := range page.Missing {
		b = appendInt(comma(b, i), slice)
	}
	b = strconv.AppendUint(append(b, `],"generation":`...), page.Generation, 10)
	stats, err := json.Marshal(&page.Stats)
	return append(append(append(b, `,"stats":`...), stats...), "}\n"...), err
}

func appendFile(b []byte, file *api.File) []byte {
	b = appendString(append(b, `{"path":`...), file.Path)
	if len(file.PathBase64) > 0 {
		b = append(base64.StdEncoding.AppendEncode(append(b, `,"path_base64":"`...), file.PathBase64), '"')
	}
	b = appendStrings(append(b, `,"repos":`...), file.Repos)
	b = appendString(append(b, `,"language":`...), file.Language)
	b = strconv.AppendBool(append(b, `,"generated":`...), file.Generated)
	b = append(b, `,"lines":[`...)
	for i := range file.Lines {
		b = appendLine(comma(b, i), &file.Lines[i])
	}
	return append(strconv.AppendBool(append(b, `],"more_lines":`...), file.MoreLines), '}')
}

func appendLine(b []byte, line *api.Line) []byte {
	b = appendInt(append(b, `{"line":`...), line.Line)
	b = appendString(append(b, `,"text":`...), line.Text)
	b = append(b, `,"ranges":[`...)
	for i, match := range line.Ranges {
		b = appendInt(append(comma(b, i), '['), match[0])
		b = append(appendInt(append(b, ','), match[1]), ']')
	}
	b = append(b, ']')
	if line.Offset != 0 {
		b = appendInt(append(b, `,"offset":`...), line.Offset)
	}
	if line.Context {
		b = append(b, `,"context":true`...)
	}
	b = appendOptional(b, `,"role":`, line.Role)
	b = appendOptional(b, `,"use":`, line.Use)
	b = appendOptional(b, `,"kind":`, line.Kind)
	if line.Symbol != nil {
		b = appendInt(append(b, `,"symbol":`...), *line.Symbol)
	}
	b = appendOptional(b, `,"confidence":`, line.Confidence)
	b = appendOptional(b, `,"reason":`, line.Reason)
	return append(appendOptional(b, `,"in":`, line.In), '}')
}

func comma(b []byte, index int) []byte {
	if index > 0 {
		return append(b, ',')
	}
	return b
}

func appendInt(b []byte, n int) []byte { return strconv.AppendInt(b, int64(n), 10) }

func appendOptional(b []byte, key, text string) []byte {
	if text == "" {
		return b
	}
	return appendString(append(b, key...), text)
}

func appendStrings(b []byte, texts []string) []byte {
	b = append(b, '[')
	for i, text := range texts {
		b = appendString(comma(b, i), text)
	}
	return append(b, ']')
}

func appendString(b []byte, text string) []byte {
	b = append(b, '"')
	for {
		plain := plainPrefix(text)
		b = append(b, text[:plain]...)
		text = text[plain:]
		if text == "" {
			return append(b, '"')
		}
		const (
			hex = "0123456789abcdef"
			// Each of controls is escaped as a backslash and the letter at the same index.
			controls = "\"\\\b\f\n\r\t"
			letters  = `"\bfnrt`
		)
		r, size := utf8.DecodeRuneInString(text)
		switch short := strings.IndexByte(controls, text[0]); {
		case short >= 0:
			b = append(b, '\\', letters[short])
		case size == 1 || r == '\u2028' || r == '\u2029':
			b = append(b, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		default:
			b = append(b, text[:size]...)
		}
		text = text[size:]
	}
}

// plainPrefix counts the first bytes of text that are ASCII and need no escape, eight at a time while it can.
func plainPrefix(text string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(text); i += 8 {
		// A byte's high bit is set if it was, or if it is below a space, or if it equals a quote or a backslash.
		word := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		if (word|(word-ones*' ')|((word^ones*'"')-ones)|((word^ones*'\\')-ones))&highs != 0 {
			break
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] < utf8.RuneSelf && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}
