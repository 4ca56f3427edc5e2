package profile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	runtimeprof "runtime/pprof"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/profile/profiletest"
	"github.com/perflint/perflint/internal/support/modtree"
)

func write(t *testing.T, content []byte) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "my profile.pb")
	if err := os.WriteFile(name, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return name
}

func encode(t *testing.T, text string) []byte {
	t.Helper()
	data, err := profiletest.Encode(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func setOf(t *testing.T, texts ...string) *Set {
	t.Helper()
	var names []string
	for _, text := range texts {
		names = append(names, write(t, encode(t, text)))
	}
	dir, _ := filepath.Abs("testdata/app")
	set, err := Load([]modtree.Module{{Path: "example.com/app", Dir: dir}}, names...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// findingAt returns a finding in p.F, which starts at line 100.
func findingAt(rule finding.Rule, file string, line int, subject string) finding.Finding {
	at := finding.Position{Line: line, Column: 1}
	return finding.Finding{
		Rule: rule, Span: finding.Span{File: file, Start: at, End: at}, Subject: subject,
		Func: finding.Func{Package: "p", Name: "F", Line: 100},
	}
}

func TestKindsOfWork(t *testing.T) {
	set := setOf(t, `cpu
		1 p.F+2
		2 p.F+2 runtime.memmove
		4 p.F+2 runtime.convT64 runtime.mallocgc runtime.gcAssistAlloc
		8 p.F+2 runtime.growslice runtime.memmove
		16 p.F+2 fmt.Sprintf fmt.(*pp).doPrintf+9 runtime.memmove
		20 p.F+2 fmt.Sprintf fmt.(*pp).handleMethods+9 p.T.String+1 strconv.Itoa+1
		3 p.F+2 runtime.slicebytetostring runtime.mallocgc
		5 p.F+2 runtime.concatstring2 runtime.memmove
		30 p.F+2 p.T.M+4 runtime.newobject
		6 p.F+2 p.T.Short
		5 p.F+3 runtime.newobject`)
	for _, c := range []struct {
		rule          finding.Rule
		subject, want string
	}{
		{"copies/assign", "", "3% of CPU time"},
		{"boxing/argument", "", "4% of CPU time"},
		{"prealloc/slice", "", "8% of CPU time"},
		{"format/sprintf", "fmt.Sprintf(f, x)", "23% of CPU time"},
		{"format/concat", "", "5% of CPU time"},
		{"convert/twin", "", "3% of CPU time"},
		{"dispatch/indirect", "x.M", ""}, // one sample
		{"dispatch/indirect", "x.Short", "7% of CPU time"},
		{"escape/call", "x.M()", "30% of CPU time"},
		{"escape/variable", "x", ""},
	} {
		f := findingAt(c.rule, "/p/p.go", 102, c.subject)
		if got := set.Measure(&f).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", c.rule, got, c.want)
		}
	}
}

func TestAssertionNeedsAName(t *testing.T) {
	for target, want := range map[string]bool{"p.(*own).M": true, "q.(*Open).M": true, "q.(*closed).M": false, "q.closed.M": false} {
		f := findingAt("dispatch/indirect", "/p/p.go", 102, "x.M")
		if advice := setOf(t, "cpu\n50 p.F+2 "+target).Targets(&f).Advice(false); strings.Contains(advice, "type assertion") != want {
			t.Errorf("%s: got %q", target, advice)
		}
	}
}

func TestCallersPayForParameters(t *testing.T) {
	set := setOf(t, "cpu\n10 p.G+1 runtime.memmove\n5 p.G+1\n50 p.G+1 p.F+2\n35 p.G+2 runtime.memmove")
	f := findingAt("copies/param", "/p/p.go", 100, "")
	if got := set.Measure(&f).Text; got != "15% of CPU time" {
		t.Errorf("got %q", got)
	}
}

func TestCalleeWithSeveralAllocations(t *testing.T) {
	set := setOf(t, "allocs\n5 p.F+1 q.Emit+1\n75 p.F+1 q.Emit+4\n20 p.G")
	f := findingAt("escape/call", "/p/p.go", 101, "q.Emit")
	if m := set.Measure(&f); m.Text != "up to 80% of allocated objects" || percent(m.Own()) != "5%" {
		t.Errorf("got %+v", m)
	}
}

func TestCallThatIsNotNeeded(t *testing.T) {
	set := setOf(t, "allocs\n30 p.F+1 p.describe p.name p.quote\n70 p.F+1 p.other")
	f := findingAt("eager/failure", "/p/p.go", 101, "describe(x)")
	if got := set.Measure(&f).Text; got != "30% of allocated objects" {
		t.Errorf("got %q", got)
	}
}

func TestOtherSites(t *testing.T) {
	set := setOf(t, "allocs\n1x100 p.F+1\n2x100 p.F+5\n3x100 p.work+1\n4x100 p.F+6")
	f := findingAt("layout/padding", "/p/p.go", 101, "")
	f.Func.EndLine = 110
	f.Also = []finding.Span{f.Span, findingAt("", "/p/p.go", 105, "").Span, findingAt("", "testdata/app/cmd/other/main.go", 7, "").Span}
	if got := set.Measure(&f).Text; got != "60% of allocated bytes" {
		t.Errorf("got %q", got)
	}
}

func TestSeveralProfiles(t *testing.T) {
	set := setOf(t,
		"cpu\n3 p.F+1 runtime.newobject\n117 p.G",
		"allocs\n10 p.F+1\n90 p.G",
		"allocs\n18 p.F+1\n81 p.G\n1x64000 p.F+2",
	)
	for line, want := range map[int]string{101: "14% of allocated objects, 2.5% of CPU time", 102: "95% of allocated bytes"} {
		f := findingAt("escape/literal", "/p/p.go", line, "")
		if got := set.Measure(&f).Text; got != want {
			t.Errorf("line %d: got %q, want %q", line, got, want)
		}
	}
}

func TestTargets(t *testing.T) {
	set := setOf(t, `cpu
		95 p.F+1 x/shape.(*Circle).Area+1 math.Sqrt
		5 p.F+1 p.Square.Area
		500 p.F+1 p.Square.Other
		40 p.F+2 p.A.Area
		30 p.F+2 p.B[go.shape.int].Area
		30 p.F+2 p.C.Area
		1 p.F+3 p.A.Area`)
	for line, want := range map[int]Targets{101: {2, "shape.(*Circle).Area", 0.95, false}, 102: {3, "A.Area", 0.4, false}, 103: {}} {
		f := findingAt("dispatch/indirect", "/p/p.go", line, "s.Area()")
		if got := set.Targets(&f); got != want || got.Single() != (line == 101) {
			t.Errorf("line %d: got %+v, want %+v", line, got, want)
		}
	}
}

func TestMatch(t *testing.T) {
	for text, want := range map[string]string{
		"6 " + lib + "Run fmt.Sprintf\n3 " + lib + "Run " + lib + "Renamed\n1 runtime.gcBgMarkWorker": "60% of CPU time matched the source; 30% is in functions that no longer exist",
		"1 " + lib + "Renamed":      "no longer exist; record it again",
		"1 example.com/apple.Run":   "it has no CPU time in the code being checked",
		"1 main.main runtime.chanx": "matches nothing",
		"":                          "matches nothing",
	} {
		set := setOf(t, "cpu\n"+text)
		got := set.Match(func(string) bool { return true })[0].String()
		if err := set.Check(); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestParseSymbol(t *testing.T) {
	for text, want := range map[string]symbol{
		"main.main":                  {"main", "main", ""},
		"gopkg.in/yaml%2ev3.(*T).M":  {"gopkg.in/yaml.v3", "(*T).M", ""},
		"a/b%252ev3.F.func1":         {"a/b.v3", "F", ".func1"},
		"a/b.F.func2.1":              {"a/b", "F", ".func2.1"},
		"a/b.F-range1.gowrap2":       {"a/b", "F", "-range1.gowrap2"},
		"a/b.T[...].M.func1":         {"a/b", "T.M", ".func1"},
		"a/b.F[go.shape.[]x/y.T]":    {"a/b", "F", ""},
		"a/b.F[...].G[...].func3":    {"a/b", "F.G", ".func3"},
		"a/b.init.0":                 {"a/b", "init", ""},
		"a/b.init.0.func1":           {"a/b", "init", ".func1"},
		"a/b.glob..func1":            {"a/b", globalName, ".func1"},
		"a/b.init.func1.2":           {"a/b", globalName, ".func1.2"},
		"a/b.func1":                  {"a/b", "func1", ""},
		"aeshashbody":                {"aeshashbody", "", ""},
		"a/b.F[go.shape.unfinished ": {"a/b", "F[go.shape.unfinished ", ""},
	} {
		if got := parseSymbol(text); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	good := encode(t, "cpu\n1 p.F")
	plain, _ := decompress(good, maxSize)
	runtimes := func(name string, debug int) string {
		var data bytes.Buffer
		if err := runtimeprof.Lookup(name).WriteTo(&data, debug); err != nil {
			t.Fatal(err)
		}
		return write(t, data.Bytes())
	}
	huge := write(t, nil)
	if err := os.Truncate(huge, maxSize+1); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		filepath.Join(t.TempDir(), "missing"): "",
		t.TempDir():                           "",
		huge:                                  "larger than the limit of 512 MiB",
		write(t, nil):                         "is empty",
		write(t, good[:len(good)/2]):          "is truncated",
		write(t, plain[:len(plain)/2]):        "is truncated",
		write(t, []byte("package p\n")):       "is not a pprof profile",
		write(t, []byte("mode: set\n")):       "a coverage profile",
		runtimes("heap", 1):                   "without debug=1",
		runtimes("goroutine", 0):              `it counts ["goroutine"]`,
		runtimes("mutex", 0):                  `it counts ["contentions" "delay"]`,
	} {
		_, err := Load(nil, name)
		if err == nil || !strings.HasPrefix(err.Error(), "profile "+name+": ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want the file's name and %q", err, want)
		}
	}
}

func TestLimitAfterDecompression(t *testing.T) {
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	w.Write(make([]byte, 1001))
	w.Close()
	if _, err := decompress(data.Bytes(), 1000); !errors.Is(err, errTooLarge) {
		t.Errorf("over the limit: got %v", err)
	}
	if _, err := decompress(data.Bytes(), 1001); err != nil {
		t.Errorf("at the limit: got %v", err)
	}
}
