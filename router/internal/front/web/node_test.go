package web_test

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A node is an element of a page.
type node struct{ *html.Node }

func (n node) attribute(name string) string {
	for _, attribute := range n.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

func (n node) text() string {
	var text strings.Builder
	for part := range n.Descendants() {
		if part.Type == html.TextNode {
			text.WriteString(part.Data)
		}
	}
	return strings.TrimSpace(text.String())
}

// all takes descendants by words such as "a", ".class", "a.class", "#id" and "*".
func (n node) all(selector string) (found []node) {
	first, rest, _ := strings.Cut(selector, " ")
	tag, class, _ := strings.Cut(first, ".")
	for part := range n.Descendants() {
		candidate := node{part}
		isTag := tag == "" || tag == "*" || tag == part.Data || tag == "#"+candidate.attribute("id")
		hasClass := class == "" || slices.Contains(strings.Fields(candidate.attribute("class")), class)
		if part.Type != html.ElementNode || !isTag || !hasClass {
			continue
		}
		if rest == "" {
			found = append(found, candidate)
		} else {
			found = append(found, candidate.all(rest)...)
		}
	}
	return found
}

// texts joins the texts of all that matches with bars.
func (n node) texts(selector string) string {
	var texts []string
	for _, found := range n.all(selector) {
		texts = append(texts, found.text())
	}
	return strings.Join(texts, "|")
}
