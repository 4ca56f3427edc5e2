package settings

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
)

var (
	concat  = finding.Declare("format/concat", "")
	sprintf = finding.Declare("format/sprintf", "")
	method  = finding.Declare("dispatch/method", "")
)

// tree writes files, given as pairs of name and content, to a new folder and clears all overrides.
func tree(t *testing.T, files ...string) string {
	t.Helper()
	root := t.TempDir()
	write(t, root, files...)
	setFlags(t, Hosted.RegisterFlags)
	return root
}

func write(t *testing.T, root string, files ...string) {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		name := filepath.Join(root, file[0])
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(file[1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func module(t *testing.T, toml string) string {
	t.Helper()
	return tree(t, "go.mod", "module example.com/m\n", FileName, toml)
}

func setFlags(t *testing.T, register func(*flag.FlagSet), args ...string) {
	t.Helper()
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	register(flags)
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
}

func mustFor(t *testing.T, dir ...string) *Settings {
	t.Helper()
	s, err := Hosted.For(filepath.Join(dir...))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// version1 has every key of format 1. Every later release must read it alike.
const version1 = `version = 1
hot = "warm"
disable = ["dispatch", "format/concat"]
exclude = ["legacy"]
baseline = "ci/accepted"

[copies]
size = 512

[heat]
hot = ["./codec"]
cold = ["./tools/..."]

[profile]
files = ["cpu.pprof"]
min = 2
`

func TestVersion1(t *testing.T) {
	for name, text := range map[string]string{"clean": version1, "Windows": "\uFEFF" + strings.ReplaceAll(version1, "\n", "\r\n")} {
		root := module(t, text)
		s := mustFor(t, root, "a", "b")
		hot, _ := s.Marked("example.com/m/codec", "F")
		_, cold := s.Marked("example.com/m/tools/gen", "F")
		if s.Hot != Warm || s.CopySize != 512 || s.ProfileMin != 0.02 || !hot || !cold ||
			s.Baseline != filepath.Join(root, "ci", "accepted") || !slices.Equal(s.Profiles, []string{filepath.Join(root, "cpu.pprof")}) ||
			s.Enabled(method) || s.Enabled(concat) || !s.Enabled(sprintf) || !s.Excluded(filepath.Join(root, "legacy", "a.go")) {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"\ndisabel = []":                   `:2: unknown key "disabel"; did you mean "disable"?`,
		"Hot = 'all'":                      `:1: unknown key "Hot"; did you mean "hot"?`,
		"\nbench = '.'":                    `:2: unknown key "bench"`,
		"profiles = ['a']":                 `:1: unknown key "profiles"; did you mean "profile.files"?`,
		"profile = 'a'":                    `:1: unknown key "profile"; did you mean "profile.files"?`,
		"size = 1":                         `:1: unknown key "size"; did you mean "copies.size"?`,
		"[copies]\n\nsise = 1":             `:3: unknown key "copies.sise"; did you mean "copies.size"?`,
		"\ncopies.sise = 1":                `:2: unknown key "copies.sise"`,
		"\ncopies.size.x = 1":              `:2: copies.size: want a positive whole number of bytes, not a table`,
		"\ncopies = {size = 0}":            `:2: copies.size: want a positive`,
		"[copies]\nsize = 1\ndisable = []": `:3: unknown key "copies.disable"; move "disable" above the [copies] table`,
		"\n[haet]":                         `:2: unknown key "haet"`,
		"\n[[heat]]\nhot = []":             `:2: unknown key "heat"`,
		"hot = 'wram'":                     `:1: hot: want "auto", "warm" or "all", not "wram"; did you mean "warm"?`,
		"hot = true":                       `:1: hot: want "auto", "warm" or "all", not true`,
		"hot = warm":                       `:1: expected value`,
		"hot = 'all'\nhot = 'all'":         `:2: Key 'hot' has already been defined`,
		"disable = 'format'":               `:1: disable: want a list of strings in square brackets, not "format"`,
		"disable = [1]":                    `:1: disable: want a string, not 1`,
		"disable = [\n'format',\n'format/conat',\n]": `:3: disable: unknown check or rule "format/conat"; did you mean "format/concat"?`,
		"disable = [\n'format',\n'form',\n]":         `:3: disable: unknown check or rule "form"`,
		"disable = ['sprintf']":                      `did you mean "format/sprintf"?`,
		"exclude = ['a[']":                           `:1: exclude: malformed pattern "a["`,
		"exclude = ['']":                             `:1: exclude: the list holds an empty string`,
		`exclude = ['a\b']`:                          `must separate folders with /`,
		"heat.hot = ['codec/*']":                     `:1: heat.hot: want a package or a function`,
		"profile.min = 101":                          `:1: profile.min: want a percentage from 0 to 100, not 101`,
		"profile.min = nan":                          `:1: profile.min: want a percentage`,
		"novelty = 1\nversion = 2":                   `:2: version: format 2 needs a newer perflint`,
		strings.Repeat("a.", 10_000) + "a = 1":       "more than 500 nested keys",
		"b = 1\na = 1":                               `:1: unknown key "b"`,
		"\xff\xfeh\x00o\x00t\x00":                    `UTF-16`,
	} {
		_, err := Hosted.For(module(t, text))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), FileName) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestEditsTakeEffect(t *testing.T) {
	root := module(t, `hot = "warm"`)
	first := mustFor(t, root)
	if mustFor(t, root, "sub") != first {
		t.Error("unchanged settings are resolved again")
	}
	digest := Hosted.Digest(root)
	write(t, root, FileName, `hot = "auto"`)
	if s := mustFor(t, root); s.Hot != Auto || s.AnalysisKey() != first.AnalysisKey() || Hosted.Digest(root) == digest {
		t.Errorf("after a change of level: %+v", s)
	}
	for _, text := range []string{"copies.size = 1", "heat.hot = ['.']", "heat.cold = ['.']"} {
		if write(t, root, FileName, text); mustFor(t, root).AnalysisKey() == first.AnalysisKey() {
			t.Errorf("%s leaves the analysis key alone", text)
		}
	}
	write(t, root, FileName, "hot = ")
	if files := Hosted.Files(root); !slices.Contains(files, filepath.Join(root, FileName)) {
		t.Errorf("with a broken file, Files = %q", files)
	}
}

func TestHeatFile(t *testing.T) {
	root := module(t, "heat.file = 'ci/heat'")
	name, digest := filepath.Join(root, "ci", "heat"), Hosted.Digest(root)
	if s := mustFor(t, root); s.HeatFile != name || !slices.Contains(Hosted.Files(root), name) {
		t.Errorf("HeatFile = %q, Files = %q", s.HeatFile, Hosted.Files(root))
	}
	if write(t, root, "ci/heat", "x"); Hosted.Digest(root) == digest {
		t.Error("the digest misses the heat file")
	}
	if setFlags(t, Hosted.RegisterFlags, "-heat="); mustFor(t, root).HeatFile != "" {
		t.Error("-heat= does not turn it off")
	}
}

func TestWorkspace(t *testing.T) {
	root := tree(t, "go.work", "use (\n./a\n./b\n)\n", FileName, "hot = 'all'\nheat.hot = ['./a/x']\nexclude = ['a/old']",
		"a/go.mod", "module example.com/first\n", "b/go.mod", "module b\n", "b/"+FileName, "baseline = 'accepted'")
	a, b := mustFor(t, root, "a", "x"), mustFor(t, root, "b")
	if hot, _ := a.Marked("example.com/first/x", "F"); a.Hot != All || !hot || !a.Excluded(filepath.Join(root, "a", "old", "o.go")) {
		t.Errorf("a module without a file does not take the workspace's: %+v", a)
	}
	if b.Hot != Auto {
		t.Errorf("a module's own file does not replace the workspace's: %+v", b)
	}
	digest := Hosted.Digest(root)
	if write(t, root, "b/accepted", "x"); Hosted.Digest(filepath.Join(root, "a")) == digest {
		t.Error("the digest misses another module's baseline")
	}
}

func TestNestedModules(t *testing.T) {
	root := tree(t, FileName, "hot = 'all'", "repo/.git", "", "repo/go.mod", "module r\n",
		"repo/a/"+FileName, "hot = 'warm'", "repo/a/b/c/go.mod", "module c\n", "repo/a/testdata/d/go.mod", "module d\n")
	for dir, want := range map[string]Mode{"repo": Auto, "repo/a": Auto, "repo/a/b/c": Warm, "repo/a/testdata/d": Auto} {
		if got := mustFor(t, root, dir).Hot; got != want {
			t.Errorf("%s has hot = %s, want %s", dir, got, want)
		}
	}
}

func TestFlagsWin(t *testing.T) {
	root := module(t, version1)
	t.Chdir(root)
	setFlags(t, Hosted.RegisterFlags, "-hot=auto", "-copies.size=256", "-profile.min=1%", "-profile=a", "-profile=b", "-baseline=")
	Hosted.SetCheck("dispatch", true)
	s := mustFor(t, root)
	if s.Hot != Auto || s.CopySize != 256 || s.ProfileMin != 0.01 || s.Baseline != "" ||
		!slices.Equal(s.Profiles, []string{filepath.Join(root, "a"), filepath.Join(root, "b")}) || !s.Enabled(method) || s.Enabled(sprintf) {
		t.Errorf("%+v", s)
	}
	Hosted.SetCheck("format", true)
	Hosted.SetCheck("dispatch", false)
	if s := mustFor(t, root); s.Enabled(method) || !s.Enabled(sprintf) || s.Enabled(concat) {
		t.Errorf("with -format -dispatch=false: %+v", s)
	}
}

func TestRelativeNamesUnderVet(t *testing.T) {
	root := tree(t, "go.mod", "module m\n", "ci/accepted", "", "twice", "", "a/twice", "", "a/b/b.go", "")
	t.Chdir(filepath.Join(root, "a", "b"))
	setFlags(t, Hosted.RegisterVetFlags, "-baseline=ci/accepted")
	if s := mustFor(t, "."); s.Baseline != filepath.Join(root, "ci", "accepted") {
		t.Errorf("Baseline = %q", s.Baseline)
	}
	for arg, want := range map[string]string{"-baseline=twice": "could mean", "-profile=none": "no such file"} {
		setFlags(t, Hosted.RegisterVetFlags, arg)
		if _, err := Hosted.For("."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", arg, err, want)
		}
	}
}

func TestOverride(t *testing.T) {
	root := module(t, version1)
	err := Hosted.Override(map[string]any{"disable": []any{"format"}, "copies": map[string]any{"size": 64}, "profile.min": 0.25})
	if s := mustFor(t, root); err != nil || s.Hot != Warm || s.CopySize != 64 || s.ProfileMin != 0.0025 || !s.Enabled(method) || s.Enabled(sprintf) {
		t.Errorf("%+v, %v", s, err)
	}
	if err := Hosted.Override(map[string]any{"heat": map[string]any{"cld": nil}}); err == nil || !strings.Contains(err.Error(), `"heat.cold"`) {
		t.Errorf("a mistyped key gives %v", err)
	}
}

func TestExcluded(t *testing.T) {
	files := []string{"a.go", "a_gen.go", "old/a.go", "old/x/a_gen.go", "older/a.go", "x/old/a.go"}
	for pattern, want := range map[string]string{
		"old":          "old/a.go old/x/a_gen.go x/old/a.go",
		"old/":         "old/a.go old/x/a_gen.go x/old/a.go",
		"/old":         "old/a.go old/x/a_gen.go",
		"./old/...":    "old/a.go old/x/a_gen.go",
		"old/**":       "old/a.go old/x/a_gen.go",
		"old/*.go":     "old/a.go",
		"*_gen.go":     "a_gen.go old/x/a_gen.go",
		"**/x/*":       "old/x/a_gen.go x/old/a.go",
		"./a.go":       "a.go",
		"{older,none}": "older/a.go",
		"./...":        strings.Join(files, " "),
	} {
		root := module(t, "exclude = ['"+pattern+"']")
		s := mustFor(t, root)
		got := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !s.Excluded(filepath.Join(root, file)) })
		if strings.Join(got, " ") != want {
			t.Errorf("%s excludes %q, want %q", pattern, got, want)
		}
	}
}

func TestMarked(t *testing.T) {
	s := mustFor(t, module(t, `[heat]
hot = ["./codec/...", "example.com/m/tools.(*Table).Get", "./tools/fast/...", "./both", "./.Root", "gopkg.in/yaml.v3"]
cold = ["./codec/debug", "./codec.Decoder.Dump", "example.com/m/tools/...", "./both"]`))
	for _, test := range []struct{ pkg, fn, want string }{
		{"example.com/m/codec", "F", "hot"},
		{"example.com/m/codec/json", "", "hot"},
		{"example.com/m/codecs", "F", ""},
		{"example.com/m/codec/debug", "F", "cold"},
		{"example.com/m/codec", "(*Decoder).Dump", "cold"},
		{"example.com/m/tools", "(*Table).Get", "hot"},
		{"example.com/m/tools", "Get", "cold"},
		{"example.com/m/tools/fast/x", "F", "hot"},
		{"example.com/m/both", "F", ""},
		{"example.com/m", "Root", "hot"},
		{"example.com/mcodec", "F", ""},
		{"gopkg.in/yaml.v3", "F", "hot"},
	} {
		if hot, cold := s.Marked(test.pkg, test.fn); hot != (test.want == "hot") || cold != (test.want == "cold") {
			t.Errorf("Marked(%q, %q) = %t, %t, want %q", test.pkg, test.fn, hot, cold, test.want)
		}
	}
}

func FuzzParseFile(f *testing.F) {
	f.Add(version1)
	f.Add("a.b.c = 1\n[[x]]\ny = {z = [1, {}]}\n'' = 1")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parseFile("name", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "name:") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		s := defaults
		for _, change := range file.changes {
			change(&s)
		}
	})
}

func BenchmarkFor(b *testing.B) {
	for b.Loop() {
		if _, err := Hosted.For("."); err != nil {
			b.Fatal(err)
		}
	}
}
