// Package tune holds the limits of each rule. The cases that gain are in gains/tune.
package tune

import (
	"bytes"
	"container/heap"
	"context"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"tune/rules"
)

type state struct {
	name  string
	items []string
}

type filler interface{ Fill(*state) }

var saved *state

func workedOn(f filler) string {
	var s state // want `s is allocated .* passed to filler.Fill; take a \*state from a sync.Pool.*once workedOn returns`
	f.Fill(&s)
	return s.name
}

// Nothing suggests that Fill is done with it.
func handedOver(f filler) { f.Fill(&state{name: "x"}) }

func returned(f filler) *state {
	s := new(state)
	f.Fill(s)
	return s
}

//go:noinline
func save(s *state) { saved = s }

//go:noinline
func saveAll(all ...*state) {
	for _, s := range all {
		saved = s
	}
}

//go:noinline
func same(s *state) *state { return s }

func keptByCallee(f filler) int {
	a, b, c := new(state), new(state), new(state)
	save(a)
	saveAll(b)
	saved = same(c)
	return len(a.name) + len(b.name) + len(c.name)
}

type holder struct{ state *state }

//go:noinline
func (h *holder) save() { saved = h.state }

func keptThroughField() string {
	s := new(state)
	h := holder{state: s}
	h.save()
	return s.name
}

func keptAsBytes(w func(*bytes.Buffer)) []byte {
	var b bytes.Buffer
	w(&b)
	return b.Bytes()
}

func keptAsElement(n int) *state { return &make([]state, n)[0] }

var failure error

func (*state) Error() string { return "" }

//go:noinline
func wrap(err error) error { return err }

func keptAsError() { failure = wrap(&state{}) }

type server struct{ lock sync.Mutex }

func (s *server) isShared() { lists = append(lists, new(state)) }

var lists []*state

//go:noinline
func cached() *state {
	s := new(state)
	saved = s
	return s
}

func keptByMaker() string { return cached().name }

//go:noinline
func second(s *state) (int, *state) { return 0, s }

func keptAsSecondResult() { _, saved = second(new(state)) }

//go:noinline
func named(name string) error { return &state{name: name} }

func keptInError(n int) { failure = named(strconv.Itoa(n)) }

var copied holder

//go:noinline
func (h *holder) copy() { copied = *h }

func keptThroughCopy() string {
	s := new(state)
	(&holder{state: s}).copy()
	return s.name
}

func keptByLibrary(h heap.Interface) string {
	s := new(state)
	heap.Push(h, s)
	return s.name
}

func keptByGoroutine(f filler) string {
	s := new(state)
	go f.Fill(s)
	return s.name
}

func keptByClosure() func() string {
	s := new(state)
	return func() string { return s.name }
}

func keptInList(lists chan []*state) string {
	s := new(state)
	lists <- []*state{s}
	return s.name
}

func ignored(f filler) string {
	var s state //perflint:ignore escape/variable it was measured
	f.Fill(&s)
	return s.name
}

type node struct{ next *node }

type token struct{ text string }

type parser struct{ input []byte }

func (p *parser) link(next *node) *node {
	return &node{next} // want `take it from a \[\]node that parser holds .*never shared by goroutines.*keep its whole chunk alive`
}

// Each of these makes one token for its caller.
func (p *parser) First() *token  { return &token{} }
func (p *parser) Second() *token { return &token{} }
func (p *parser) Third() *token  { return &token{} }

type large struct {
	next *large
	data [512]byte
}

func (p *parser) large() *large { return new(large) }

// It is the result, and has no owner.
func text(b []byte) string { return string(b) }

type name struct{ first, last string }

func (n *name) String() string {
	return n.first + " " + n.last // want `String builds its result anew .*\(first and last\)`
}

type public struct{ First, Last string }

func (n *public) String() string { return n.First + " " + n.Last }

type shared struct{ name *name }

func (s *shared) String() string { return s.name.first + " " + s.name.last }

type counted struct {
	text  string
	calls int
}

func (c *counted) String() string {
	c.calls++
	return c.text + "."
}

type index struct{ private, Public map[string]int }

func newIndex() *index {
	return &index{
		private: map[string]int{}, // want `leave private nil until the first store.*gets a copy of it before`
		Public:  map[string]int{},
	}
}

func again(x any) any {
	switch v := x.(type) {
	case string:
		return v // want `use x, which holds the same value`
	case name:
		v.first = ""
		return v // want `keep x as it is where v has not changed`
	}
	return nil
}

func groups(re *regexp.Regexp, s string) ([]string, string) {
	m := re.FindStringSubmatch(s) // want `call FindStringSubmatchIndex and slice s`
	return re.FindStringSubmatch(m[1]), m[2]
}

func library(ctx context.Context, u *url.URL, h http.Header, s *state, b []byte) (context.Context, url.Values, *bytes.Reader, []string) {
	h.Set("Name", s.name)
	return context.WithValue(ctx, u, s), u.Query(), bytes.NewReader(b), strings.Split(s.name, ",")
}

func piece(b []byte, n int) []byte {
	data := make([]byte, n) // want `cut it from b with s\[:n:n\] and copy nothing`
	copy(data, b)
	return data
}

func guardedCopy(b []byte) []byte {
	data := make([]byte, len(b))
	copy(data, b)
	return data
}

func folded(m map[string]int, s string) (int, string) {
	kept := strings.ToUpper(s) // want `first look s up in a map that has the results for the usual keys`
	return m[kept] + m[strings.ToLower(s)], kept // want `strings.ToLower may allocate`
}

func paths(prefix []int, each func(func([]int))) {
	saveList(append(prefix, 1))
	each(func(path []int) {
		path = append(path, len(prefix))
		saveList(path)
	})
}

