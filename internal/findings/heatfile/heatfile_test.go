package heatfile

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/profile"
)

// version1 has every form of entry in format 1. Every later release must read it alike.
const version1 = "perflint heat v1\n" + legend + `m/a Parser.Parse 0.5% bytes BenchmarkParse/large_#01
m/a Parser.Parse 20% objects BenchmarkServe in m/server
m/b Hash 100% time profile my cpu.pprof
`

func mustParse(t *testing.T, text string) File {
	t.Helper()
	f, err := Parse("heat", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestVersion1(t *testing.T) {
	lines := strings.SplitAfter(version1, "\n")
	slices.Reverse(lines[1:])
	for name, text := range map[string]string{
		"clean":    version1,
		"Windows":  "\uFEFF" + strings.ReplaceAll(version1, "\n", "\r\n"),
		"spaced":   "\n" + strings.NewReplacer("\n", " \n\n", " ", "\t ").Replace(strings.TrimSpace(version1)),
		"unsorted": strings.Join(lines, ""),
		"joined":   version1 + version1,
		"pointer":  strings.ReplaceAll(version1, "Parser.", "(*Parser)."),
	} {
		f := mustParse(t, text)
		if got := string(f.Format()); got != version1 {
			t.Errorf("%s reads as:\n%s", name, got)
		}
		source, ok := f.Hottest(finding.Func{Package: "m/a", Name: "(*Parser).Parse"})
		if !ok || source.RelativeTo("m/a") != "server.BenchmarkServe" {
			t.Errorf("%s: hottest in %+v", name, source)
		}
	}
}

func TestFaults(t *testing.T) {
	const head = "perflint heat v1\n"
	for text, want := range map[string]string{
		"":                                     "heat file heat is empty",
		head + "\x1b[1mm F 5% time BenchmarkF": "heat:2: the line holds",
		"perflint baseline v1\n":               "heat:1: not a heat file",
		"# only a comment\n":                   "heat:1: not a heat file",
		"perflint heat v2\n":                   `heat:1: heat file format "v2" is unknown`,
		"\xff\xfep\x00":                        "heat:1: not UTF-8",
		"perflint heat v1\rm F":                "heat:1: lines end in CR alone",
		"<<<<<<< HEAD\n" + head:                "heat:1: unresolved merge conflict",
		head + "\n=======\n":                   "heat:3: unresolved merge conflict",
		head + "m F 5% time\n":                 "heat:2: malformed entry",
		head + "m F 5% time TestF\n":           "heat:2: malformed entry",
		head + "m F 5% time BenchmarkF in\n":   "heat:2: malformed entry",
		head + "m F 0,5% time BenchmarkF\n":    `heat:2: want a share from 0% to 100%, not "0,5%"`,
		head + "m F NaN% time BenchmarkF\n":    "heat:2: want a share",
		head + "m F 5% objectz BenchmarkF\n":   `heat:2: want time, objects or bytes, not "objectz"`,
	} {
		if _, err := Parse("heat", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func benchmark(pkg, name string) profile.Source {
	return profile.Source{Benchmark: profile.Benchmark{Package: pkg, Name: name}}
}

func measurement(sources ...profile.Source) Measurement {
	m := Measurement{
		Readings: map[finding.Func][]profile.Reading{}, Sources: map[profile.Source]float64{}, Min: 0.005,
		Covers: func(string, profile.Source) bool { return true },
		Gone:   func(fn Func, _ Entry) bool { return fn.Name == "Gone" },
	}
	for _, source := range sources {
		m.Sources[source] = 100
	}
	return m
}

func TestUpdate(t *testing.T) {
	old := mustParse(t, `perflint heat v1
		m Cooled 50% objects BenchmarkA
		m Cooled 5% objects BenchmarkOther in other
		m Drifted 20% objects BenchmarkA
		m Gone 5% time BenchmarkNotRun
		m Grown 2% objects BenchmarkA
		m Moved 50% time BenchmarkA
		m NotRun 5% time BenchmarkNotRun`)
	a, b := benchmark("m", "BenchmarkA"), benchmark("m", "BenchmarkB")
	m := measurement(a, b)
	for name, r := range map[string]profile.Reading{
		"Drifted": {Source: a, Metric: profile.Objects, Share: 0.4},
		"Grown":   {Source: a, Metric: profile.Objects, Share: 0.4},
		"Moved":   {Source: b, Metric: profile.CPUTime, Share: 0.04, Samples: 4},
		"New":     {Source: b, Metric: profile.Bytes, Share: 0.006},
		"Small":   {Source: b, Metric: profile.Bytes, Share: 0.004},
		"Lucky":   {Source: b, Metric: profile.CPUTime, Share: 0.04, Samples: 4},
	} {
		m.Readings[finding.Func{Package: "m", Name: name}] = []profile.Reading{r}
	}
	want := `m Cooled 5% objects BenchmarkOther in other
m Drifted 20% objects BenchmarkA
m Grown 50% objects BenchmarkA
m Moved 5% time BenchmarkB
m New 0.5% bytes BenchmarkB
m NotRun 5% time BenchmarkNotRun
`
	if got := strings.Join(old.Update(m).lines(), ""); got != want {
		t.Errorf("got:\n%s", got)
	}
}

// TestChanceChangesFewLines samples functions of every share, as a CPU profile of one second does.
func TestChanceChangesFewLines(t *testing.T) {
	random, source := rand.New(rand.NewPCG(1, 2)), benchmark("m", "BenchmarkA")
	measure := func() Measurement {
		m := measurement(source)
		for i := range 1000 {
			samples := 0.0
			for range 100 {
				if random.Float64() < 1/float64(1+i%200) {
					samples++
				}
			}
			if samples > 0 {
				m.Readings[finding.Func{Package: "m", Name: "F" + strconv.Itoa(i)}] = []profile.Reading{{Source: source, Share: samples / 100, Samples: samples}}
			}
		}
		return m
	}
	first := mustParse(t, string(File{}.Update(measure()).Format()))
	second := first.Update(measure())
	if changed := first.Missing(second) + second.Missing(first); first.Len() < 100 || changed > first.Len()/25 {
		t.Errorf("%d of %d lines changed", changed, first.Len())
	}
}

func TestUndeclared(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.go":      "package p\nfunc F() {}\nfunc G[T any](T) {}\nfunc (t *T[K, V]) M() {}\nfunc (T) N() (int) {}\n  func ( u U ) Odd () {}\n// Gone()\nfunc ",
		"a_test.go": "package p\nfunc BenchmarkF() {}\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got := slices.Sorted(maps.Keys(Undeclared(dir, strings.Fields("F G T.M T.N U.Odd Gone M BenchmarkF"), false)))
	if !slices.Equal(got, []string{"BenchmarkF", "Gone", "M"}) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkParse(b *testing.B) {
	text := []byte("perflint heat v1\n")
	for i := range 1000 {
		text = append(text, "example.com/m/codec Decoder.Next"+strconv.Itoa(i)+" 20% objects BenchmarkDecode/large\n"...)
	}
	for b.Loop() {
		if _, err := Parse("heat", text); err != nil {
			b.Fatal(err)
		}
	}
}
