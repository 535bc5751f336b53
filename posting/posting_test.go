package posting

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/testseed"
)

// blocks is a Sink and a Source that checks nothing but bounds.
type blocks []byte

func (b *blocks) WriteBlock(payload []byte) int {
	*b = append(*b, payload...)
	return len(*b) - len(payload)
}

func (b *blocks) ReadBlock(offset, size int) ([]byte, error) {
	if offset+size > len(*b) {
		return nil, errMalformed
	}
	return (*b)[offset : offset+size], nil
}

func inOrder[K uint32 | string](lists map[K][]uint16) iter.Seq2[K, []uint16] {
	return func(yield func(K, []uint16) bool) {
		for _, key := range slices.Sorted(maps.Keys(lists)) {
			yield(key, lists[key])
		}
	}
}

func everyNth(size, start, step int) (ids []uint16) {
	for id := start; id < size; id += step {
		ids = append(ids, uint16(id))
	}
	return ids
}

// drawList gives inline lists and all three kinds of roaring container.
func drawList(t *rapid.T, size int) []uint16 {
	start := rapid.IntRange(0, size-1).Draw(t, "start")
	end := rapid.IntRange(start+1, size).Draw(t, "end")
	step := rapid.SampledFrom([]int{1, 2, 3, 50, packedSkip, 999}).Draw(t, "step")
	return everyNth(end, start, step)
}

// drawPlan returns a plan, and an independent test of which ids it admits.
func drawPlan(t *rapid.T, sets map[uint32]Set, depth int) (plan Plan, admits func(id int) bool) {
	kind := rapid.IntRange(0, 2+2*min(depth, 1)).Draw(t, "kind")
	switch kind {
	case 0, 1:
		first := rapid.Uint32Range(0, 120).Draw(t, "key")
		last := first + rapid.Uint32Range(0, 50*uint32(kind)).Draw(t, "width")
		return KeyRange(first, last), func(id int) bool { return anyHas(sets, first, last, id) }
	case 2:
		return All(), func(int) bool { return true }
	}
	subs := make([]Plan, rapid.IntRange(0, 5).Draw(t, "subs"))
	tests := make([]func(int) bool, len(subs))
	for i := range subs {
		subs[i], tests[i] = drawPlan(t, sets, depth-1)
	}
	anyGives := func(outcome bool, id int) bool {
		return slices.ContainsFunc(tests, func(test func(int) bool) bool { return test(id) == outcome })
	}
	if kind == 3 {
		return And(subs...), func(id int) bool { return !anyGives(false, id) }
	}
	return Or(subs...), func(id int) bool { return anyGives(true, id) }
}

func anyHas(sets map[uint32]Set, first, last uint32, id int) bool {
	for key := first; key <= last; key++ {
		if sets[key].Has(id) {
			return true
		}
	}
	return false
}

func openKeys(t rapid.TB, lists map[uint32][]uint16, size int, packed bool) *Keys {
	stored := new(blocks)
	write := WriteKeys
	if packed {
		write = WritePackedKeys
	}
	keys, err := OpenKeys(stored, write(stored, inOrder(lists)), size)
	if err != nil {
		t.Fatal(err)
	}
	return keys
}

