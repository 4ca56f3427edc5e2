package heat

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A body is a function, a func literal or the initialiser of package variables.
type body struct {
	syntax ast.Node
	name   string
	rate   rate
	uses   []use // of other bodies, by this one

	weight     int
	weighed    bool
	statements int

	fixed     bool // nothing changes its rate
	test      bool
	generated bool
	setsUp    bool // it is main, or does file, process or network set-up on every call
	chore     bool // it runs seldom, unless hot code calls it
	describes bool // it turns a value into text for a person
	doomed    bool // it can only fail, so its paths say nothing about what it calls
	used      bool // outside tests
	open      bool // code that we cannot see may call it
}

// declare adds the bodies of file's declarations.
func (m *Map) declare(file *ast.File) {
	test := m.forTests || testFile.MatchString(m.pass.Fset.File(file.FileStart).Name())
	generated := m.isGenerated(file)
	for _, decl := range file.Decls {
		b := &body{syntax: decl, test: test, generated: generated}
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			m.describe(b, decl)
		case *ast.GenDecl:
			if decl.Tok != token.VAR {
				continue
			}
		}
		m.bodies[decl] = b
	}
}

func (m *Map) describe(b *body, decl *ast.FuncDecl) {
	b.name = finding.FuncName(decl)
	fn, ok := m.pass.TypesInfo.Defs[decl.Name].(*types.Func)
	if !ok || b.name == "init" {
		b.fixed = true
		return
	}
	traits, isCommand := m.paths.Of(fn), m.pass.Pkg.Name() == "main"
	b.test = b.test || has(fn.Signature().Params(), isTestState)
	b.setsUp = isCommand && b.name == "main"
	b.chore = m.isTool || isChore(b.name, fn)
	b.describes = decl.Recv != nil && fn.Name() == "String"
	b.doomed = traits.Exits || traits.Fails
	b.open = fn.Exported() && (decl.Recv != nil || !isCommand)
	switch hot, cold := m.settings.Marked(m.pass.Pkg.Path(), b.name); {
	case b.test:
	case hot:
		b.rate = b.rate.promised(source{what: "marked hot in the settings"})
	case cold:
		b.fixed = true
	}
}

// isGenerated reports whether a tool maintains the source of file. Cgo marks its copies of the
// user's files as generated, but keeps their comments and points back with a //line directive.
func (m *Map) isGenerated(file *ast.File) bool {
	if !ast.IsGenerated(file) {
		return false
	}
	copied := m.pass.Fset.Position(file.Package).Filename != m.pass.Fset.File(file.Package).Name()
	if copied && strings.Contains(file.Comments[0].List[0].Text, "cmd/cgo") {
		return ast.IsGenerated(&ast.File{Package: file.Package, Comments: file.Comments[1:]})
	}
	return true
}
