package web

import (
	"cmp"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

type link struct {
	Label, URL string
	Current    bool
}

// changed returns a URL whose parameters are those given, with some set from pairs of name and value.
// An empty value removes its parameter.
func changed(path string, params url.Values, pairs ...string) string {
	values := url.Values{}
	maps.Copy(values, params)
	for i := 0; i < len(pairs); i += 2 {
		if values.Del(pairs[i]); pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	if len(values) == 0 {
		return path
	}
	// A query may hold these as they are, and reads better so.
	return path + "?" + readable.Replace(values.Encode())
}

var readable = strings.NewReplacer("%2F", "/", "%3A", ":")

func escapePath(path string) string {
	return strings.ReplaceAll(url.PathEscape(path), "%2F", "/")
}

// fileURL keeps the repo in one segment, though its name may have slashes.
func fileURL(repo, path string) string {
	return "/code/" + url.PathEscape(repo) + "/" + escapePath(path)
}

func rawURL(repo, path string) string { return "/raw/" + url.PathEscape(repo) + "/" + escapePath(path) }

func treeURL(repo, directory string) string {
	if directory == "" {
		return fileURL(repo, "")
	}
	return fileURL(repo, directory+"/")
}

// placeURL names the line twice: the parameter picks the window of a long file, and the fragment scrolls to it.
// The line and the column may be zero.
func placeURL(repo, path string, line, column int) string {
	if line == 0 {
		return fileURL(repo, path)
	}
	return fileURL(repo, path) + placeInFile(line, column)
}

func placeInFile(line, column int) string {
	return "?line=" + lineAndColumn(line, column) + "#L" + strconv.Itoa(line)
}

// counted writes a number that counts from 1, and nothing for zero, which leaves its parameter out.
func counted(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func lineAndColumn(line, column int) string {
	if column == 0 {
		return strconv.Itoa(line)
	}
	return strconv.Itoa(line) + ":" + strconv.Itoa(column)
}

// symbolURL leads to the page of the symbol at a place.
func symbolURL(repo, path string, line, column int) string {
	return changed("/symbol", nil, "repo", repo, "path", path, "at", lineAndColumn(line, column))
}

// hostURL fills in a repo's template for its code host. Without a line it drops the fragment that would name one.
func hostURL(repo *api.Repo, path, line string) string {
	pattern := repo.Link
	if before, fragment, _ := strings.Cut(pattern, "#"); line == "" && strings.Contains(fragment, "{line}") {
		pattern = before
	}
	return strings.NewReplacer(
		"{path}", strings.NewReplacer("+", "%2B", "&", "%26").Replace(escapePath(path)),
		"{revision}", url.PathEscape(repo.Revision),
		"{line}", cmp.Or(line, "1"),
	).Replace(pattern)
}

// crumbs leads to a repo's root and to each directory of a path.
func crumbs(repo, path string) []link {
	links := []link{{Label: repo, URL: treeURL(repo, "")}}
	end := 0
	for name := range strings.SplitSeq(path, "/") {
		if end += len(name) + 1; name != "" {
			links = append(links, link{Label: printable(name), URL: treeURL(repo, path[:end-1])})
		}
	}
	links[len(links)-1].Current = true
	return links
}

func printable(raw string) string { return api.NewFilePath(raw).Path }

// A label is a path in the two parts that are set in different type.
type label struct{ Directory, Name string }

func labelOf(path string) label {
	path = printable(path)
	cut := strings.LastIndexByte(path, '/') + 1
	return label{path[:cut], path[cut:]}
}
