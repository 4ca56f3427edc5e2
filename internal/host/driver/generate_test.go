package driver

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
)

// A randomModule is a module that can be edited at random and mostly still compiles. Its functions
// depend on each other in every way that findings can notice.
type randomModule struct {
	*rand.Rand
	funcs []*randomFunc
	names int

	// The rest of the source, by choice among variants.
	padding, limit, initializer, otherBuild int
	comments                                [3]string // above a type and a variable, and at the end of a file
	generated                               bool
	fault                                   string // a statement that does not compile
	faulty                                  *randomFunc
	clash                                   string // the name of a function that something else has too
	misimport                               string // a path that app/c.go lacks, or does not use
}

type randomFunc struct {
	file, name string
	method     bool
	param      int // index into params
	above      string
	body       []statement
}

// A statement is a template and the function that its CALL, LOCAL or VALUE stands for.
type statement struct {
	text   string
	callee *randomFunc
}

var sourceFiles = []string{
	"lib/a.go", "lib/b.go", "app/a.go", "app/a.go", "app/b.go", "app/b.go", "app/c.go", "app/gen.go", "app/support.go",
	"app/a_test.go", "app/b_test.go",
}

var params = []struct{ decl, arg string }{{"b Big", "big"}, {"b *Big", "&big"}, {"b Big", "makeBig()"}, {"b any", "n"}}

var above = []string{
	"", "", "", "", "// It has a comment.\n", "\n\n", "//go:noinline\n", "//perflint:hot\n", "//perflint:cold\n",
	"//perflint:noalloc\n", "//perflint:ignore escape,boxing,layout why not\n", "// perflint:hot\n", "/* It has a\nblock comment. */ ",
}

var statements = []string{
	"_ = CALL", "_ = CALL", "_ = CALL", "if err := CALL; err != nil {\nreturn err\n}", "defer CALL", "go CALL",
	"{\nvar t T\n_ = LOCAL\n}", "{\nvar t T\n_ = LOCAL\n}", "sink = VALUE", "once.Do(func() { _ = CALL })",
	"each(n, func() { _ = CALL })", "println(n)", "p.N++", "kept = p", "sink = n", "sink = s", "sink = b", "counter++",
	"big.A[0]++", "sink = &counter", "errFixed = nil", "if n == 7 {\nsink = s + s\nreturn errFixed\n}", "if n < 0 {\npanic(s)\n}",
	"panic(s)", "return errFixed", "mu.Lock()", "p.Shape = square{n}", "p.Shape = circle{n}", "n += p.Shape.area()",
	"current = square{n}", "current = circle{n}", "n += current.area()", "{\nvar x shape = square{n}\nn += x.area()\n}",
	"{\nvar t T\nvar x user = user1{}\nx.use(&t)\n}", "{\nvar t T\nnewUser().use(&t)\n}", "sink = interface{ use(*T) }(nil)",
	"sort.Sort(order(ints))", "for _, v := range bigs {\ns = fmt.Sprint(named(n))\nn += v.A[1]\n}",
	"table[n](p)", "hook(p, n)", "sink = table", "box(n)", "box(p)", "sink = &Loose{}", "n += int(unsafe.Sizeof(Loose{}))", "sink = Loose{true, 1, true}",
	"s = fmt.Sprintf(\"%d\", n)", "s = fmt.Sprintf(\"%s-%v\", s, named(n))", "s += strconv.Itoa(n)", "s = strings.Split(s, \",\")[0]",
	"{\nsharedReplacer := strings.NewReplacer(\"a\", \"b\")\ns = sharedReplacer.Replace(s)\n}",
	"n += map[string]int{\"a\": 1, \"b\": 2}[s]", "n += len(make([]byte, limit))", "n += len([]byte(s))",
	"for _, v := range bigs {\nn += v.A[1]\n_ = CALL\n}", "for _, v := range bigs {\nn += v.A[1]\n}",
	"{\nvar all []int\nfor i := range bigs {\nall = append(all, i)\n}\ngrow(all)\n}", "sink = n //perflint:ignore boxing why not",
	"s = fmt.Sprintf(\"%v\", farValue)", "sink = levels[n]", "sink = rank(n)", "n += DOTTED(uint(n))", "_ = big.GoString()",
}

var wrappers = []string{"%s", "%s", "%s", "for range n {\n%s\n}", "for i := 0; i < n; i++ {\n%s\n}", "if n > 3 {\n%s\n}", "if limit == 0 {\n%s\n}"}

