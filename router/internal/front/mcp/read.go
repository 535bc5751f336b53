package mcp

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

const (
	defaultRead = 200
	// maxReadRow is more than maxRow, since here the line is what was asked for.
	maxReadRow = 1000
	// No row is shorter, so more lines than the budget has room for at this length are never fetched.
	shortestRow = len("1: \n")
)

type readArguments struct {
	api.FileRequest
	budget
	Column int `query:"column" json:"column,omitempty" doc:"The byte of the first line to start at, from 1, to go on in a very long line."`
}

func (s *server) readFile(ctx context.Context, a *readArguments) (string, error) {
	budget, err := budgetOf(a.MaxBytes)
	if err != nil {
		return "", err
	}
	request := a.FileRequest
	request.From = min(max(a.From, 1), math.MaxInt32)
	wanted := cmp.Or(a.To, request.From+defaultRead-1)
	request.To = min(wanted, request.From+budget/shortestRow)
	content, err := s.service.File(ctx, &request)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	number := request.From
	for line := range strings.Lines(string(content.Bytes)) {
		start := 0
		if number == request.From {
			start = max(a.Column-1, 0)
		}
		row := readRow(number, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), start)
		if number > request.From && out.Len()+len(row)+lastLineRoom > budget {
			break
		}
		out.WriteString(row)
		number++
	}
	switch last := number - 1; {
	case last < request.From:
		fmt.Fprintf(&out, "[The file has %d lines.]\n", content.Lines)
	case last < min(wanted, content.Lines):
		fmt.Fprintf(&out, "[Cut to fit max_bytes at line %d of %d. Go on with from=%d.]\n", last, content.Lines, number)
	case last < content.Lines:
		fmt.Fprintf(&out, "[Lines %d-%d of %d. Go on with from=%d.]\n", request.From, last, content.Lines, number)
	}
	return out.String(), nil
}

func readRow(number int, line string, start int) string {
	start = min(start, len(line))
	rest := line[start:]
	more := ""
	if len(rest) > maxReadRow {
		end := runeStart(rest, maxReadRow)
		rest, more = rest[:end], fmt.Sprintf("…[+%d bytes: from=%d column=%d]", len(rest)-end, number, start+end+1)
	}
	return fmt.Sprintf("%d: %s%s\n", number, strings.ToValidUTF8(rest, "\uFFFD"), more)
}
