package values

import (
	"go/ast"
	"go/token"
	"go/types"
	"weak"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/ssa"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A function relates the syntax of a declaration, with its func literals, to its SSA form.
type function struct {
	values   map[ast.Expr]ssa.Value
	origins  map[ssa.Value]ast.Expr           // the expression that computes a value
	mentions map[ssa.Value][]inspector.Cursor // the local variables that are read for it
}

// functionAt returns the function around pos. It is empty outside of one.
func (v *Values) functionAt(pos token.Pos) *function {
	decl := v.paths.Decl(pos)
	return v.functions.Get(decl, func() *function {
		f := &function{map[ast.Expr]ssa.Value{}, map[ssa.Value]ast.Expr{}, map[ssa.Value][]inspector.Cursor{}}
		if decl, ok := decl.(*ast.FuncDecl); ok {
			v.build(decl, f)
		}
		return f
	})
}

// build gives go/ssa a package of one file, which holds decl and, without bodies or initializers,
// what decl mentions. So the work does not grow with the real package.
func (v *Values) build(decl *ast.FuncDecl, f *function) {
	if v.declared == nil {
		v.findDeclared()
	}
	program := v.program.Value()
	if program == nil {
		program = ssa.NewProgram(v.pass.Fset, ssa.BareInits|ssa.GlobalDebug)
		program.SetNoReturn(func(fn *types.Func) bool { return v.paths.Of(fn).Exits })
		v.program = weak.Make(program)
	}
	self, _ := v.info.Defs[decl.Name].(*types.Func)
	file := *typed.FileAt(v.pass.Files, decl.Pos())
	file.Decls = []ast.Decl{decl}
	seen, reads := map[types.Object]bool{self: true}, map[ast.Expr]inspector.Cursor{}
	for c := range v.declared[self].Parent().Preorder((*ast.Ident)(nil)) {
		id := c.Node().(*ast.Ident)
		switch obj := v.info.Uses[id]; {
		case v.isLocal(id) && !isAssigned(c):
			reads[id] = c
		case is.Global(obj) && !seen[obj]:
			seen[obj] = true
			file.Decls = append(file.Decls, v.stub(program, obj)...)
		}
	}
	info := *v.info
	info.InitOrder = nil
	info.FileVersions = map[*ast.File]string{&file: v.info.FileVersions[typed.FileAt(v.pass.Files, decl.Pos())]}
	pkg := program.CreatePackage(v.pass.Pkg, []*ast.File{&file}, &info, false)
	pkg.Build()
	v.index(f, program.FuncValue(self), reads)
}

func (v *Values) findDeclared() {
	v.declared = map[types.Object]inspector.Cursor{}
	v.root.Inspect([]ast.Node{(*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil)}, func(decl inspector.Cursor) bool {
		for c := range decl.Children() {
			if id, ok := c.Node().(*ast.Ident); ok && v.info.Defs[id] != nil {
				v.declared[v.info.Defs[id]] = c
			}
		}
		return false
	})
}

// stub makes a package-level object known, and returns the declaration that this needs, if any.
func (v *Values) stub(program *ssa.Program, obj types.Object) []ast.Decl {
	switch {
	case !is.A[*types.Func](obj) && !is.A[*types.Var](obj):
		return nil
	case obj.Pkg() != v.pass.Pkg:
		if program.Package(obj.Pkg()) == nil {
			program.CreatePackage(obj.Pkg(), nil, nil, true)
		}
		return nil
	}
	name := v.declared[obj]
	if decl, ok := name.Parent().Node().(*ast.FuncDecl); ok {
		return []ast.Decl{&ast.FuncDecl{Name: decl.Name, Type: decl.Type}}
	}
	spec := &ast.ValueSpec{Names: []*ast.Ident{name.Node().(*ast.Ident)}}
	return []ast.Decl{&ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}}
}

func (v *Values) index(f *function, fn *ssa.Function, reads map[ast.Expr]inspector.Cursor) {
	for _, block := range fn.Blocks {
		for _, instruction := range block.Instrs {
			ref, ok := instruction.(*ssa.DebugRef)
			if !ok || ref.IsAddr {
				continue
			}
			if c, ok := reads[ref.Expr]; ok && f.values[ref.Expr] == nil {
				f.mentions[ref.X] = append(f.mentions[ref.X], c)
			}
			if origin := f.origins[ref.X]; origin == nil && !v.isLocal(ref.Expr) && computes(ref) {
				f.origins[ref.X] = ref.Expr
			}
			if f.values[ref.Expr] == nil { // in x += y, the value read comes first
				f.values[ref.Expr] = ref.X
			}
		}
	}
	for _, literal := range fn.AnonFuncs {
		v.index(f, literal, reads)
	}
}

// computes reports whether ref is for an expression that gives the value, not one that receives it.
func computes(ref *ssa.DebugRef) bool {
	instruction, ok := ref.X.(ssa.Instruction)
	return ok && is.Inside(instruction.Pos(), ref.Expr)
}

func (v *Values) isLocal(e ast.Expr) bool { return is.Local(v.effects.Var(e)) }

func isAssigned(c inspector.Cursor) bool {
	assign, ok := c.Parent().Node().(*ast.AssignStmt)
	return ok && c.Node().Pos() < assign.TokPos && is.PlainAssignment(assign)
}