var savedList []int

func saveList(list []int) { savedList = list }

func keptInForeignResult(all []rules.Rule, name string) {
	r, _ := rules.New([]string{name})
	all[0] = *r
}

var savedNames []string

func keptInForeignField(name string) {
	r, _ := rules.New([]string{name})
	savedNames = r.Names
}

func droppedWithForeignResult(name string) int {
	r, _ := rules.New([]string{name}) // want `take a \*\[\]string from a sync.Pool`
	return r.Count
}

func grouped(groups map[string][]int, key string, n int) {
	groups[key] = append(groups[key], n) // want `first stored in groups, cut its slice`
}

//go:noinline
func quoted(s string) string { return "<" + s + ">" }

func destinations(b []byte, text *strings.Builder, w io.Writer, s string) []byte {
	var buf bytes.Buffer
	text.WriteString(quoted(s))    // want `writes to a \*strings.Builder, and pass it text,`
	buf.WriteString(quoted(s))     // want `appends to buf.AvailableBuffer\(\)`
	io.WriteString(w, quoted(s))   // want `if w usually holds a writer with an AvailableBuffer`
	copy(b, quoted(s))             // want `a form that fills b,`
	return append(b, quoted(s)...) // want `a form that appends to b,` `before it reaches destinations, create it with its usual size`
}

// The callers have rs from elsewhere, so they cannot give it room.
func extendedInput(rs []string, more []string) []string {
	if rs[0] != "" {
		rs = append(rs, more...)
	}
	return rs
}

type selector struct {
	key    string
	values []string
	cursor string
}

// Whoever gave it the values can change them.
func (s *selector) String() string { return s.key + "=" + s.values[0] }

func (s *selector) advance(next string) { s.cursor = next }

func (s *selector) publish(to *state) {
	to.name = s.key + "/" // want `keep it in a field of selector, and compute that wherever key is set`
	to.name = s.cursor + "/"
}

// It always adds the quotes.
func alwaysChanged(s string) string {
	var b strings.Builder
	b.Grow(len(s) + 2)
	b.WriteByte('"') // want `call Grow on b`
	for _, r := range s {
		b.WriteRune(r)
	}
	return b.String()
}

func listedToo(a, b string, out *state) string {
	items := []string{a + b, b}
	out.items = items
	return strings.Join(items, ",")
}

func keptOptions(options ...func(*state)) *state {
	s := &state{}
	for _, option := range options {
		option(s)
	}
	return s
}

func extendedInPlace(s, more string) string {
	s += more
	return s
}

type document struct{ links map[string]int }

func newDocument() *document {
	d := new(document)
	d.links = map[string]int{} // want `leave links nil until the first store`
	return d
}

func (d *document) link(name string) {
	if d.links == nil {
		d.links = map[string]int{}
	}
}

func squeezed(to *state, s string) {
	for strings.Contains(s, "//") {
		s = strings.ReplaceAll(s, "//", "/")
	}
	to.name = s
}

func copiedIndex(from map[string]int) *index {
	x := &index{private: map[string]int{}}
	for name, n := range from {
		x.private[name] = n // want `make private with its usual size`
	}
	return x
}

func keptAmongArguments(name string) { rules.Set(0, &state{name: name}) }

func handler(f filler) func() string {
	return func() string {
		var s state // want `once the func literal returns`
		f.Fill(&s)
		return s.name
	}
}

func sizedForInput(words []string) []string {
	rest := make([]string, 0, len(words)-1)
	for _, word := range words[1:] {
		rest = append(rest, word)
	}
	return rest
}

func sizedByGuess(words []string) []string {
	all := make([]string, 0, 4)
	for _, word := range words {
		all = append(all, word) // want `raise the capacity that all is made with`
	}
	return all
}

func chunked(n int) {
	var free []int
	for range n {
		if len(free) == 0 {
			free = make([]int, 8)
		}
		saveList(free[:1])
		free = free[1:]
	}
}

func styled(parts []string) string {
	return "<" + strings.Join(parts, ";") + ">" // want `and there are usually several`
}

type lexer struct {
	word, Public string
	depths       map[int]*int
}

func (l *lexer) add(r rune, more string) {
	l.word += string(r) // want `make word a \[\]byte`
	l.word += more
	l.Public += string(r)
}

var lastDepth *int

func (l *lexer) enter(rule int) {
	own := 1 // want `let depths hold int in place of pointers`
	l.depths[rule] = &own // want `make depths with its usual size`
	shared := 1
	l.depths[-rule], lastDepth = &shared, &shared
}

func printedTwice(to *state, u, other *url.URL) {
	to.name = u.String()
	to.name = u.String() // want `u.String\(\) is called again`
	u, to.name = other, other.String()
	to.name = u.String()
}

type links struct{ parent filler }

type paragraph struct {
	links
	text string
}

func (*paragraph) Fill(*state) {}

func (p *parser) paragraph(into *filler) {
	*into = &paragraph{} // want `take it from a \[\]paragraph that parser holds`
}

// A Builder points only to itself.
func (p *parser) builder(into *io.Writer) { *into = new(strings.Builder) }

// Constant keys do not make a map grow.
func constantKeys(list []int) map[string]int {
	last := map[string]int{"index": 0}
	for i := range list {
		last["index"] = i
	}
	return last
}

// The advice has been followed.
func tested(pattern *regexp.Regexp, s string) string {
	if !pattern.MatchString(s) {
		return s
	}
	return pattern.ReplaceAllString(s, "-")
}

// These may all be first allocations.
func writeTo(b *strings.Builder, s string) { b.WriteString(s) }
