package query

import (
	"cmp"
	"regexp"
	"strings"
)

// dropped stands for the operators of other tools that mean nothing here.
const dropped = "-"

// foreignOperators has the keys of Zoekt, GitHub, Sourcegraph and OpenGrok, each with the nearest of ours.
var foreignOperators = map[string]string{
	"f": "path", "filename": "path", "filepath": "path", "files": "path", "dir": "path", "folder": "path",
	"directory": "path", "ext": "ext", "extension": "ext",
	"l": "lang", "language": "lang",
	"r": "repo", "repository": "repo", "project": "repo", "b": "repo", "branch": "repo", "rev": "repo",
	"symbol": "def", "defs": "def", "definition": "def", "class": "def", "func": "def", "function": "def",
	"refs": "ref", "reference": "ref", "references": "ref", "usage": "ref",
	"c": "content", "content": "content", "text": "content", "full": "content", "regex": "regex", "regexp": "regex",
	"archived": dropped, "context": dropped, "count": dropped, "fork": dropped, "org": dropped, "patterntype": dropped,
	"public": dropped, "select": dropped, "t": dropped, "timeout": dropped, "type": dropped, "user": dropped,
	"visibility": dropped,
}

// operatorFor returns what a key stands for, in any case, or nothing.
func operatorFor(key string) string {
	key = strings.ToLower(key)
	if _, isOurs := lookupOperator(key); isOurs {
		return key
	}
	return foreignOperators[key]
}

var switchValues = map[string]string{
	"true": "yes", "on": "yes", "y": "yes", "1": "yes", "sensitive": "yes",
	"false": "no", "off": "no", "n": "no", "0": "no", "insensitive": "no", "ignore": "no", "smart": "auto",
}

// fixOperator turns another tool's key:value into ours, and mends a value that is written as that tool takes it.
func fixOperator(w wordAt) string {
	rest := strings.TrimLeft(w.text, "-!")
	key, value, _ := strings.Cut(rest, ":")
	ours := operatorFor(key)
	if ours == "" || value == "" || value[0] == ':' {
		return w.text
	}
	minus := ""
	if rest != w.text {
		minus = "-"
	}
	switch ours {
	case dropped:
		return ""
	case "content":
		return negated(minus, value)
	case "regex":
		_, expression := undelimit(value)
		return negated(minus, slashes(expression))
	case "def", "sym", "ref":
		return negated(minus, ours+":"+strings.Trim(strings.TrimSuffix(value, "()"), "^$"))
	case "case", "word":
		return minus + ours + ":" + cmp.Or(switchValues[strings.ToLower(value)], value)
	case "in", "is":
		return fixKind(minus+ours+":", value)
	case "ext":
		return anyOf(minus+"path:*.", strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("*.,|", r) }))
	case "lang":
		return anyOf(minus+"lang:", strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == '|' }))
	}
	return fixPattern(minus+ours+":", value)
}

func negated(minus, term string) string {
	if minus != "" {
		return "NOT " + term
	}
	return term
}

func fixKind(key, value string) string {
	switch value {
	case "comments", "strings", "tests":
		return key + strings.TrimSuffix(value, "s")
	case "file", "archived", "fork":
		return ""
	}
	return key + value
}

// anyOf writes a filter for each value. It selects what any of them does or, if they are negated, what none does.
func anyOf(key string, values []string) string {
	separator := " OR "
	if key[0] == '-' {
		separator = " "
	}
	filters := key + strings.Join(values, separator+key)
	if len(values) > 1 && key[0] != '-' {
		return "(" + filters + ")"
	}
	return filters
}

var (
	// choice matches a glob's {a,b} or [ab].
	choice         = regexp.MustCompile(`\{([^{}]*,[^{}]*)\}|\[(\w+)\]`)
	pathExpression = regexp.MustCompile(`^\^|\$$|\\[./+]|\\[dwb](?:\W|$)|\.[*+].|[^*]\.\*$|\||\(\?|\[.+-.+\]|\]\+`)
)

// maxChoices bounds the filters that one glob becomes.
const maxChoices = 16

