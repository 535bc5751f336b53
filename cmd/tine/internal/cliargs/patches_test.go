package cliargs

import (
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

func TestSeriesReadsAlikeHoweverItIsSaved(t *testing.T) {
	const clean = "one.diff\n# two.diff\nthree.diff -R\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	want := []api.PatchFile{{Name: "one.diff", Diff: "1"}, {Name: "three.diff", Diff: "3", Reverse: true}}
	for _, series := range []string{clean, "\ufeff" + crlf, wide, strings.ReplaceAll(clean, "\n", "\r")} {
		dir := sourcetest.Write(t, t.TempDir(), map[string]string{"series": series, "one.diff": "1", "three.diff": "3"})
		var request api.PatchRequest
		if err := Patches(&cobra.Command{}, []string{dir}, &request); err != nil || !reflect.DeepEqual(request.Series, want) {
			t.Errorf("%q: got %+v, %v", series, request.Series, err)
		}
	}
}
