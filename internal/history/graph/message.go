package graph

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// links are the commits that a message names.
type links struct {
	picks, reverts []name
	// relands are the commits that it lands again. Having it counts as having them, but not the reverse, since it
	// usually has a fix.
	relands []name
}

const (
	// tags are the components that LLVM's subjects start with, as in "[Sema]" or "cmake:".
	tags = `^(?:\[[^\]]*\] *|[\w/.-]+: +)*`
	// commitName is a hash, or a revision of Subversion.
	commitName = `(?:r[CL]?\d{4,7}|rG[0-9a-f]{7,40}|[0-9a-f]{7,64}|\d{5,6})\b`
	nameList   = commitName + `(?:(?:[\s,&/+]|and\b|commits?\b)+` + commitName + `)*`
	fillers    = `(?:[\s:]|(?:commits?|revisions?|svn|of|my|out|changes?|patch|in|from)\b)+`
)

var (
	pickTrailer = regexp.MustCompile(`(?i)cherry[- ]picked\s+from\s+(?:commit\s+)?([0-9a-f]{7,64}|r\d{4,7})\b`)
	revertLine  = regexp.MustCompile(`(?im)(?:^|\.\s+)\s{0,2}This\s+(?:commit\s+|patch\s+)?reverts` + fillers +
		`(` + nameList + `)`)
	revertSubject = regexp.MustCompile(`(?i)` + tags + `(?:(?:temporarily|speculatively)\s+)?` +
		`(?:revert(?:s|ed|ing)?|back(?:ing)?\s+out|roll(?:ing)?\s*back)\b`)
	// LLVM's release branches said "Merging r123456:" for a pick.
	pickSubject   = regexp.MustCompile(`^Merg(?:e|ing) (r\d{4,7})\b`)
	relandSubject = regexp.MustCompile(`(?i)` + tags +
		`re-?(?:land|appl(?:y|ie)|commit+|submit+|instate?)(?:s|ed|d|ing)?\b`)
	leadingNames = regexp.MustCompile(`(?i)^` + fillers + `\(?(` + nameList + `)`)
	quoted       = regexp.MustCompile(`^:?\s*"(.+)"`)
	oneName      = regexp.MustCompile(`\b` + commitName)
	svnTrailer   = regexp.MustCompile(`^(?:git-svn-id: \S+@|llvm-svn: )(\d{1,9})\b`)
	partial      = regexp.MustCompile(`(?i)^[^"]*\b(?:part|parts|partial|partially)\s+(?:of|revert)`)
	// pullRequest is what a code host appends to a subject.
	pullRequest = regexp.MustCompile(`(?: \(#\d+\))+$`)
)

// subjectHash is zero for an empty subject.
func subjectHash(subject string) uint64 {
	if strings.HasSuffix(subject, ")") {
		subject = pullRequest.ReplaceAllString(subject, "")
	}
	if subject == "" {
		return 0
	}
	return xxhash.Sum64String(subject)
}

func subversionRevision(message string) uint32 {
	at := max(strings.LastIndex(message, "\ngit-svn-id: "), strings.LastIndex(message, "\nllvm-svn: "))
	if found := svnTrailer.FindStringSubmatch(message[at+1:]); found != nil {
		revision, _ := strconv.ParseUint(found[1], 10, 32)
		return uint32(revision)
	}
	return 0
}

// parseLinks returns nil if a message names no commit.
func parseLinks(c *Commit) *links {
	var l links
	// Most messages have none of the words, and looking for them is far cheaper than matching.
	lower := strings.ToLower(c.Message)
	if strings.Contains(lower, "picked") {
		for _, found := range pickTrailer.FindAllStringSubmatch(c.Message, -1) {
			l.picks = append(l.picks, parseNames(found[1])...)
		}
	}
	if found := pickSubject.FindStringSubmatch(c.Subject); found != nil {
		l.picks = append(l.picks, parseNames(found[1])...)
	}
	if verb := relandSubject.FindString(c.Subject); verb != "" {
		l.relands = namesAfterVerb(c.Subject[len(verb):])
	}
	if strings.Contains(lower, "revert") || strings.Contains(lower, "back") {
		l.reverts = parseReverts(c)
	}
	if len(l.picks)+len(l.relands)+len(l.reverts) == 0 {
		return nil
	}
	return &l
}

func parseReverts(c *Commit) (names []name) {
	if partial.MatchString(c.Subject) {
		return nil
	}
	for _, found := range revertLine.FindAllStringSubmatch(c.Message, -1) {
		names = append(names, parseNames(found[1])...)
	}
	if verb := revertSubject.FindString(c.Subject); verb != "" {
		// The subject is the only lead if the hash is from someone's private clone, or from before a rebase.
		names = append(names, namesAfterVerb(c.Subject[len(verb):])...)
	}
	return names
}

// namesAfterVerb reads what a subject reverts or lands again: a list of commits, or a subject in quotes.
func namesAfterVerb(rest string) []name {
	if found := leadingNames.FindStringSubmatch(rest); found != nil {
		return parseNames(found[1])
	}
	if found := quoted.FindStringSubmatch(rest); found != nil {
		return []name{{subject: subjectHash(found[1])}}
	}
	return nil
}

func parseNames(list string) (names []name) {
	for _, word := range oneName.FindAllString(list, -1) {
		if hash := strings.TrimPrefix(word, "rG"); IsPrefix(hash) {
			// A substring would keep the whole message in memory.
			names = append(names, name{hash: strings.Clone(hash)})
		} else if revision, err := strconv.ParseUint(strings.TrimLeft(word, "rCL"), 10, 32); err == nil && revision > 0 {
			names = append(names, name{revision: uint32(revision)})
		}
	}
	return names
}