// fixtures are the functions that statements name. The first of each is its signature.
var fixtures = map[string][]string{
	"area":     {"func (q square) area() int", "return q.side", "counter++\nreturn q.side", "sink = q\nreturn 1", "for range 9 {\ndefer mu.Lock()\n}\nreturn 2"},
	"use":      {"func (user1) use(p *T)", "p.N++", "kept = p", "defer mu.Lock()\nkept = p", "defer mu.Lock()", "keep(p)"},
	"keep":     {"func keep(p *T)", "", "kept = p", "defer mu.Lock()\nkept = p", "defer mu.Lock()"},
	"new":      {"func newUser() user", "return user1{}", "defer mu.Lock()\nreturn user1{}"},
	"String":   {"func (n named) String() string", "return \"n\"", "counter++\nreturn \"n\"", "panic(n)"},
	"each":     {"func each(n int, f func())", "for range n {\nf()\n}", "f()", "sink = f", "once.Do(f)"},
	"grow":     {"func grow(all []int)", "counter += len(all)", "counter += cap(all)", "sink = all"},
	"make":     {"func makeBig() Big", "return big", "counter++\nreturn Big{}"},
	"Less":     {"func (o order) Less(i, j int) bool", "return o[i] < o[j]", "counter++\nreturn i < j", "defer mu.Lock()\nreturn o[i] > o[j]"},
	"GoString": {"func (b Big) GoString() string", "b.A[0]++\nreturn \"\"", "defer mu.Lock()\nreturn \"\"", "defer mu.Lock()\nsink = &b\nreturn \"\""},
	"box":      {"func box[V any](v V)", "sink = v", "_ = v", "for range 9 {\nsink = v\n}"},
}

func oneOf[T any](m *randomModule, list []T) T { return list[m.IntN(len(list))] }

func newRandomModule(seed uint64) *randomModule {
	m := &randomModule{Rand: rand.New(rand.NewPCG(seed, 0))}
	for _, dir := range []string{"lib", "app"} {
		for _, name := range slices.Sorted(maps.Keys(fixtures)) {
			m.funcs = append(m.funcs, &randomFunc{file: dir + "/fixtures.go", name: name, param: 1})
		}
	}
	for range 40 {
		m.addFunc()
	}
	for range 90 {
		m.addStatement(m.anyFunc())
	}
	return m
}

func (f *randomFunc) isFixture() bool { return path.Base(f.file) == "fixtures.go" }

func (m *randomModule) anyFunc() *randomFunc {
	return oneOf(m, slices.DeleteFunc(slices.Clone(m.funcs), (*randomFunc).isFixture))
}

func (m *randomModule) addFunc() {
	m.names++
	f := &randomFunc{file: oneOf(m, sourceFiles), method: m.IntN(6) == 0, param: m.IntN(len(params))}
	f.name = fmt.Sprint(oneOf(m, []string{"f", "f", "F", "sharedReplacer"}), m.names)
	if strings.HasPrefix(f.file, "lib/") && m.IntN(2) == 0 {
		f.name = fmt.Sprint("F", m.names)
	}
	m.funcs = slices.Insert(m.funcs, m.IntN(len(m.funcs)), f)
}

func (f *randomFunc) canCall(callee *randomFunc) bool {
	if path.Dir(f.file) != path.Dir(callee.file) {
		return path.Dir(f.file) == "app" && callee.name[0] == 'F'
	}
	return is.TestFileName(f.file) || !is.TestFileName(callee.file)
}

func (m *randomModule) addStatement(f *randomFunc) {
	s := statement{fmt.Sprintf(oneOf(m, wrappers), oneOf(m, statements)), m.anyFunc()}
	if m.IntN(3) == 0 {
		s.text = fmt.Sprintf(oneOf(m, wrappers), statements[m.IntN(8)]) // calls matter most
	}
	if is.TestFileName(f.file) && m.IntN(8) == 0 {
		s.text = "func(bench *testing.B) {\nfor range bench.N {\n_ = CALL\n}\n}(nil)"
	}
	for !f.canCall(s.callee) {
		s.callee = m.anyFunc()
	}
	f.body = slices.Insert(f.body, m.IntN(len(f.body)+1), s)
}

