package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
)

const (
	// cachedGuides bounds the sets of repos, one for each kind of token, whose guide is kept.
	cachedGuides = 64
	// sampledFiles is how many files are looked at for a function.
	sampledFiles = 20
	// maxSamplePatch bounds the patch that the home page carries.
	maxSamplePatch = 8 << 10
	ownCode        = "-is:test -is:generated -is:vendored"
)

// A sample is what the home page's examples are about. Any field is empty if the store has no such thing.
type sample struct {
	// base is the repo that is nearest to fork, and onto the release after that.
	fork, base, onto string
	// path is a file of fork. If isChanged is set, fork changes it.
	path             string
	isChanged, isCxx bool
	patch            string
	// symbol is defined in that file. Without one, word is in it.
	symbol api.Symbol
	word   string
	// withHistory is a repo whose commits can be read.
	withHistory     string
	record, message string
}

// guideTo returns the guide to the repos that the visitor may see. It depends on nothing else, so they are its key.
func (s *server) guideTo(r *pageRequest, repos []api.Repo) (*guide, error) {
	hash := sha256.New()
	for i := range repos {
		_, _ = fmt.Fprintf(hash, "%q %d\n", repos[i].Name, repos[i].IndexedAt.UnixNano()) // A hash cannot fail.
	}
	key := string(hash.Sum(nil))
	if drawn, isKnown := s.guides.Get(key); isKnown {
		return drawn, nil
	}
	d := &sampler{service: s.service}
	err := d.draw(r.Context(), r.forks, gitRepos(repos))
	var examples []example
	if err == nil {
		examples, err = d.examples(r.Context())
	}
	if err != nil && r.Context().Err() != nil {
		return nil, err
	}
	// After a failure, such as a missing slice, the guide has what was found, and the next request tries again.
	drawn := &guide{Tasks: d.tasks(), Examples: examples}
	if err == nil {
		s.guides.Add(key, drawn, 1)
	}
	return drawn, nil
}

// A sampler fills a sample in, as the visitor.
type sampler struct {
	sample
	service api.Service
}

func (d *sampler) draw(ctx context.Context, forks, inGit []string) error {
	if len(forks) == 0 {
		return nil
	}
	if err := d.pickForks(ctx, forks); err != nil {
		return err
	}
	for _, pick := range []func(context.Context) error{d.pickChange, d.pickFile, d.pickRecord, d.pickMessage} {
		if err := pick(ctx); err != nil {
			return err
		}
	}
	if len(inGit) == 0 {
		return nil
	}
	repo := symbolview.Latest(inGit)
	_, err := d.service.Log(ctx, &api.LogRequest{Repo: repo, Limit: 1})
	if err == nil {
		d.withHistory = repo
	}
	return ignoreNotFound(err)
}

// pickForks takes the first repo, which is the likeliest to have a later release to move to.
func (d *sampler) pickForks(ctx context.Context, forks []string) error {
	d.fork = forks[0]
	if len(forks) == 1 {
		return nil
	}
	bases, err := d.service.Base(ctx, &api.BaseRequest{Repo: d.fork})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(bases.Repos, func(other api.RepoDistance) bool {
		return other.Distance() > 0 && other.SameFiles+other.ChangedFiles > 0
	})
	if at < 0 {
		return nil
	}
	d.base = bases.Repos[at].Repo
	if d.onto = nextRelease(forks, d.base, d.fork); d.onto == "" {
		d.fork, d.base = d.base, d.fork
		d.onto = nextRelease(forks, d.base, d.fork)
	}
	return nil
}

