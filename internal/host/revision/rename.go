package revision

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/guard"
	"github.com/perflint/perflint/internal/findings/heatfile"
)

// renames finds those of some functions of a folder that have other names today. As git does for files,
// it takes the new function that shares most lines, if that is half of those of the shorter one.
func (s *snapshot) renames(dir string, names []string, now *texts) guard.Renames {
	if !s.touched[dir] || len(heatfile.Undeclared(dir, names, false)) == 0 {
		return nil
	}
	was, is := functions{}, functions{}
	for file := range s.overlay {
		if filepath.Ext(file) == ".go" && s.folderToday(file) == dir {
			was.add(s.source.lines(file))
			is.add(now.lines(file))
		}
	}
	renames, added := guard.Renames{}, slices.Sorted(maps.Keys(is))
	added = slices.DeleteFunc(added, func(name string) bool { return was[name] != nil })
	for _, name := range names {
		if was[name] == nil || is[name] != nil {
			continue
		}
		most := 0
		for _, successor := range added {
			_, inBoth := baseline.Pair(was[name], is[successor], strings.TrimSpace)
			shared := len(slices.DeleteFunc(inBoth, func(paired bool) bool { return !paired }))
			if shared > most && 2*shared >= min(len(was[name]), len(is[successor])) {
				most, renames[name] = shared, successor
			}
		}
	}
	return renames
}

// functions holds, by name, the lines of each function that say something of it, from its parameters on.
type functions map[string][]string

func (f functions) add(lines []string) {
	fset, text := token.NewFileSet(), strings.Join(lines, "\n")
	file, _ := parser.ParseFile(fset, "", text, parser.SkipObjectResolution) // a partial tree will do
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Body == nil {
			continue
		}
		source, name := fset.File(fn.Pos()), baseline.FuncKey(finding.FuncName(fn))
		body := text[source.Offset(fn.Type.Params.Pos()):source.Offset(fn.End())]
		f[name] = slices.DeleteFunc(strings.Split(strings.Replace(body, "{", "\n", 1), "\n"), func(line string) bool {
			return strings.Trim(line, " \t{})") == ""
		})
	}
}
