package baseline

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
)

func entry(pkg, fn, subject string, heat finding.Level) Entry {
	return EntryOf(&finding.Finding{Rule: "escape/variable", Func: finding.Func{Package: pkg, Name: fn}, Subject: subject, Heat: finding.Heat{Level: heat}})
}

// version1 is a file as the first release writes it. Every later one must read it alike.
const version1 = `perflint baseline v1
# Accepted findings, one a line: package, function, rule, heat, subject.
# To update this file, run perflint -write-baseline=FILE ./...
_/my%20code F escape/variable cold
example.com/m - escape/variable warm T{...}
example.com/m T.M escape/variable hot buf
example.com/m T.M escape/variable hot buf
example.com/m/größe F escape/variable hot f("a b\x00", größe)
example.com/m/long F escape/variable hot xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx...aa20c23e
`

func TestVersion1(t *testing.T) {
	want := Baseline{}.Update([]Entry{
		entry("example.com/m/long", "F", strings.Repeat("x", 200), finding.Hot),
		entry("example.com/m", "", "T{…}", finding.Warm),
		entry("example.com/m", "(*T).M", "buf", finding.Hot),
		entry("example.com/m/größe", "F", "f(\"a \r\n b\x00\",\tgröße) ", finding.Hot),
		entry("example.com/m", "T.M", "buf", finding.Hot),
		entry("_/my code", "F", "", finding.Cold),
	}, nil)
	if got := string(want.Format()); got != version1 {
		t.Errorf("Format gives\n%s", got)
	}
	for name, text := range map[string]string{
		"clean":         version1,
		"Windows":       "\uFEFF" + strings.ReplaceAll(version1, "\n", "\r\n"),
		"unended":       strings.TrimSuffix(version1, "\n"),
		"spaced":        "\n" + strings.NewReplacer(" ", " \t", "\n", "  \n\n  ").Replace(version1),
		"header merged": version1 + "perflint baseline v1\n",
	} {
		if got, err := parse("file", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: parse = %v, %v", name, got, err)
		}
	}
}

func TestFaults(t *testing.T) {
	const header = "perflint baseline v1\n"
	for text, want := range map[string]string{
		"package main\n":             "file:1: not a baseline",
		"# only a comment\n":         "file:1: not a baseline",
		"perflint baseline v2\n":     `file:1: baseline format "v2" is unknown`,
		header + "\nm F escape/call": "file:3: malformed entry",
		header + "m F call hot x":    "file:2: malformed entry",
		header + "<<<<<<< HEAD\n":    "file:2: unresolved merge conflict",
		header + "m F a/b hot \xe9":  "file:2: not UTF-8",
		"\xff\xfep\x00":              "file:1: not UTF-8",
		"perflint baseline v1\rx":    "file:1: lines end in CR alone",
	} {
		if _, err := parse("file", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestMatch(t *testing.T) {
	hot, warm, other := entry("m", "F", "x", finding.Hot), entry("m", "F", "x", finding.Warm), entry("m", "G", "x", finding.Hot)
	for _, test := range []struct {
		name              string
		accepted, current []Entry
		used, known       []bool
	}{
		{"a second identical cost is new", []Entry{hot}, []Entry{hot, hot}, []bool{true}, []bool{true, false}},
		{"a surplus entry is stale", []Entry{hot, hot}, []Entry{hot}, []bool{true, false}, []bool{true}},
		{"heat may change", []Entry{hot}, []Entry{warm}, []bool{true}, []bool{true}},
		{"an entry prefers its own heat", []Entry{hot, warm}, []Entry{hot, hot, warm}, []bool{true, true}, []bool{true, false, true}},
		{"functions differ", []Entry{hot}, []Entry{other}, []bool{false}, []bool{false}},
	} {
		if used, known := Match(test.accepted, test.current); !slices.Equal(used, test.used) || !slices.Equal(known, test.known) {
			t.Errorf("%s: used %v, known %v", test.name, used, known)
		}
	}
}

func TestUpdateRemovesOneOfEquals(t *testing.T) {
	a, b := entry("a", "F", "x", finding.Hot), entry("b", "F", "x", finding.Hot)
	old := Baseline{}.Update([]Entry{a, a}, nil)
	if got := old.Update([]Entry{b}, []Entry{a}); !reflect.DeepEqual(got, Baseline{"a": {a}, "b": {b}}) || old.Len() != 2 {
		t.Errorf("Update gives %v and leaves %v", got, old)
	}
}

// FuzzParse checks that whatever is read can be written and read again without loss.
func FuzzParse(f *testing.F) {
	f.Add(version1)
	f.Add("perflint baseline v1\nperflint baseline a/b hot\n")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := parse("file", []byte(text))
		if err != nil {
			return
		}
		second, err := parse("file", first.Format())
		if err != nil || second.Len() != first.Len() || string(second.Format()) != string(first.Format()) {
			t.Errorf("%q is written as %q, which gives %v, %v", text, first.Format(), second, err)
		}
	})
}

// FuzzSubject checks that an entry matches its finding after a trip through the file.
func FuzzSubject(f *testing.F) {
	for _, subject := range []string{"", " ", "a\u00a0b", "`\n<<<<<<< \n`", "\xff", "\u2028", strings.Repeat("é ", 200)} {
		f.Add(subject)
	}
	f.Fuzz(func(t *testing.T, subject string) {
		want := Baseline{}.Update([]Entry{entry("m", "F", subject, finding.Hot)}, nil)
		if got, err := parse("file", want.Format()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v comes back as %v, %v", want, got, err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	var entries []Entry
	for i := range 10_000 {
		entries = append(entries, entry(fmt.Sprint("example.com/m/p", i/100), fmt.Sprint("F", i), `fmt.Sprintf("%s:%d", name, id)`, finding.Hot))
	}
	text := Baseline{}.Update(entries, nil).Format()
	for b.Loop() {
		if _, err := parse("file", text); err != nil {
			b.Fatal(err)
		}
	}
}
