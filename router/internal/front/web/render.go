package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/access"
)

//go:embed static templates
var files embed.FS

// The templates are parsed on first use, because most commands that start a router never show a page.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"asset":     func(name string) string { return "/static/" + assetVersion() + "/" + name },
		"comma":     comma,
		"size":      size,
		"age":       humanize.Time,
		"stamp":     func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"plural":    plural,
		"sentence":  sentence,
		"split":     strings.Split,
		"tree":      treeURL,
		"fork":      forkURL,
		"forkField": newForkField,
		"names":     someNames,
	}).ParseFS(files, "templates/*.html"))
})

func comma(n int) string { return humanize.Comma(int64(n)) }

func size(bytes int64) string { return humanize.Bytes(uint64(bytes)) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return comma(n) + " " + noun
}

// assetVersion is in the URL of every asset, so that browsers can cache them forever.
var assetVersion = sync.OnceValue(func() string {
	hash := sha256.New()
	names, _ := fs.Glob(files, "static/*")
	for _, name := range names {
		content, _ := files.ReadFile(name) // An embedded file cannot fail.
		hash.Write(content)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
})

func serveAsset(w http.ResponseWriter, r *http.Request) {
	// In a rolling upgrade, another router's page may ask for its own version. Serve ours, but do not let it be cached.
	if r.PathValue("version") == assetVersion() {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, "static/"+r.PathValue("name"))
}

// A layout is the data of the header that every page has.
type layout struct {
	Title string
	// Section marks a link of the header as the current one.
	Section string
	Search  searchForm
	// SignedOut hides the navigation until the visitor signs in.
	SignedOut bool
	Caller    *access.Caller
	// NoAccess says that the caller's patterns match no repo. It is known once the repos have been listed.
	NoAccess bool
	Theme    string
	// Missing are the slices that the answer lacks.
	Missing []int
}

func newLayout(r *http.Request) layout {
	f := layout{Caller: access.CallerOf(r.Context())}
	f.Search.Reading = cmp.Or(r.PathValue("repo"), r.URL.Query().Get("repo"))
	if cookie, err := r.Cookie("tine_theme"); err == nil && (cookie.Value == "light" || cookie.Value == "dark") {
		f.Theme = cookie.Value
	}
	return f
}

// addMissing adds a response's missing slices to the page's banner.
func (f *layout) addMissing(coverage api.Coverage) {
	f.Missing = slices.Compact(slices.Sorted(slices.Values(append(f.Missing, coverage.Missing...))))
}

// A page is what a template gets.
type page[Content any] struct {
	Layout  *layout
	Content Content
}

func render[Content any](r *pageRequest, name string, content Content) error {
	return renderWithStatus(r, http.StatusOK, name, content)
}

func renderWithStatus[Content any](r *pageRequest, status int, name string, content Content) error {
	var html bytes.Buffer
	if err := templates().ExecuteTemplate(&html, name, page[Content]{&r.layout, content}); err != nil {
		return fmt.Errorf("page %s: %w", name, err)
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(status)
	_, _ = r.w.Write(html.Bytes()) // The browser has disconnected.
	return nil
}

func sendJSON[Item any](r *pageRequest, items []Item) error {
	r.w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(r.w).Encode(append([]Item{}, items...)) // The browser has disconnected.
	return nil
}