// edit makes one change, and says of which kind.
func (m *randomModule) edit() string {
	m.faulty, m.clash, m.misimport = nil, "", ""
	switch f, n := m.anyFunc(), m.IntN(100); {
	case n < 30 && len(f.body) < 5:
		m.addStatement(f)
		return "add a statement"
	case n < 55 && len(f.body) > 0:
		i := m.IntN(len(f.body))
		f.body = slices.Delete(f.body, i, i+1)
		return "remove a statement"
	case n < 70:
		f = oneOf(m, slices.DeleteFunc(slices.Clone(m.funcs), func(f *randomFunc) bool { return !f.isFixture() }))
		f.param = 1 + m.IntN(len(fixtures[f.name])-1)
		return "change " + f.name
	case n < 73:
		m.comments[m.IntN(len(m.comments))] = oneOf(m, above)
		return "change a comment or directive above a type or variable, or below all"
	case n < 78:
		f.above = oneOf(m, above)
		return "change a comment or directive"
	case n < 82:
		f.param = m.IntN(len(params))
		return "change a signature"
	case n < 89 && len(m.funcs) < 60:
		m.addFunc()
		return "add a function"
	case n < 89:
		m.remove(func(other *randomFunc) bool { return other == f })
		return "remove a function"
	case n < 90:
		m.remove(func(other *randomFunc) bool { return other.file == f.file })
		return "remove a file"
	case n < 91:
		m.funcs = append(slices.DeleteFunc(m.funcs, func(other *randomFunc) bool { return other == f }), f)
		return "move a function"
	case n < 95 && !is.TestFileName(f.file):
		m.faulty, m.fault = f, oneOf(m, []string{"undefined()", "var unused int", "n = s", "if {", "_ = cyclic", "n = once", "once.do(nil)", "_ = unsafe.sizeof(n)", "_ = strings.cut"})
		if m.IntN(5) == 0 {
			m.faulty, m.clash = nil, oneOf(m, []string{"far", "levelHigh", "otherSync"})
		}
		if m.IntN(4) == 0 {
			m.faulty, m.misimport = nil, oneOf(m, []string{"errors", "fmt", "strings"})
		}
		return "make a mistake"
	}
	*oneOf(m, []*int{&m.padding, &m.limit, &m.initializer, &m.otherBuild}) = m.IntN(3)
	m.generated = m.IntN(2) == 0
	return "change a type, constant, variable or other build"
}

func (m *randomModule) remove(gone func(*randomFunc) bool) {
	m.funcs = slices.DeleteFunc(m.funcs, gone)
	for _, f := range m.funcs {
		f.body = slices.DeleteFunc(f.body, func(s statement) bool { return gone(s.callee) })
	}
}

const declarations = `
type T struct {
	N     int
	Shape shape
}

type Big struct{ A [%d]int }

%stype Loose struct {
	A bool
	B int64
	C bool
}

type (
	shape  interface{ area() int }
	square struct{ side int }
	circle struct{ radius int }
	user   interface{ use(*T) }
	user1  struct{}
	named  int
	order  []int
)

func (c circle) area() int { return 3 * c.radius }

func (o order) Len() int      { return len(o) }
func (o order) Swap(i, j int) { o[i], o[j] = o[j], o[i] }

const limit = %d

%svar hook = func(p *T, n int) { sink = n; keep(p) }

var (
	sink     any
	kept     *T
	counter  int
	table    = [...]func(*T){keep, func(p *T) { counter++ }}
	big      Big
	bigs     []Big
	ints     []int
	current  shape
	mu       sync.Mutex
	once     sync.Once
	errFixed = errors.New("fixed")
)
`

// distant are files that hold what a statement can depend on without naming it.
var distant = map[string]string{
	"far.go":         "type far int\n\nvar farValue far\n\ntype level int\n\nvar levels []level\n\ntype rank int /* It has\n\nfunc commented() {} // */\n",
	"far_methods.go": "type farAlias = far\n\nfunc (farAlias) String() string { return \"far\" }\n",
	"far_values.go":  "const levelLow level = 0\n\nconst levelHigh = levelLow + 1\n\nconst first, last = rank(1), rank(1000)\n",
	"far_imports.go": "import (\n\tsharedReplacer \"errors\"\n\totherSync \"m/deep/sync\"\n)\n\nvar _, _ = sharedReplacer.New, otherSync.Once{}\n",
}

