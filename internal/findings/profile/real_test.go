package profile

import (
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/modtree"
	"github.com/perflint/perflint/internal/testing/testenv"
)

var expectation = regexp.MustCompile(`// (\w+/\w+) (\d) ?(.*)`)

// TestRealProfile measures findings against what the installed toolchain really writes, in a
// checkout that lies elsewhere and in one whose functions have moved.
func TestRealProfile(t *testing.T) {
	for _, flag := range []string{"-trimpath=false", "-trimpath"} {
		name := write(t, []byte(testenv.Run(t, "testdata/app", "go", "run", flag, "./cmd/app")))
		for _, gap := range []int{0, 7} {
			t.Run(flag+"/moved="+strconv.Itoa(gap), func(t *testing.T) {
				dir, cases := checkout(t, gap)
				set, err := Load([]modtree.Module{{Path: "example.com/app", Dir: dir}}, name)
				if err != nil {
					t.Fatal(err)
				}
				for _, c := range cases {
					if got := set.Measure(&c.Finding).Objects * set.total.sum(Objects) / 1000; math.Abs(got-c.objects) > 0.1 {
						t.Errorf("%s: %s is charged with %.2f objects a round, want %v", c.Span, c.Rule, got, c.objects)
					}
				}
				if m := set.Match(func(string) bool { return true })[0]; m.Share < 0.95 || m.Stale > 0 || set.Check() != nil {
					t.Errorf("all packages: %s", m)
				}
				if m := set.Match(func(d string) bool { return d == filepath.Join(dir, "cmd", "other") })[0]; m.Err() == nil {
					t.Errorf("another program: %s", m)
				}
			})
		}
	}
}

type measureCase struct {
	finding.Finding
	objects float64
}

// checkout copies the program with gap more lines before each function, and returns its cases.
func checkout(t *testing.T, gap int) (dir string, cases []measureCase) {
	dir = t.TempDir()
	app := os.DirFS("testdata/app")
	if err := os.CopyFS(dir, app); err != nil {
		t.Fatal(err)
	}
	for _, rel := range []string{"cmd/app/main.go", "cmd/other/main.go", "lib.v2/lib.go"} {
		content, err := fs.ReadFile(app, rel)
		if err != nil {
			t.Fatal(err)
		}
		name, text := filepath.Join(dir, rel), strings.ReplaceAll(string(content), "\nfunc ", strings.Repeat("\n", gap)+"\nfunc ")
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(text, "\n") {
			if m := expectation.FindStringSubmatch(line); m != nil {
				f := findingAt(finding.Rule(m[1]), name, i+1, m[3])
				f.Func = finding.Func{Package: path.Join("example.com/app", path.Dir(rel))}
				f.Price = finding.Price{Allocs: 1, Bytes: 24} // of a boxed slice
				if d := sourceOf(name).around(i + 1); d != nil {
					f.Func.Name, f.Func.Line = d.name, d.first
				}
				cases = append(cases, measureCase{f, float64(m[2][0] - '0')})
			}
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	return dir, cases
}
