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
	defaultReadLines = 200
	// maxReadRowBytes is larger than maxRowBytes, since here the caller asked for the line itself.
	maxReadRowBytes = 1000
	// minRowBytes bounds how many lines can fit a budget, so that no more than that are fetched.
	minRowBytes = len("1: \n")
)

type readArguments struct {
	api.FileRequest
	budgetArgument
	Column int `query:"column" json:"column,omitempty" doc:"Start at this byte of the first line, from 1. Use it to continue a very long line."`
}

func (s *server) readFile(ctx context.Context, args *readArguments) (string, error) {
	budget, err := budgetOf(args.MaxBytes)
	if err != nil {
		return "", err
	}
	request := args.FileRequest
	request.From = min(max(args.From, 1), math.MaxInt32)
	wanted := cmp.Or(args.To, request.From+defaultReadLines-1)
	request.To = min(wanted, request.From+budget/minRowBytes)
	request.Clip = &api.Clip{Bytes: 4 * maxReadRowBytes, Line: request.From, Byte: args.Column - 1}
	content, err := s.service.File(ctx, &request)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	number := request.From
	for line := range strings.Lines(string(content.Bytes)) {
		start := 0
		if number == request.From {
			start = max(args.Column-1, 0)
		}
		row := readRow(number, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), start, content.Clipped[number])
		if number > request.From && out.Len()+len(row)+footerBytes > budget {
			break
		}
		out.WriteString(row)
		number++
	}
	switch last := number - 1; {
	case last < request.From:
		fmt.Fprintf(&out, "[The file has %d lines.]\n", content.Lines)
	case last < min(wanted, content.Lines):
		fmt.Fprintf(&out, "[Cut to fit max_bytes at line %d of %d. Go on with from=%d.]\n",
			last, content.Lines, number)
	case last < content.Lines:
		fmt.Fprintf(&out, "[Lines %d-%d of %d. Go on with from=%d.]\n", request.From, last, content.Lines, number)
	}
	return out.String(), nil
}

func readRow(number int, line string, start int, clipped api.Clipped) string {
	start = min(max(start-clipped.Before, 0), len(line))
	rest := line[start:]
	more := ""
	if len(rest) > maxReadRowBytes {
		end := runeStart(rest, maxReadRowBytes)
		more = fmt.Sprintf("…[+%d bytes: from=%d column=%d]",
			len(rest)-end+clipped.After, number, clipped.Before+start+end+1)
		rest = rest[:end]
	}
	return fmt.Sprintf("%d: %s%s\n", number, strings.ToValidUTF8(rest, "\uFFFD"), more)
}
