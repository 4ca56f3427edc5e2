package explain

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/nearest"
)

// findFunction reads PKG.FUNC, where PKG is an import path, a folder or the name of a package below
// the working directory, and FUNC is F, T.M or (*T).M.
func findFunction(ctx context.Context, arg, tags string) (*Target, error) {
	config := &packages.Config{Context: ctx, Mode: packages.NeedName | packages.NeedFiles, Tests: true}
	if tags != "" {
		config.BuildFlags = []string{"-tags=" + tags}
	}
	spelled := strings.NewReplacer("(*", "", "(", "", ")", "").Replace(arg)
	var known []string
	// An import path can have dots too, so any dot after the last slash may end it.
	for dot := strings.LastIndexByte(spelled, '/') + 1; dot < len(spelled); dot++ {
		if spelled[dot] != '.' {
			continue
		}
		pkg, name := cmp.Or(spelled[:dot], "."), spelled[dot+1:]
		for files, err := range candidates(config, pkg) {
			if err != nil {
				return nil, err
			}
			for _, file := range files {
				functions := functionsOf(file)
				if lines, ok := functions[name]; ok {
					t, err := open(file)
					if err == nil {
						t.First, t.Last = lines[0], lines[1]
					}
					return t, err
				}
				for other := range functions {
					known = append(known, spelled[:dot+1]+other)
				}
			}
		}
	}
	if len(known) == 0 {
		return nil, fmt.Errorf("%s is neither a Go file nor a function of a known package; want FILE[:LINE] or PKG.FUNC", arg)
	}
	slices.Sort(known)
	return nil, fmt.Errorf("there is no function %s in this build; the nearest is %s", arg, nearest.Name(spelled, known))
}

// candidates yields the files of each package that pkg may mean, the likeliest first.
func candidates(config *packages.Config, pkg string) iter.Seq2[[]string, error] {
	patterns := []string{pkg}
	if info, err := os.Stat(pkg); err == nil && info.IsDir() && !filepath.IsAbs(pkg) {
		patterns[0] = "./" + pkg
	}
	if token.IsIdentifier(pkg) {
		patterns = append(patterns, "./...")
	}
	return func(yield func([]string, error) bool) {
		for _, pattern := range patterns {
			found, err := packages.Load(config, "pattern="+pattern)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, p := range found {
				isMeant := (pattern != "./..." || p.Name == pkg) && !strings.HasSuffix(p.ID, ".test")
				if isMeant && !yield(p.GoFiles, nil) {
					return
				}
			}
		}
	}
}

// functionsOf returns the first and last line of each function in a file, by its name without a star.
func functionsOf(name string) map[string][2]int {
	fset, functions := token.NewFileSet(), map[string][2]int{}
	file, _ := parser.ParseFile(fset, name, nil, parser.SkipObjectResolution) // the analysis reports any error
	if file == nil {
		return nil
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			functions[baseline.FuncKey(finding.FuncName(fn))] = [2]int{fset.PositionFor(fn.Pos(), false).Line, fset.PositionFor(fn.End(), false).Line}
		}
	}
	return functions
}
