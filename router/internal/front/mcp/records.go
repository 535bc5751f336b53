package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/terminal"
)

type (
	recordArguments struct {
		api.RecordRequest
		offsetArgument
		budgetArgument
	}
	diagnosticArguments struct {
		api.DiagnosticRequest
		offsetArgument
		budgetArgument
	}
)

const (
	recordDescription = `Evaluate a TableGen record, such as an instruction, a register or an intrinsic: ` +
		`each field's value and the line that set it, and every value where repos disagree. ` +
		`A record has many fields, so name those that you need.`
	diagnosticDescription = `Find the diagnostic that printed a message of clang's, best first. ` +
		`Then references of its name finds the code that emits it.`
)

func (s *server) record(ctx context.Context, args *recordArguments) (string, error) {
	format := func(answer *api.Records) *output { return formatRecords(answer, args.Fields) }
	return callAndFormat(ctx, s.service.Record, &args.RecordRequest, format, args.Offset, args.MaxBytes)
}

func (s *server) diagnostic(ctx context.Context, args *diagnosticArguments) (string, error) {
	request := &args.DiagnosticRequest
	return callAndFormat(ctx, s.service.Diagnostic, request, formatDiagnostics, args.Offset, args.MaxBytes)
}

func formatRecords(answer *api.Records, asked []string) *output {
	out := &output{coverage: answer.Coverage}
	if len(answer.Records) > 0 && len(answer.Absent) > 0 {
		out.add("absent from %s", repoList(answer.Absent))
	}
	records, unknown := symbolview.Records(answer, asked)
	if len(unknown) > 0 {
		out.add("there is no field %s", terminal.Safe(strings.Join(unknown, ", ")))
	}
	for _, record := range records {
		repo, latest := record.Latest()
		out.startSection("%s %s at %s:%s%s",
			record.Name, repoList(record.Repos()), repo, place(latest.FilePath, latest.Line), annotation(latest.Reason))
		out.addWhole("classes: " + strings.Join(latest.Classes, " "))
		for _, field := range record.Fields {
			addField(out, &field)
		}
	}
	return out
}

func addField(out *output, field *symbolview.Field) {
	for _, value := range field.Values {
		repo, found := value.Latest()
		text := cmp.Or(found.Text(), "(not known)"+annotation(found.Reason)) + annotation(found.Hex())
		where := place(found.FilePath, found.Line)
		if !field.IsUniform() {
			where = repo + ":" + where + " " + repoList(value.Repos())
		}
		out.addWhole(terminal.Safe(fmt.Sprintf("%s %s = %s at %s", field.Type, field.Name, text, where)))
	}
	if len(field.Absent) > 0 {
		out.add("%s is absent from %s", field.Name, repoList(field.Absent))
	}
}

func formatDiagnostics(answer *api.Diagnostics) *output {
	out := &output{coverage: answer.Coverage, next: answer.Next}
	for _, diagnostic := range symbolview.Diagnostics(answer.Symbols) {
		repo, found := diagnostic.Latest()
		out.startSection("%s %s at %s:%s%s", diagnostic.Spelling, repoList(diagnostic.Repos()),
			repo, place(found.FilePath, found.Line), annotation(found.Guess()))
		out.addWhole(terminal.Safe(strings.TrimPrefix(diagnostic.Severity+": "+diagnostic.Format, ": ")))
	}
	return out
}
