package web

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/codehost"
)

type link struct {
	Label, URL string
	Current    bool
}

// urlWith returns a URL with params, overridden by pairs of name and value.
// An empty value removes its parameter.
func urlWith(path string, params url.Values, pairs ...string) string {
	values := url.Values{}
	maps.Copy(values, params)
	for i := 0; i < len(pairs); i += 2 {
		values.Del(pairs[i])
		if pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	if len(values) == 0 {
		return path
	}
	// Slashes and colons are legal in a query string, and easier to read unescaped.
	return path + "?" + unescapeSeparators.Replace(values.Encode())
}

var unescapeSeparators = strings.NewReplacer("%2F", "/", "%3A", ":")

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

// lineURL names the line twice: the parameter picks the window of a long file, and the fragment scrolls to it.
// The line and the column may be zero.
func lineURL(repo, path string, line, column int) string {
	if line == 0 {
		return fileURL(repo, path)
	}
	return fileURL(repo, path) + lineSuffix(line, column)
}

func lineSuffix(line, column int) string {
	return "?line=" + lineAndColumn(line, column) + "#L" + strconv.Itoa(line)
}

// numberParam formats a number as a parameter. Zero gives "", which leaves the parameter out.
func numberParam(n int) string {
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

// symbolURL returns the page of the symbol at a location.
func symbolURL(repo, path string, line, column int) string {
	return urlWith("/symbol", nil, "repo", repo, "path", path, "at", lineAndColumn(line, column))
}

// hostLinks returns the links of one of the repos to its code host.
func hostLinks(repos []api.Repo, name string) codehost.Links {
	if at := slices.IndexFunc(repos, func(repo api.Repo) bool { return repo.Name == name }); at >= 0 {
		return codehost.LinksOf(repos[at])
	}
	return codehost.Links{}
}

// breadcrumbs links to a repo's root and to each directory of a path.
func breadcrumbs(repo, path string) []link {
	// Each link repeats the path, so a deep one keeps only its last few.
	const maxCrumbs, lastCrumbs = 16, 3
	links := []link{{Label: repo, URL: treeURL(repo, "")}}
	names := strings.Split(path, "/")
	end := 0
	if len(names) > maxCrumbs {
		above := strings.Join(names[:len(names)-lastCrumbs], "/")
		links = append(links, link{Label: "…", URL: treeURL(repo, above)})
		names = names[len(names)-lastCrumbs:]
		end = len(above) + 1
	}
	for _, name := range names {
		end += len(name) + 1
		if name != "" {
			links = append(links, link{Label: displayPath(name), URL: treeURL(repo, path[:end-1])})
		}
	}
	links[len(links)-1].Current = true
	return links
}

func displayPath(raw string) string { return api.NewFilePath(raw).Path }

// A pathLabel is a path split into its directory and its name, which are styled differently.
type pathLabel struct{ Directory, Name string }

func labelOf(path string) pathLabel {
	path = displayPath(path)
	cut := strings.LastIndexByte(path, '/') + 1
	return pathLabel{path[:cut], path[cut:]}
}
