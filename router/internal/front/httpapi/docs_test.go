package httpapi

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func TestDocsPageIsSelfContained(t *testing.T) {
	w := newFixture(t, "ci").do("GET /docs")
	page := w.Body.String()
	isComplete := strings.Contains(page, "GET /api/v1/hierarchy") && strings.Contains(page, "generation-gone")
	if w.Code != http.StatusOK || !isComplete {
		t.Fatalf("got %d %.300s", w.Code, page)
	}
	if outside := regexp.MustCompile(`https?:|"//|<script|<link|<img`).FindString(page); outside != "" {
		t.Errorf("the page has %s", outside)
	}
	for _, link := range regexp.MustCompile(`href="#([^"]+)"`).FindAllStringSubmatch(page, -1) {
		if !strings.Contains(page, `id="`+link[1]+`"`) {
			t.Errorf("nothing has the id %s", link[1])
		}
	}
}
