package model_test

import (
	"bufio"
	"bytes"
	"cmp"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

// An oracle holds what the installed compiler made of some packages.
type oracle struct {
	moved     map[line][]string // variables on the heap
	inlinable map[line]bool
	compiled  map[line]bool
	boxes     map[line]bool // calls of runtime.convT*
	allocates map[line]bool
	indirect  map[line]bool
}

var (
	instruction = regexp.MustCompile(`^\t0x\w+ \d+ \((.+?):(\d+)\)\t(\w+)\t?(\S*)`)
	diagnostic  = regexp.MustCompile(`^(.+\.go):(\d+):\d+: (can inline|moved to heap:) (\S+)`)
)

func compile(t *testing.T, dir string, patterns ...string) *oracle {
	t.Helper()
	cmd := exec.Command("go", append([]string{"build", "-o", os.DevNull, "-gcflags=-m -S=2"}, patterns...)...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go build: %v\n%.2000s", err, output)
	}
	o := &oracle{map[line][]string{}, map[line]bool{}, map[line]bool{}, map[line]bool{}, map[line]bool{}, map[line]bool{}}
	at := func(match []string) line {
		number, _ := strconv.Atoi(match[2])
		if !filepath.IsAbs(match[1]) {
			return line{filepath.Join(dir, match[1]), number}
		}
		return line{filepath.Clean(match[1]), number}
	}
	lines := bufio.NewScanner(bytes.NewReader(output))
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		if match := instruction.FindStringSubmatch(lines.Text()); match != nil {
			o.noteInstruction(at(match), match[3], match[4])
		} else if match := diagnostic.FindStringSubmatch(lines.Text()); match != nil && match[3] == "can inline" {
			o.inlinable[at(match)] = o.inlinable[at(match)] || !strings.Contains(match[4], ".func")
		} else if match != nil {
			o.moved[at(match)] = append(o.moved[at(match)], match[4])
		}
	}
	return o
}

func (o *oracle) noteInstruction(at line, op, operand string) {
	o.compiled[at] = true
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

// within reports whether set holds a line from pos to end.
func (s subject) within(set map[line]bool, pos, end token.Pos) bool {
	for at, last := s.line(pos), s.line(end); at.number <= last.number; at.number++ {
		if set[at] {
			return true
		}
	}
	return false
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