// fixPattern mends the value of path:, repo: or notin:.
func fixPattern(key, value string) string {
	kind, body := undelimit(value)
	switch {
	case kind == slashed || !hasMarks(body):
		return key + value
	case pathExpression.MatchString(body):
		return key + slashes(body)
	}
	values := []string{strings.ReplaceAll(body, `\`, "/")}
	if !choice.MatchString(body) {
		values = strings.Split(values[0], ",")
	}
	for i := 0; i < len(values) && len(values) <= maxChoices; {
		if expanded := expandChoice(values[i]); expanded != nil {
			values = append(append(values[:i:i], expanded...), values[i+1:]...)
		} else {
			i++
		}
	}
	if values[0] == body || len(values) > maxChoices {
		return key + value
	}
	for i := range values {
		if strings.ContainsFunc(values[i], isSpace) {
			values[i] = Quote(values[i])
		}
	}
	return anyOf(key, values)
}

// expandChoice returns a glob for each alternative of its first choice, or nil if it has none.
func expandChoice(glob string) (globs []string) {
	at := choice.FindStringIndex(glob)
	if at == nil {
		return nil
	}
	separator := ","
	if glob[at[0]] == '[' {
		separator = ""
	}
	for alternative := range strings.SplitSeq(glob[at[0]+1:at[1]-1], separator) {
		globs = append(globs, glob[:at[0]]+alternative+glob[at[1]:])
	}
	return globs
}

// widenRepo takes a repo's name for a part of one, as Zoekt and Sourcegraph do.
func widenRepo(w wordAt) string {
	key, _, value := cutKey(w.text)
	if kind, _ := undelimit(value); key != "repo" || kind != bare || isGlob(value) {
		return w.text
	}
	return strings.TrimSuffix(w.text, value) + "*" + value[strings.LastIndexAny(value, "/@")+1:] + "*"
}

var (
	grepCommand = regexp.MustCompile(`^(?:\$ )?(?:git grep|[ef]?grep|rg|ag|ack) `)
	// grepSwitches has the letters of the usual switches, but not of a compiler's -c, -g, -O or -S.
	grepSwitches = regexp.MustCompile(`^-[rRnHIiwEFPle]{1,4}$`)
)

// grepOptions has what each option with a value becomes, before that value.
var grepOptions = map[string]string{
	"--include": "path:", "--glob": "path:", "-g": "path:", "--exclude": "-path:", "--exclude-dir": "-path:",
	"--type": "lang:", "-t": "lang:", "--type-not": "-lang:", "-T": "-lang:",
}

// fromGrep translates a command line of grep or ripgrep, or just its options and pattern.
func fromGrep(text string) string {
	if !strings.Contains(text, " ") {
		return text
	}
	arguments := text[len(grepCommand.FindString(text)):]
	isCommand := arguments != text
	var terms, filters []string
	for words := wordsOf(arguments); len(words) > 0; words = words[1:] {
		option, value, hasValue := strings.Cut(words[0], "=")
		key := grepOptions[option]
		switch {
		case key != "" && hasValue:
			filters = append(filters, grepFilter(key, value))
		case key != "" && isCommand && len(words) > 1:
			words = words[1:]
			filters = append(filters, grepFilter(key, words[0]))
		case grepSwitches.MatchString(option):
			filters = append(filters, grepSettings(option)...)
		case option == "--ignore-case":
			filters = append(filters, "case:no")
		case isCommand && (option == "--" || option == "." || option == "*"):
		case isCommand && len(terms) > 0:
			filters = append(filters, "path:"+words[0])
		default:
			terms = append(terms, words[0])
		}
	}
	if len(terms) == 0 || len(terms) == len(wordsOf(text)) {
		return text
	}
	return strings.Join(append(terms, filters...), " ")
}

func grepFilter(key, value string) string {
	if glob, isNegated := strings.CutPrefix(value, "!"); isNegated {
		return "-path:" + glob
	}
	return key + value
}

func grepSettings(switches string) (settings []string) {
	if strings.Contains(switches, "i") {
		settings = append(settings, "case:no")
	}
	if strings.Contains(switches, "w") {
		settings = append(settings, "word:yes")
	}
	return settings
}