// pickChange looks for a file that the fork modifies, if possible in a function.
func (d *sampler) pickChange(ctx context.Context) error {
	if d.base == "" {
		return nil
	}
	for _, filter := range []string{"lang:c++ lang:c " + ownCode, ownCode} {
		diff, err := d.service.Diff(ctx, &api.DiffRequest{
			Repo: d.fork, Base: d.base, Filter: filter, View: api.ViewSymbols, Paging: api.Paging{Limit: sampledFiles},
		})
		if err != nil {
			return err
		}
		modified, _ := partition(diff.Files, func(f api.FileDiff) bool { return f.Status == api.Modified && f.Skipped == "" })
		// A method's name says more than that of a free function, which may be main.
		for _, kind := range []symbol.Kind{symbol.Method, symbol.Function} {
			isWanted := func(c api.SymbolChange) bool {
				return c.Change == api.Modified && c.Kind == kind.String() && isPlainFunction(c.Name, c.Kind)
			}
			for _, file := range modified {
				if at := slices.IndexFunc(file.Symbols, isWanted); at >= 0 {
					return d.takeChange(ctx, file.Raw(), file.Symbols[at].Line)
				}
			}
		}
		if len(modified) > 0 {
			return d.takeChange(ctx, modified[0].Raw(), 0)
		}
	}
	return nil
}

// takeChange takes a changed file, and the definition on a line of it unless that is zero.
func (d *sampler) takeChange(ctx context.Context, file string, line int) error {
	d.path = file
	d.isChanged = true
	d.isCxx = detect.SyntaxOf(detect.Detect(file, nil).Language) == symbol.CFamily
	diff, err := d.service.Diff(ctx, &api.DiffRequest{Repo: d.fork, Base: d.base, Filter: query.ExactPath(file)})
	if err != nil {
		return err
	}
	// A form would change other line ends and encodings.
	if len(diff.Files) == 1 {
		text := diff.Files[0].Diff
		if len(text) <= maxSamplePatch && utf8.ValidString(text) && !strings.Contains(text, "\r") {
			d.patch = text
		}
	}
	d.symbol, err = d.definitionIn(ctx, file, line, isPlainFunction)
	return err
}

var (
	plainName = regexp.MustCompile(`^(?:[A-Za-z_]\w*::)*[A-Za-z_]\w{2,}$`)
	plainWord = regexp.MustCompile(`\pL{4,}`)
)

func isPlainFunction(name, kind string) bool {
	scope, bare := symbol.Split(name)
	isFunction := kind == symbol.Function.String() || kind == symbol.Method.String()
	return isFunction && plainName.MatchString(name) && bare != bareName(scope)
}

// definitionIn returns a file's first definition of some sort, on a line unless that is zero. It may find none.
func (d *sampler) definitionIn(
	ctx context.Context, file string, line int, isWanted func(name, kind string) bool,
) (api.Symbol, error) {
	const maxSymbols = 200
	outline, err := d.service.Outline(ctx, &api.OutlineRequest{
		Repo: d.fork, Path: file, From: line, To: line, ListPaging: api.ListPaging{Limit: maxSymbols},
	})
	if err != nil {
		return api.Symbol{}, ignoreNotFound(err)
	}
	for _, found := range outline.Symbols {
		if isDefinition(found) && isWanted(found.Name, found.Kind) {
			return found, nil
		}
	}
	return api.Symbol{}, nil
}

// find returns the first files of the fork that match a query.
func (d *sampler) find(ctx context.Context, text string, limit int) ([]api.File, error) {
	page, err := d.service.Search(ctx, &api.SearchRequest{
		Query: text, Filter: query.ExactRepo(d.fork), Paging: api.Paging{Limit: limit, Lines: 1}, NoSuggestion: true,
	})
	if err != nil {
		return nil, err
	}
	return page.Files, nil
}

