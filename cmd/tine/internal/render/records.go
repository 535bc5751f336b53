package render

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// Records prints the fields of records, or only those that differ between repos. Asked are the fields that were named.
func (p *Printer) Records(answer *api.Records, asked []string, onlyDiffering bool) {
	records, unknown := symbolview.Records(answer, asked)
	isWhole := len(asked) == 0 && !onlyDiffering
	for i, record := range records {
		fields := record.Fields
		if onlyDiffering {
			fields = slices.DeleteFunc(slices.Clone(fields), func(field symbolview.Field) bool { return !field.Differs })
		}
		if p.style.Pretty {
			if i > 0 {
				p.printf("\n")
			}
			p.record(&record, fields, isWhole)
		} else {
			p.pipeRecord(&record, fields, isWhole)
		}
		if _, latest := record.Latest(); latest.Reason != "" {
			p.Note("Fields of %s may be missing: %s", record.Name, latest.Reason)
		}
		if onlyDiffering && len(fields) == 0 {
			p.Note("No field of %s differs.", record.Name)
		}
	}
	if p.style.Pretty && len(records) > 0 && len(answer.Absent) > 0 {
		p.printf("\n%s %s\n", p.colorize(yellow, "absent from"), p.repos(answer.Absent))
	}
	if len(unknown) > 0 {
		p.Note("%s has no field %s.", records[0].Name, strings.Join(unknown, ", "))
	}
}

func (p *Printer) record(record *symbolview.Record, fields []symbolview.Field, withClasses bool) {
	repo, latest := record.Latest()
	p.printf("%s %s\n", p.colorize(bold, record.Name), p.repos(record.Repos()))
	p.printf("%s\n", p.place(repo, latest.FilePath, latest.Line))
	if withClasses && len(latest.Classes) > 0 {
		p.printf("%s\n", p.colorize(dim, "classes: "+strings.Join(latest.Classes, " ")))
	}
	for _, field := range fields {
		name := p.colorize(dim, field.Type) + " " + p.colorize(bold, field.Name)
		if field.IsUniform() {
			p.printf("  %s %s\n", name, p.fieldValue(field.Values[0], repo))
			continue
		}
		p.printf("  %s\n", name)
		for _, value := range field.Values {
			p.printf("    %s %s\n", p.fieldValue(value, repo), p.repos(value.Repos()))
		}
		if len(field.Absent) > 0 {
			p.printf("    %s %s\n", p.colorize(dim, "absent from"), p.repos(field.Absent))
		}
	}
}

// fieldValue returns a value and its place, which names its repo unless that is the record's.
func (p *Printer) fieldValue(value symbolview.Value, recordRepo string) string {
	repo, field := value.Latest()
	if repo == recordRepo {
		repo = ""
	}
	text := p.colorize(plain, assignment(field)) + p.annotation(field.Hex())
	return text + "  " + p.place(repo, field.FilePath, field.Line)
}

// place returns a location as the commands take it. The repo may be empty, and the line zero.
func (p *Printer) place(repo string, path api.FilePath, line int) string {
	place := p.colorize(magenta, path.Raw())
	if line > 0 {
		place = p.location(path.Raw(), line)
	}
	if repo == "" {
		return place
	}
	return p.colorize(cyan, repo) + ":" + place
}

func assignment(field *api.Field) string {
	switch {
	case field.Text() != "":
		return "= " + field.Text()
	case field.Reason != "":
		return "is not known: " + field.Reason
	}
	return "is not known"
}

func (p *Printer) pipeRecord(record *symbolview.Record, fields []symbolview.Field, isWhole bool) {
	for _, repo := range record.Repos() {
		if version := record.Versions[repo]; isWhole && len(version.Fields) == 0 {
			p.printf("%s:%s:%d:%s\n", repo, pipePath(version.FilePath), version.Line, p.colorize(plain, record.Name))
		}
		for _, field := range fields {
			for _, value := range field.Values {
				if found := value[repo]; found != nil {
					row := p.colorize(plain, record.Name+"::"+field.Name+" "+assignment(found))
					p.printf("%s:%s:%d:%s\n", repo, pipePath(found.FilePath), found.Line, row)
				}
			}
		}
	}
}

// Diagnostics prints each diagnostic with its format.
func (p *Printer) Diagnostics(answer *api.Diagnostics) {
	if answer.More {
		defer p.Note("More diagnostics fit: raise --limit.")
	}
	if !p.style.Pretty {
		for i := range answer.Symbols {
			found := &answer.Symbols[i]
			p.pipeSymbol(&found.Symbol, p.colorize(plain, found.Name+" "+found.Format)+p.annotation(found.Guess()))
		}
		return
	}
	diagnostics := symbolview.Diagnostics(answer.Symbols)
	for i, diagnostic := range diagnostics {
		if i > 0 {
			p.printf("\n")
		}
		repo, found := diagnostic.Latest()
		p.printf("%s %s%s\n", p.colorize(bold, found.Name), p.repos(diagnostic.Repos()), p.annotation(found.Guess()))
		p.printf("%s\n", p.place(repo, found.FilePath, found.Line))
		p.printf("  %s\n", p.colorize(plain, strings.TrimPrefix(diagnostic.Severity+": "+diagnostic.Format, ": ")))
	}
	if len(diagnostics) > 0 {
		p.Note("For the code that emits it: tine refs %s", diagnostics[0].Spelling)
	}
}
