package golangci

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/testing/testenv"
)

const (
	self        = "github.com/perflint/perflint"
	host        = "github.com/golangci/golangci-lint/v2"
	hostVersion = "v2.15.0"
)

// hostMain is all that "golangci-lint custom" adds to golangci-lint: an import of the plugin.
const hostMain = `package main

import (
	"fmt"
	"os"

	"` + host + `/pkg/commands"

	_ "` + self + `/golangci"
)

func main() {
	if err := commands.Execute(commands.BuildInfo{Version: "test"}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}
`

// buildHost links golangci-lint with the plugin in a module of its own, and returns its folder.
func buildHost(t *testing.T) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(hostMain), 0o666); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, dir, "go", "mod", "init", "golangci-lint")
	testenv.Run(t, dir, "go", "mod", "edit", "-require="+host+"@"+hostVersion, "-require="+self+"@v0.0.0", "-replace="+self+"="+testenv.Root(t))
	testenv.Run(t, dir, "go", "build", "-mod=mod", "-ldflags=-s -w", ".")
	return dir
}

// TestHost runs the scripts in testdata with a real golangci-lint.
func TestHost(t *testing.T) {
	if os.Getenv("PERFLINT_TEST_HOSTS") != "1" {
		t.Skip("builds golangci-lint, which takes minutes; set PERFLINT_TEST_HOSTS=1")
	}
	path := strings.Join([]string{buildHost(t), filepath.Dir(testenv.Build(t, "perflint")), os.Getenv("PATH")}, string(filepath.ListSeparator))
	vars := []string{"PATH=" + path, "PERFLINT_CACHE=" + t.TempDir(), "GOLANGCI_LINT_CACHE=" + t.TempDir(), "GOPROXY=off", "GOTOOLCHAIN=local"}
	for _, name := range []string{"GOROOT", "GOCACHE", "GOMODCACHE"} {
		vars = append(vars, name+"="+strings.TrimSpace(testenv.Run(t, ".", "go", "env", name)))
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"agree": agree},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, vars...)
			return nil
		},
	})
}

// issueLine matches an issue of either program, but not a related position.
var issueLine = regexp.MustCompile(`(?m)([^/\\\s]+\.go:\d+:\d+: \S.*?)(?: \(perflint\))?$`)

// agree checks that golangci-lint reports just what perflint does with the given flags. It leaves
// the issues in stdout.
func agree(ts *testscript.TestScript, _ bool, flags []string) {
	issues := func(stream, program string, args ...string) (lines []string) {
		err := ts.Exec(program, args...)
		for _, match := range issueLine.FindAllStringSubmatch(ts.ReadFile(stream), -1) {
			lines = append(lines, match[1])
		}
		if (err != nil) != (len(lines) > 0) {
			ts.Fatalf("%s ends in %v with %d issues", program, err, len(lines))
		}
		slices.Sort(lines)
		return lines
	}
	want := issues("stderr", "perflint", append(flags, "./...")...)
	got := issues("stdout", "golangci-lint", "run", "--allow-parallel-runners", "--output.text.print-issued-lines=false")
	if !slices.Equal(got, want) {
		ts.Fatalf("golangci-lint reports\n%s\nperflint reports\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestBadSettings(t *testing.T) {
	for want, configuration := range map[string]any{
		`unknown key "hott"; did you mean "hot"?`: map[string]any{"hott": "all"},
		"want the keys of perflint.toml":          "all",
	} {
		if _, err := newPlugin(configuration); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %s", configuration, err, want)
		}
	}
}

// golangci-lint takes sizes from build.Default, and keys its cache by the names of analyzers.
func TestCacheKeysFollowTheArchitecture(t *testing.T) {
	defer func(arch string) { build.Default.GOARCH = arch }(build.Default.GOARCH)
	keys := func(arch string) []string {
		build.Default.GOARCH = arch
		all, err := plugin{}.BuildAnalyzers()
		if err == nil {
			err = analysis.Validate(all)
		}
		if err != nil {
			t.Fatal(err)
		}
		return []string{all[1].Name, model.Analyzer.Name, paths.Analyzer.Name}
	}
	narrow, wide := keys("386"), keys("amd64")
	for i := range narrow {
		if narrow[i] == wide[i] {
			t.Errorf("both architectures are cached under %s", wide[i])
		}
	}
}
