package model_test

import (
	"bufio"
	"cmp"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/perflint/perflint/internal/code/model"
)

// A line is where the compiler and the model are compared.
type line struct {
	file   string
	number int
}

// An oracle holds what the installed compiler made of some packages. Inlined code has its own line,
// as in a profile, and not that of the call.
type oracle struct {
	moved     map[line][]string // variables on the heap
	closures  map[line]bool     // func literals that escape
	inlinable map[line]bool
	compiled  map[line]bool
	indirect  map[line]bool
	allocator map[line]bool // calls of any function of the runtime that allocates
	boxes     map[line]bool // of runtime.convT*
	allocates map[line]bool // of runtime.newobject
}

var (
	instruction = regexp.MustCompile(`^\t0x\w+ \d+ \((.+?):(\d+)\)\t(\w+)\t?(\S*)`)
	diagnostic  = regexp.MustCompile(`^(.+\.go):(\d+):\d+: (can inline|moved to heap:|func literal escapes to) (\S+)`)
	allocator   = regexp.MustCompile(`^runtime\.(newobject|mallocgc|convT|growslice|make(slice|map|chan)|mapassign|concat|newproc|` +
		`slice(byte|rune)tostring|stringtoslice)`)
)

func compile(t *testing.T, dir string, patterns ...string) *oracle {
	t.Helper()
	cmd := exec.Command("go", append([]string{"build", "-o", os.DevNull, "-pgo=off", "-gcflags=-m -S"}, patterns...)...)
	cmd.Dir = dir
	output, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	set := func() map[line]bool { return map[line]bool{} }
	o := &oracle{map[line][]string{}, set(), set(), set(), set(), set(), set(), set()}
	at := func(match []string) line {
		number, _ := strconv.Atoi(match[2])
		if !filepath.IsAbs(match[1]) {
			return line{filepath.Join(dir, match[1]), number}
		}
		return line{filepath.Clean(match[1]), number}
	}
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, 1<<24)
	var last string
	for lines.Scan() {
		last = lines.Text()
		if !strings.Contains(last, ".go:") {
			continue
		}
		if match := instruction.FindStringSubmatch(last); match != nil {
			o.noteInstruction(at(match), match[3], match[4])
		} else if match := diagnostic.FindStringSubmatch(last); match != nil {
			o.noteDiagnostic(at(match), match[3], match[4])
		}
	}
	if err := cmp.Or(lines.Err(), cmd.Wait()); err != nil {
		t.Fatalf("go build: %v\n%s", err, last)
	}
	return o
}

func (o *oracle) noteDiagnostic(at line, message, name string) {
	switch message {
	case "can inline":
		o.inlinable[at] = o.inlinable[at] || !strings.Contains(name, ".func")
	case "moved to heap:":
		if token.IsIdentifier(name) { // and not one that the compiler has made up
			o.moved[at] = append(o.moved[at], name)
		}
	default:
		o.closures[at] = true
	}
}

func (o *oracle) noteInstruction(at line, op, operand string) {
	o.compiled[at] = true
	if op == "CALL" && allocator.MatchString(operand) {
		o.allocator[at] = true
	}
	switch {
	case op != "CALL":
	case strings.HasPrefix(operand, "runtime.convT"):
		o.boxes[at] = true
	case strings.HasPrefix(operand, "runtime.newobject"), strings.HasPrefix(operand, "runtime.mallocgc"):
		o.allocates[at] = true
	case !strings.Contains(operand, "(SB)"):
		o.indirect[at] = true
	}
}

// A subject is the model of one package.
type subject struct {
	*model.Model
	fset *token.FileSet
}

func (s subject) line(pos token.Pos) line {
	position := s.fset.Position(pos)
	return line{position.Filename, position.Line}
}

func (s subject) lines(r analysis.Range) (lines []line) {
	for at, last := s.line(r.Pos()), s.line(r.End()); at.number <= last.number; at.number++ {
		lines = append(lines, at)
	}
	return lines
}

// within reports whether set holds a line of r.
func (s subject) within(set map[line]bool, r analysis.Range) bool {
	return slices.ContainsFunc(s.lines(r), func(at line) bool { return set[at] })
}

// mark adds the lines of r to set.
func (s subject) mark(set map[line]bool, r analysis.Range) {
	for _, at := range s.lines(r) {
		set[at] = true
	}
}

func analyze(t testing.TB, dir string, patterns ...string) []subject {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: dir}, patterns...)
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatalf("loading %s: %v", patterns, err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{model.Analyzer}, pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	var subjects []subject
	for _, root := range graph.Roots {
		if root.Err != nil {
			t.Fatal(root.Err)
		}
		m := root.Result.(*model.Model)
		if err := m.Complete(); err != nil {
			t.Fatal(err)
		}
		subjects = append(subjects, subject{m, root.Package.Fset})
	}
	return subjects
}

// module writes a module with the given files and returns its folder, which -artifacts keeps.
func module(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.ArtifactDir())
	if err != nil {
		t.Fatal(err)
	}
	files["go.mod"] = cmp.Or(files["go.mod"], "module example.com/m\n\ngo 1.26\n")
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
