package effects

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/skeleton"
	"github.com/perflint/perflint/internal/code/typed"
)

// An outline is what some files declare and mention, by name alone: they are not type-checked.
type outline map[string]bool

// The entries of an outline are one of these and a name.
const (
	declared  = "declared " // "name" at package level, or "Type.method"
	extended  = "extended " // a type with an exported method
	mentioned = "mentioned "
	built     = "built " // mentioned outside the tests
)

// otherFiles are some files that are parsed only once a question is about a name in their text.
type otherFiles []*otherFile

type otherFile struct {
	skeleton func() *otherText // enough to tell what it declares
	whole    *otherText
}

type otherText struct {
	text     []byte
	outline  func() outline
	searches atomic.Int64
}

// has reports whether the outline of any file has an entry.
func (files otherFiles) has(entry string) bool {
	name := []byte(entry[strings.LastIndexAny(entry, " .")+1:])
	isMention := strings.HasPrefix(entry, mentioned) || strings.HasPrefix(entry, built)
	return slices.ContainsFunc(files, func(f *otherFile) bool {
		t := f.whole
		if !isMention {
			t = f.skeleton()
		}
		const searchesPerParse = 100 // take about as long
		return (t.searches.Add(1) > searchesPerParse || bytes.Contains(t.text, name)) && t.outline()[entry]
	})
}

// readOtherFiles reads the package's files for other builds, and its tests if asked to. Tests
// count even if they are under analysis, so that every host gives the same answers.
func readOtherFiles(pass *analysis.Pass, withTests bool) (files otherFiles) {
	if len(pass.Files) == 0 {
		return nil
	}
	analysed := map[string]bool{}
	for _, file := range pass.Files {
		analysed[filepath.Base(sourceName(pass.Fset, file))] = true
	}
	dir := filepath.Dir(sourceName(pass.Fset, pass.Files[0]))
	entries, _ := os.ReadDir(dir) // the host has just listed it
	names := map[string]bool{}
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	for _, name := range pass.IgnoredFiles { // which an editor may not have saved yet
		names[filepath.Base(name)] = true
	}
	for name := range names {
		isTest := is.TestFileName(name)
		wanted := !analysed[name]
		if isTest {
			wanted = withTests
		}
		if filepath.Ext(name) != ".go" || !wanted {
			continue
		}
		// A test is read anew, because the host may have left out its bodies.
		text := readOther(pass, filepath.Join(dir, name))
		files = append(files, &otherFile{
			skeleton: sync.OnceValue(func() *otherText { return newOtherText(skeleton.Of(text), pass.Pkg.Name(), isTest) }),
			whole:    newOtherText(text, pass.Pkg.Name(), isTest),
		})
	}
	return files
}

func newOtherText(text []byte, pkg string, isTest bool) *otherText {
	return &otherText{text: text, outline: sync.OnceValue(func() outline {
		o := outline{} // any part that parses counts
		if file, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution); file.Name.Name == pkg {
			o.add(file, isTest)
		}
		return o
	})}
}

// readOther returns the text of a file, which is empty if it cannot be read.
func readOther(pass *analysis.Pass, name string) []byte {
	text, err := pass.ReadFile(name)
	if err != nil { // go vet lets a pass read only the files that it was given
		text, _ = os.ReadFile(name)
	}
	return text
}

func (o outline) add(file *ast.File, isTest bool) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if receiver := typed.ReceiverName(decl); receiver == "" {
				o[declared+decl.Name.Name] = true
			} else {
				o[declared+receiver+"."+decl.Name.Name] = true
				o[extended+receiver] = o[extended+receiver] || decl.Name.IsExported()
			}
		case *ast.GenDecl:
			for name := range definitions(decl) {
				o[declared+name.Name] = true
			}
		}
	}
	for n := range ast.Preorder(file) {
		if id, ok := n.(*ast.Ident); ok {
			o[mentioned+id.Name] = true
			o[built+id.Name] = o[built+id.Name] || !isTest
		}
	}
}

// sourceName returns the path of file, or of the one that cgo made it from.
func sourceName(fset *token.FileSet, file *ast.File) string {
	return fset.PositionFor(file.Package, typed.CopiedByCgo(file)).Filename
}

// nowhere is a build that no file name with a system or an architecture in it matches.
var nowhere = build.Context{
	GOOS: "none", GOARCH: "none",
	OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil },
}

// Constrained reports whether some builds of the package leave file out.
func Constrained(fset *token.FileSet, file *ast.File) bool {
	name := filepath.Base(sourceName(fset, file))
	if everywhere, _ := nowhere.MatchFile("", name); !everywhere || typed.CopiedByCgo(file) || is.TestFileName(name) {
		return true
	}
	isConstraint := func(c *ast.Comment) bool { return constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text) }
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		if slices.ContainsFunc(group.List, isConstraint) {
			return true
		}
	}
	return false
}