// pickFile finds a function, or else a word, if no change has given one.
func (d *sampler) pickFile(ctx context.Context) error {
	for _, filter := range []string{"lang:c++ lang:c " + ownCode, ownCode, ""} {
		if d.symbol.Name != "" {
			return nil
		}
		files, err := d.find(ctx, "/"+plainWord.String()+"/ "+filter, sampledFiles)
		if err != nil {
			return err
		}
		for _, file := range files {
			d.word = cmp.Or(d.word, plainWord.FindString(file.Lines[0].Text))
			if d.symbol, err = d.definitionIn(ctx, file.Raw(), 0, isPlainFunction); err != nil || d.symbol.Name != "" {
				return err
			}
		}
	}
	return nil
}

// pickRecord prefers a record that derives from a class with arguments, as an instruction or an option does.
func (d *sampler) pickRecord(ctx context.Context) error {
	definition := regexp.MustCompile(`^def (\w+) *:`)
	for _, text := range []string{`/^def [A-Z]{3}\w* *: *\w+</ path:/InstrInfo\.td$/`, `/^def \w+ *:/`} {
		files, err := d.find(ctx, text+" case:yes lang:tablegen -is:test", 1)
		if err != nil {
			return err
		}
		if len(files) == 0 {
			continue
		}
		if match := definition.FindStringSubmatch(files[0].Lines[0].Text); match != nil {
			d.record = match[1]
			return nil
		}
	}
	return nil
}

// pickMessage finds an error of clang's that is written on one line and has no arguments.
func (d *sampler) pickMessage(ctx context.Context) error {
	format := regexp.MustCompile(`^def \w+ *: *Error<"([a-z]+(?: [a-z]+){2,8})">`)
	files, err := d.find(ctx, "/"+format.String()+"/ path:Diagnostic*Kinds.td -is:test", 1)
	if len(files) > 0 {
		if match := format.FindStringSubmatch(files[0].Lines[0].Text); match != nil {
			d.message = "error: " + match[1]
		}
	}
	return err
}

// shortName is the symbol's name with its class or innermost namespace.
func (s *sample) shortName() string { return hitLine{In: s.symbol.Name}.Enclosing() }

// examples returns the queries that have a hit, and a place.
func (d *sampler) examples(ctx context.Context) (found []example, _ error) {
	name := cmp.Or(bareName(d.symbol.Name), d.word)
	var candidates []example
	if name != "" {
		candidates = append(candidates, example{name, "Text, exactly as typed"})
	}
	if d.symbol.Name != "" {
		expression := `/\b` + name[:min(len(name)-1, 6)] + `\w+/`
		if directory := path.Dir(d.symbol.Path); directory != "." {
			expression += " path:" + query.Quote(directory)
		}
		candidates = append(candidates,
			example{"def:" + d.shortName(), "Where a symbol is defined"}, example{expression, "A regular expression"})
	}
	if d.record != "" {
		candidates = append(candidates, example{d.record + " lang:tablegen", "In one language"})
	}
	candidates = append(candidates, example{"FIXME in:comment -is:test", "In comments, outside tests"})
	if d.isChanged {
		added := query.ExactRepo(d.fork) + " notin:" + query.Quote(d.base) + " path:" + query.Quote(path.Base(d.path))
		candidates = append(candidates, example{added, "The lines that a fork adds"})
	}
	for _, candidate := range candidates {
		files, err := d.find(ctx, candidate.Query, 1)
		if err != nil && !isProblem(err, api.BadQuery) {
			return found, err
		}
		if len(files) > 0 {
			found = append(found, candidate)
		}
	}
	if d.symbol.Name != "" && d.symbol.PathBase64 == nil {
		place := d.fork + ":" + d.symbol.Path + ":" + lineAndColumn(d.symbol.Line, d.symbol.Column)
		found = append(found, example{place, "A place. You can also paste an error, an assertion or a stack trace."})
	}
	// A spelling is not in the source as it is typed, so its record shows that it will be found.
	files, err := d.find(ctx, "def:int_memcpy lang:tablegen", 1)
	if len(files) > 0 {
		found = append(found, example{"llvm.memcpy", "An intrinsic, an MLIR operation, an option or a mangled name"})
	}
	return found, err
}
