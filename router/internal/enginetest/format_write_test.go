package enginetest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/syncstatus"
)

// goldenRepos are in every golden store under testdata. Those are never written again, so this must not change.
func goldenRepos() (upstream, fork map[string]string) {
	// Its outline takes more than one page, and its common trigrams a bitmap.
	var table strings.Builder
	for i := range 600 {
		fmt.Fprintf(&table, "  Opcode%d = %d,\n", i, i)
	}
	upstream = map[string]string{
		"lib/Shape.h": "namespace geo {\nstruct Shape {\n  virtual int area() const; // area of it\n};\n}\n",
		"lib/Square.cc": "#include \"Shape.h\"\nusing namespace geo;\nstruct Square : Shape {\n" +
			"  int area() const { return 4; }\n};\n",
		"gen/Ops.inc": "enum {\n" + table.String() + "};\n",
		"Marked.td":   "\xef\xbb\xbfdef Marked;\r\n",
		"wide.txt":    littleEndian("MA\u017f\u212a été a_rather_long_Identifier"),
		"blob.bin":    "\x00area",
		"empty":       "",
	}
	fork = map[string]string{"test/new.ll": "define void @Opcode7() {\n}\n"}
	for path, text := range upstream {
		fork[path] = strings.Replace(text, "Opcode100 =", "Renamed =", 1)
	}
	return upstream, fork
}

// variedTree has each kind and flag of symbol and of row, each reason to skip, and chunks that start in open text.
func variedTree() *source.Tree {
	long := strings.Repeat("text that runs over the end of a chunk, and so leaves the lexer in a state\n", 3)
	continued := strings.ReplaceAll(long, "\n", "\\\n")
	files := map[string]string{
		"kinds.cpp": `#define TWICE(x) ((x) * 2)
namespace outer::inner {
template <class T, int N = 2> struct Box : Base<T>, Mixin {
  static int count;
  T *held;
  virtual void put(int a, int b = 0, ...) override;
  friend bool same(Box, Box) { return true; }
#include "Members.def"
};
template <> struct Box<int> {};
enum class Side { left };
typedef int Count;
using other::moved;
static int hidden;
void Box::put(int) {
  struct Guard {};
}
}
TEST(Suite, Case) {}
`,
		"List.def": "first = 1,\nsecond,\n",
		"kinds.td": "class Later;\nclass Op<int width> {\n  int Size = width;\n}\n" +
			"multiclass Pair {\n  def lo : Op<1>;\n}\n",
		"open/a.cpp": "/* " + long + "*/ auto raw = R\"mark(" + long + ")mark\";\n" +
			"// " + continued + "\n\"" + continued + "\";\n",
		"open/a.td":           "/* /* " + long + "*/ */ [{" + long + "}]\n",
		"open/a.py":           "'''" + long + "'''\n\"\"\"" + long + "\"\"\"\n",
		"open/a.cmake":        "#[==[" + long + "]==]\n",
		"open/a.sh":           "cat <<END\n" + long + "END\n",
		"open/a.ps1":          "<# " + long + "#>\n",
		"a.mlir":              "func.func @lowered() {\n}\n",
		"third_party/lib.rs":  "fn tagged() {}\n",
		"out/ToyGenInstr.inc": "int generated;\n",
	}
	// So many that the name's list is a bitmap.
	for i := range 50 {
		files[fmt.Sprintf("many/%d/Same.h", i)] = fmt.Sprintf("int shared = %d;\n", i)
	}
	reasons := map[string]source.Skip{}
	for reason := source.Binary; reason <= source.Special; reason++ {
		files["skipped/"+reason.String()] = ""
		reasons["skipped/"+reason.String()] = reason
	}
	tree := source.Memory("varied", files)
	list := tree.Files
	tree.Files = func() ([]source.File, error) {
		listed, err := list()
		for i := range listed {
			listed[i].Skip = reasons[listed[i].Path]
			if strings.HasPrefix(listed[i].Path, "kinds") {
				listed[i].ObjectID = "id of " + listed[i].Path
			}
		}
		return listed, err
	}
	return tree
}

// writeGoldenStore writes a store that uses every feature of the format.
func writeGoldenStore(t *testing.T) *rig {
	upstream, fork := goldenRepos()
	r := newRig(t, layout{slices: 2, chunkSize: 48})
	tree := source.Memory("upstream", upstream)
	tree.Revision = "a commit"
	tree.Fingerprint = "a fingerprint"
	links := map[string]string{"upstream": "https://host.invalid/{path}"}
	r.apply(ingest.Change{Put: []*source.Tree{tree}, Owners: map[string]string{tree.Name: "keeper"}, Links: links})
	status := syncstatus.Status{Failures: syncstatus.Failures{"upstream": "no answer"}}
	check(t, syncstatus.Write(t.Context(), r.store, "keeper", status))

	// Lineages, an epoch, and retired generations.
	options := maintenance.CompactOptions{Slices: 3, ChunkSize: r.chunkSize}
	_, err := maintenance.Compact(t.Context(), r.store, r.files, options)
	check(t, err)
	_, err = maintenance.GC(t.Context(), r.store, 0)
	check(t, err)

	// The fork loses its commit, so its chunks are not where their segments say.
	tree = source.Memory("fork", fork)
	list := tree.Files
	tree.Files = func() ([]source.File, error) {
		r.put(repos{"rival": {"Ops.inc": "first;\n", "new.ll": "; first\n"}})
		return list()
	}
	r.apply(ingest.Change{Put: []*source.Tree{tree}, DeferMerge: true})
	r.apply(ingest.Change{Put: []*source.Tree{variedTree()}, DeferMerge: true, Ctags: true})

	// A repo that lost files, and deltas that drop rows.
	latest, err := catalog.Latest(t.Context(), r.store)
	check(t, err)
	next := latest.Next()
	next.Slices[0].Lost = []uint32{latest.Repo("rival").ID}
	check(t, catalog.Commit(t.Context(), r.store, next))
	return r.apply(ingest.Change{Remove: []string{"rival"}})
}

// To add the golden store of a new format, run this test once
// with TINE_KEEP_FORMAT=1 and Universal Ctags, and commit what it writes.
func TestTheCurrentFormatHasAGoldenStore(t *testing.T) {
	directory := fmt.Sprintf("testdata/format-%d", catalog.Format)
	if os.Getenv("TINE_KEEP_FORMAT") != "" {
		r := writeGoldenStore(t)
		check(t, os.CopyFS(directory, os.DirFS(r.store.String())))
		check(t, os.WriteFile(directory+"/"+goldenListing, []byte(r.listStore()), 0o644))
	}
	if _, err := os.Stat(fmt.Sprintf("testdata/format-%d", catalog.Format)); err != nil {
		t.Error(err)
	}
}
