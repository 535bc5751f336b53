package preprocess

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A Macro is one #define.
type Macro struct {
	// Name is the token after #define.
	Name token.Token
	// Start and End span the directive.
	Start, End int32
	// Parameters name a variadic parameter too: __VA_ARGS__, unless it has a name of its own.
	Parameters     []token.Token
	IsFunctionLike bool

	// isCut says that the body lacks what is past maxOperands.
	isCut      bool
	isVariadic bool
	body       []token.Token
	// parameterOf has the index of the parameter that each token of the body names, or -1.
	parameterOf []int32
	// hash is equal for macros that expand alike. It is never zero.
	hash uint64
}

// identity is zero for no macro.
func (m *Macro) identity() uint64 {
	if m == nil {
		return 0
	}
	return m.hash
}

func (f *File) macro(d *directive) *Macro {
	if m := d.macro.Load(); m != nil {
		return m
	}
	d.macro.CompareAndSwap(nil, newMacro(f.operands(d), d))
	return d.macro.Load()
}

func newMacro(tokens []token.Token, d *directive) *Macro {
	m := &Macro{Start: d.start, End: d.end, isCut: len(tokens) == maxOperands}
	if len(tokens) == 0 {
		return m
	}
	m.Name = tokens[0]
	m.body = tokens[1:]
	m.hash = token.Hash(token.Join(tokens)) | 1
	if len(m.body) > 0 && m.body[0].Text == "(" && m.body[0].Flags&token.Spaced == 0 {
		m.readParameters()
	}
	indexes := make(map[string]int32, len(m.Parameters))
	for i, parameter := range m.Parameters {
		indexes[parameter.Text] = int32(i + 1)
	}
	m.parameterOf = make([]int32, len(m.body))
	for i, t := range m.body {
		m.parameterOf[i] = indexes[t.Text] - 1
	}
	return m
}

func (m *Macro) readParameters() {
	m.IsFunctionLike = true
	end := slices.IndexFunc(m.body, func(t token.Token) bool { return t.Text == ")" })
	for i := 1; i < end; i++ {
		t := m.body[i]
		if t.Text == "..." {
			m.isVariadic = true
			if m.body[i-1].Kind == token.Identifier {
				continue
			}
			t.Text = "__VA_ARGS__"
		}
		if t.Text != "," {
			m.Parameters = append(m.Parameters, t)
		}
	}
	m.body = m.body[end+1:]
}

// macroTable is the history of every macro of a translation unit, by the hash of its name.
type macroTable struct {
	// latest is a hash table, with linear probing, of each name's last event. It is at most half full.
	latest []int32
	events []macroEvent
	// filter has a bit for each name in latest. Most identifiers are no macro, and it answers for them.
	filter [filterBits / 64]uint64
}

const filterBits = 1 << 16

// A macroEvent is a #define or an #undef.
type macroEvent struct {
	name      uint64
	inclusion *Inclusion
	directive *directive
	isDefine  bool
	time      int32
	// previous is the index of the event before it for the same name. Event 0 is none.
	previous int32
	// jump is an earlier one still, and count is how many there are. They make a skew-binary list, which is searched in
	// logarithmic time.
	jump, count int32
}

func newMacroTable() macroTable {
	const typicalEvents = 2048
	return macroTable{latest: make([]int32, 2*typicalEvents), events: make([]macroEvent, 1, typicalEvents)}
}

func (t *macroTable) reset() {
	clear(t.latest)
	clear(t.events)
	clear(t.filter[:])
	t.events = t.events[:1]
}

// slot returns the entry of latest that has a name, or else the empty one where it belongs.
func (t *macroTable) slot(name uint64) *int32 {
	for i := name / filterBits; ; i++ {
		slot := &t.latest[i&uint64(len(t.latest)-1)]
		if *slot == 0 || t.events[*slot].name == name {
			return slot
		}
	}
}

func (t *macroTable) grow() {
	old := t.latest
	t.latest = make([]int32, 2*len(old))
	for _, index := range old {
		if index != 0 {
			*t.slot(t.events[index].name) = index
		}
	}
}

// mayHave is false for most names that have no event.
func (t *macroTable) mayHave(name uint64) bool {
	return t.filter[name%filterBits/64]&(1<<(name%64)) != 0
}

func (t *macroTable) add(inclusion *Inclusion, d *directive, time int32) {
	if 2*len(t.events) > len(t.latest) {
		t.grow()
	}
	latest := t.slot(d.nameHash)
	event := macroEvent{
		name: d.nameHash, isDefine: d.kind == defineDirective, inclusion: inclusion, directive: d, time: time,
		previous: *latest,
	}
	previous := &t.events[event.previous]
	event.count = previous.count + 1
	event.jump = event.previous
	if far := &t.events[previous.jump]; previous.count-far.count == far.count-t.events[far.jump].count {
		event.jump = far.jump
	}
	t.events = append(t.events, event)
	*latest = int32(len(t.events) - 1)
	t.filter[d.nameHash%filterBits/64] |= 1 << (d.nameHash % 64)
}

// event returns the last #define or #undef of a name up to a time, or nil.
func (t *macroTable) event(name uint64, time int32) *macroEvent {
	if !t.mayHave(name) {
		return nil
	}
	for i := *t.slot(name); i != 0; {
		switch event := &t.events[i]; {
		case event.time <= time:
			return event
		case t.events[event.jump].time > time:
			i = event.jump
		default:
			i = event.previous
		}
	}
	return nil
}

func (t *macroTable) isDefined(name uint64, time int32) bool {
	event := t.event(name, time)
	return event != nil && event.isDefine
}

func (t *macroTable) find(name uint64, time int32) *Macro {
	event := t.event(name, time)
	if event == nil || !event.isDefine {
		return nil
	}
	return event.inclusion.File.macro(event.directive)
}
