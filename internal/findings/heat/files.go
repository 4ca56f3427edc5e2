package heat

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// OfFile returns why all of the file around pos is cold, unless a directive says otherwise.
func (m *Map) OfFile(pos token.Pos) finding.Coldness { return m.coldFiles()[m.pass.Fset.File(pos)] }

func (m *Map) findColdFiles() map[*token.File]finding.Coldness {
	files := map[*token.File]finding.Coldness{}
	for _, file := range m.pass.Files {
		if is.TestFile(m.pass.Fset, file.FileStart) || m.supportsTests(file) {
			files[m.pass.Fset.File(file.FileStart)] = finding.TestCode
		} else if isGenerated(file) {
			files[m.pass.Fset.File(file.FileStart)] = finding.Generated
		}
	}
	return files
}

// supportsTests is the one rule for test code outside _test.go files: a function of the file takes
// a type of package testing, such as *testing.T.
func (m *Map) supportsTests(file *ast.File) bool {
	isTestState := func(param *ast.Field) bool {
		name := typed.Name(m.pass.TypesInfo.TypeOf(param.Type))
		return name != nil && is.From("testing", name)
	}
	return slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && slices.ContainsFunc(fn.Type.Params.List, isTestState)
	})
}

// isGenerated reports whether a tool maintains the source of file. Cgo marks its copies of the
// user's files as generated, but keeps their comments.
func isGenerated(file *ast.File) bool {
	if typed.CopiedByCgo(file) {
		file = &ast.File{Package: file.Package, Comments: file.Comments[1:]}
	}
	return ast.IsGenerated(file)
}
