package heatfile

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/modtree"
)

// Undeclared returns those of some functions, named as in Func, that no Go file of a folder
// declares, whatever its build constraints. It looks in the test files or in the others.
func Undeclared(dir string, names []string, tests bool) map[string]bool {
	missing := make(map[string]bool, len(names))
	for _, name := range names {
		missing[name] = true
	}
	paths := slices.DeleteFunc(modtree.GoFiles(dir), func(path string) bool { return is.TestFileName(path) != tests })
	// Every run asks, and parsing would take longer than the rest of an unchanged one. So it is only
	// for what skimming has not found.
	var source bytes.Buffer
	for _, search := range []func([]byte, map[string]bool){skim, parse} {
		for i := 0; i < len(paths) && len(missing) > 0; i++ {
			if file, err := os.Open(paths[i]); err == nil {
				source.Reset()
				source.ReadFrom(file)
				file.Close()
				search(source.Bytes(), missing)
			}
		}
	}
	return missing
}

// skim deletes from missing the functions that source declares in gofmt's layout.
func skim(source []byte, missing map[string]bool) {
	var name []byte
	for rest, found := source, true; ; {
		if _, rest, found = bytes.Cut(rest, []byte("\nfunc ")); !found {
			return
		}
		name = name[:0]
		if receiver, method, ok := bytes.Cut(rest, []byte(") ")); ok && rest[0] == '(' {
			receiver, _, _ = bytes.Cut(receiver, []byte("["))
			name, rest = append(append(name, receiver[bytes.LastIndexAny(receiver, "( *")+1:]...), '.'), method
		}
		name = append(name, rest[:max(bytes.IndexAny(rest, "(["), 0)]...)
		delete(missing, string(name))
	}
}

func mentionsAny(source []byte, names map[string]bool) bool {
	for name := range names {
		if bytes.Contains(source, []byte(name[strings.LastIndexByte(name, '.')+1:])) {
			return true
		}
	}
	return false
}

func parse(source []byte, missing map[string]bool) {
	if !mentionsAny(source, missing) {
		return
	}
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution) // a partial tree will do
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			delete(missing, baseline.FuncKey(finding.FuncName(fn)))
		}
	}
}