func TestEvaluateNeverAdmitsTooLittle(t *testing.T) {
	testseed.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{1, 64, 700, 9000, MaxIDs}).Draw(t, "size")
		lists := make(map[uint32][]uint16)
		sets := make(map[uint32]Set)
		for _, key := range rapid.SliceOfNDistinct(rapid.Uint32Range(0, 120), 0, 100, rapid.ID).Draw(t, "keys") {
			lists[key] = drawList(t, size)
			sets[key] = NewSet(size)
			for _, id := range lists[key] {
				sets[key].Add(int(id))
			}
		}
		keys := openKeys(t, lists, size, rapid.Bool().Draw(t, "packed"))
		plan, admits := drawPlan(t, sets, 2)

		var e Evaluator
		united, all := NewSet(size), NewSet(size)
		for key, want := range sets {
			all.Unite(want)
			if err := e.Unite(united, keys, key); err != nil || !slices.Equal(united, all) {
				t.Fatalf("uniting the list of %d gave other ids (%v)", key, err)
			}
			if got, err := e.Evaluate(keys, Key(key)); err != nil || !slices.Equal(got, want) {
				t.Fatalf("the list of %d came back changed (%v)", key, err)
			}
		}
		arranged, err := e.Arrange(keys, plan)
		if err != nil {
			t.Fatal(err)
		}
		e.Wanted = rapid.IntRange(0, 3).Draw(t, "wanted")
		e.Thorough = rapid.Bool().Draw(t, "thorough")
		got, err := e.Evaluate(keys, arranged)
		if err != nil {
			t.Fatal(err)
		}
		narrowed := slices.Clone(all)
		if count, err := e.Narrow(narrowed, all.Count(), keys, arranged); err != nil || count != narrowed.Count() {
			t.Fatalf("%d of %d ids are left (%v)", count, narrowed.Count(), err)
		}
		for id := 0; id < size; id += size/200 + 1 {
			admitted := admits(id)
			if plan.Admits(func(first, last uint32) bool { return anyHas(sets, first, last, id) }) != admitted {
				t.Fatalf("%v should admit %d: %t", plan, id, admitted)
			}
			if admitted && !got.Has(id) || admitted && narrowed.Has(id) != all.Has(id) {
				t.Fatalf("%v leaves out %d", plan, id)
			}
		}
	})
}

func TestOnlyEqualRangesAreMerged(t *testing.T) {
	if parts, all := Or(Key(1), KeyRange(1, 5), Or(Key(5), Key(1))).Parts(); len(parts) != 3 || all {
		t.Errorf("got %v", parts)
	}
}

func TestIntersectionReadsOnlyListsThatPay(t *testing.T) {
	const size = 30000
	lists := map[uint32][]uint16{100: everyNth(size, 0, 30), 101: everyNth(size, 0, 7)}
	var common []Plan
	for key := range uint32(20) {
		lists[key] = everyNth(size, 0, 2)
		common = append(common, Key(key))
	}
	keys := openKeys(t, lists, size, true)
	for _, c := range []struct {
		plan             Plan
		count, listsRead int
	}{
		{And(And(common...), Key(100), Key(101)), size/210 + 1, 3},
		{And(And(common...), Key(999)), 0, 0},
	} {
		var e Evaluator
		plan, err := e.Arrange(keys, c.plan)
		if err != nil {
			t.Fatal(err)
		}
		got, err := e.Evaluate(keys, plan)
		if err != nil || got.Count() != c.count || e.ListsRead != c.listsRead {
			t.Errorf("got %d ids from %d lists (%v), want %d from %d", got.Count(), e.ListsRead, err, c.count, c.listsRead)
		}
	}
}

func TestScanVisitsThePrefixInOrder(t *testing.T) {
	type pair struct {
		term string
		id   int
	}
	testseed.Check(t, func(t *rapid.T) {
		const size = 5000
		word := rapid.StringOfN(rapid.RuneFrom([]rune("ab\x00é")), 0, 6, -1)
		lists := make(map[string][]uint16)
		for _, term := range rapid.SliceOfN(word, 0, 300).Draw(t, "terms") {
			lists[term] = everyNth(size, len(term), rapid.SampledFrom([]int{40, 4000}).Draw(t, "step"))
		}
		stored := new(blocks)
		terms, err := OpenTerms(stored, WriteTerms(stored, inOrder(lists)), size)
		if err != nil {
			t.Fatal(err)
		}
		prefix := word.Draw(t, "prefix")
		var got, want []pair
		for _, term := range slices.Sorted(maps.Keys(lists)) {
			for _, id := range lists[term] {
				if strings.HasPrefix(term, prefix) {
					want = append(want, pair{term, int(id)})
				}
			}
		}
		limit := rapid.IntRange(1, len(want)+1).Draw(t, "limit")
		err = terms.Scan(prefix, func(term []byte, id int) bool {
			got = append(got, pair{string(term), id})
			return len(got) < limit
		})
		want = want[:min(limit, len(want))]
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v (%v), want %v", got, err, want)
		}
	})
}

func TestUniteAtShifts(t *testing.T) {
	for _, offset := range []int{0, 1, 63, 64, 100} {
		small := NewSet(70)
		large := NewSet(offset + 70)
		for _, i := range []int{0, 63, 69} {
			small.Add(i)
		}
		large.UniteAt(small, offset)
		if got, want := slices.Collect(large.All()), []int{offset, offset + 63, offset + 69}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