// source returns the text of each file.
func (m *randomModule) source() map[string]string {
	files := map[string]string{}
	for _, dir := range []string{"lib", "app"} {
		files[dir+"/types.go"] = fmt.Sprintf(declarations, 2+m.padding*40, m.comments[0], m.limit*50_000, m.comments[1])
	}
	for _, f := range m.funcs {
		files[f.file] += m.function(f)
	}
	isPlain := func(f *randomFunc) bool { return f.file == "app/a.go" && !f.method }
	if i := slices.IndexFunc(m.funcs, isPlain); i >= 0 && m.initializer > 0 {
		files["app/types.go"] += fmt.Sprintf("\nvar cyclic = func(p *T, s string, n int) error { return %s }(nil, \"\", 0)\n", m.funcs[i].call(m.funcs[i], "p"))
	}
	if m.clash != "" {
		files["app/b.go"] += "\nfunc " + m.clash + "() {}\n"
	}
	if text, ok := files["app/support.go"]; ok {
		files["app/support.go"] = text + "\nfunc support(*testing.T) {}\n"
	}
	if _, ok := files["app/a.go"]; ok {
		files["app/a.go"] += "\n" + m.comments[2]
	}
	for name, text := range files {
		// A change of imports needs the go command, which would take most of the test's time.
		if name != "app/c.go" {
			text = "\nvar _ = func() { _, _, _, _, _ = fmt.Sprint, sort.Sort, strconv.Itoa, strings.Cut, unsafe.Sizeof(0) }\n" + text
		}
		if name != "app/c.go" && path.Dir(name) == "app" {
			text = "\nvar _ lib.T\n" + text
		}
		if is.TestFileName(name) {
			text = "\nvar _ testing.TB\n" + text
		}
		if name == "app/b.go" {
			text = "\nimport . \"math/bits\"\n\nvar _ = OnesCount\n" + strings.ReplaceAll(text, "DOTTED", "Len")
		}
		text = strings.ReplaceAll(text, "DOTTED", "int")
		wrong := ""
		if name == "app/c.go" {
			wrong = m.misimport
		}
		files[name] = "package " + path.Dir(name) + "\n" + importLines(text, wrong) + text
	}
	if text, ok := files["app/gen.go"]; ok && m.generated {
		files["app/gen.go"] = "// Code generated by a test. DO NOT EDIT.\n\n" + text
	}
	for name, text := range distant {
		files["app/"+name], files["lib/"+name] = "package app\n\n"+text, "package lib\n\n"+text
	}
	files["deep/sync/sync.go"] = "package sync\n\ntype Once struct{}\n"
	files["app/other.go"] = "//go:build other\n\npackage app\n\n" + []string{"", "var sharedReplacer int\n", "func strconv() {}\n"}[m.otherBuild]
	return files
}

// importLines imports the wrong path just if text does not need it.
func importLines(text, wrong string) (imports string) {
	for _, path := range []string{"errors", "fmt", "m/lib", "sort", "strconv", "strings", "sync", "testing", "unsafe"} {
		if strings.Contains(text, strings.TrimPrefix(path, "m/")+".") != (path == wrong) {
			imports += fmt.Sprintf("\nimport %q\n", path)
		}
	}
	return imports
}

var hole = regexp.MustCompile(`CALL|LOCAL|VALUE`)

func (m *randomModule) function(f *randomFunc) string {
	if f.isFixture() {
		return fmt.Sprintf("\n%s {\n%s\n}\n", fixtures[f.name][0], fixtures[f.name][f.param])
	}
	text := fmt.Sprintf("\n%sfunc %s(p *T, s string, n int, %s) error {\n", f.above, f.name, params[f.param].decl)
	if f.method {
		text = fmt.Sprintf("\n%sfunc (p *T) %s(s string, n int, %s) error {\n", f.above, f.name, params[f.param].decl)
	}
	for _, s := range f.body {
		text += hole.ReplaceAllStringFunc(s.text, func(hole string) string {
			switch hole {
			case "LOCAL":
				return f.call(s.callee, "(&t)")
			case "VALUE":
				value, _, _ := strings.Cut(f.call(s.callee, "p"), s.callee.name)
				return value + s.callee.name
			}
			return f.call(s.callee, "p")
		}) + "\n"
	}
	if f == m.faulty {
		text += m.fault + "\n"
	}
	return text + "return nil\n}\n"
}

// call spells a call of callee in f.
func (f *randomFunc) call(callee *randomFunc, pointer string) string {
	name, arg := callee.name, params[callee.param].arg
	if path.Dir(f.file) != path.Dir(callee.file) {
		arg = strings.NewReplacer("big", "lib.Big{}", "makeBig()", "lib.Big{}").Replace(arg)
		if pointer = "(&lib.T{N: " + pointer + ".N})"; !callee.method {
			name = "lib." + name
		}
	}
	if callee.method {
		return fmt.Sprintf("%s.%s(s, n, %s)", pointer, name, arg)
	}
	return fmt.Sprintf("%s(%s, s, n, %s)", name, pointer, arg)
}
