package incremental

import (
	"go/ast"

	"github.com/perflint/perflint/internal/code/is"
)

func isTest(source Source) bool { return is.TestFileName(source.Name) }

func (u *Update) skipsIn(source Source) bool { return u.host.Skips != nil && isTest(source) }

// markSkipped marks the functions of test files that the host can do without, and that nothing else
// in those files names.
func (r *Round) markSkipped() {
	skipped := map[string][]func(){} // by name, how to take it back
	var needed []ast.Node
	for i, source := range r.sources {
		if !r.skipsIn(source) {
			continue
		}
		for _, decl := range r.Syntax[i].Decls {
			d := r.declAt(decl.Pos())
			if fn, ok := decl.(*ast.FuncDecl); ok && d.isFunc() && r.host.Skips(source, source.Content()[d.Start:d.End], fn) {
				d.Skipped = true
				skipped[fn.Name.Name] = append(skipped[fn.Name.Name], func() { d.Skipped, needed = false, append(needed, fn) })
			} else {
				needed = append(needed, decl)
			}
		}
	}
	for i := 0; i < len(needed); i++ {
		for _, name := range words(needed[i]) {
			for _, restore := range skipped[name] {
				restore()
			}
			delete(skipped, name)
		}
	}
}
