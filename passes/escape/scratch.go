package escape

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A scratch is storage that is on the heap only because readers or writers are given it. Package io
// forbids them to retain it, so it can serve again once its scope has ended.
type scratch struct {
	*finder
	*rewrite.Fix
	v       *types.Var
	decl    inspector.Cursor // the statement that declares v and nothing else
	loop    inspector.Cursor // before which the storage goes
	pointer string           // the variable that is to point to the storage
	typ     string           // of the storage
}

// maxCleared bounds what a loop reuses. Its first iteration clears what it has just allocated, and
// beyond this size that takes a tenth as long again.
const maxCleared = 4096

// scratchVariable reuses a struct or an array, whose name becomes that of a pointer.
func (f *finder) scratchVariable(site *flow.Site) advice {
	v := site.Source.Var
	if !is.Struct(v.Type()) && !is.Array(v.Type()) || !f.OnlyPassedToIO(site) {
		return advice{}
	}
	def, _ := f.Effects.Def(v)
	s, ok := f.newScratch(def, f.Size(site))
	if !ok || slices.ContainsFunc(f.Effects.Uses(v), needsValue) {
		return advice{}
	}
	if f.hoisted[v.Name()] {
		return advice{} // another fix may declare the name in the same block
	}
	f.hoisted[v.Name()] = true
	s.pointer = v.Name()
	s.Redeclare(v.Name())
	if _, typ, isZero := zeroDeclaration(def); !isZero {
		s.typ = s.Type(v.Type())
		s.ReplaceRange(def.Node().Pos(), def.Parent().Node().(*ast.AssignStmt).Rhs[0].Pos(), "*"+s.pointer+" = ")
	} else if s.typ = f.respell(s.Fix, typ); f.Paths.StartsLoop(s.decl.Node(), s.loop.Node()) {
		s.InsertBefore(s.loop, "var "+v.Name()+" "+s.typ)
		s.Replace(s.decl.Node(), v.Name()+" = "+s.typ+"{}")
		return proven("declare it before the loop and clear it on each iteration", finding.Longer, s.Build())
	} else {
		s.Replace(s.decl.Node(), "*"+s.pointer+" = "+s.typ+"{}")
	}
	s.ThroughPointer(f.Effects.Uses(v))
	return s.acquire()
}

// needsValue reports whether a use would not work alike through a pointer: a loop over the values
// of an array takes a snapshot, and := wants a name.
func needsValue(use effects.Use) bool {
	switch parent := use.Ident.Parent().Node().(type) {
	case *ast.RangeStmt:
		return !is.Blank(parent.Value)
	case *ast.AssignStmt:
		return parent.Tok == token.DEFINE && use.Ident.ParentEdgeKind() == edge.AssignStmt_Lhs
	}
	return false
}

// scratchSlice reuses the array of b := make([]byte, n), for a constant n.
func (f *finder) scratchSlice(site *flow.Site) advice {
	call, ok := site.Source.Node.(*ast.CallExpr)
	if !ok || f.Effects.Builtin(call) != "make" || !is.Bytes(f.TypesInfo.TypeOf(call)) {
		return advice{}
	}
	size, fixedSize := typed.Integer(f.TypesInfo, call.Args[len(call.Args)-1])
	_, fixedLength := typed.Integer(f.TypesInfo, call.Args[1])
	at := f.cursor(call)
	if isFixed := fixedSize && fixedLength; !isFixed || at.ParentEdgeKind() != edge.AssignStmt_Rhs || !f.OnlyPassedToIO(site) {
		return advice{}
	}
	s, ok := f.newScratch(at.Parent().ChildAt(edge.AssignStmt_Lhs, 0), size)
	if !ok {
		return advice{}
	}
	s.pointer, s.typ = s.Fresh(s.v.Name()+"Array"), "["+f.respell(s.Fix, call.Args[len(call.Args)-1])+"]"+s.Builtin("byte")
	length := ""
	if len(call.Args) > 2 {
		length = f.source.Text(call.Args[1])
	}
	s.Replace(call, s.pointer+"[:"+length+"]")
	return s.acquire("*" + s.pointer + " = " + s.typ + "{}")
}

// newScratch starts the fix for the variable that def declares.
func (f *finder) newScratch(def inspector.Cursor, size int64) (s scratch, ok bool) {
	if !def.Valid() {
		return s, false
	}
	name, _ := def.Node().(*ast.Ident)
	s.finder = f
	s.v, _ = f.TypesInfo.Defs[name].(*types.Var)
	if assign, isAssign := def.Parent().Node().(*ast.AssignStmt); isAssign {
		s.decl, ok = def.Parent(), len(assign.Lhs) == 1 && rewrite.InList(def.Parent())
	} else {
		s.decl, _, ok = zeroDeclaration(def)
	}
	if !ok || s.v == nil {
		return s, false
	}
	_, outer := s.v.Parent().Parent().LookupParent(s.v.Name(), token.NoPos)
	switch s.loop = s.outermostLoop(); {
	case !s.loop.Valid(), size > maxCleared:
		return s, false
	case outer != nil:
		return s, false // the pointer would hide it
	case f.Object != nil && f.Model.Inlinable(f.Object):
		return s, false // a caller that inlines the function may know the reader or writer
	case slices.ContainsFunc(f.Effects.Uses(s.v), f.mayBeKeptInOtherBuild):
		return s, false // the model saw only one build
	case f.Paths.HasGoto(s.v.Pos()):
		return s, false // it could repeat the declaration
	}
	s.Fix = f.source.Fix(s.loop, "Reuse "+s.v.Name())
	return s, true
}

func (f *finder) mayBeKeptInOtherBuild(use effects.Use) bool {
	for call := range use.Ident.Enclosing((*ast.CallExpr)(nil)) {
		if f.Effects.CalleesMayVary(call.Node()) {
			return true
		}
	}
	return false
}

// acquire makes the pointer point to storage that earlier iterations have used. A loop that never
// gets there allocates nothing.
//
//	var buf *[8]byte
//	for ... {
//		if buf == nil {
//			buf = new([8]byte)
//		}
func (s scratch) acquire(then ...string) advice {
	allocate := "if " + s.pointer + " == " + s.Builtin("nil") + " {\n\t" + s.pointer + " = " + s.Builtin("new") + "(" + s.typ + ")\n}"
	s.InsertBefore(s.loop, "var "+s.pointer+" *"+s.typ)
	s.InsertBefore(s.decl, append([]string{allocate}, then...)...)
	return proven("allocate it on the first iteration and reuse it", finding.Longer, s.Build())
}

// outermostLoop returns the loop before which the storage goes, or an invalid cursor. The body of a
// loop over a function is a closure, which would have to capture the pointer.
func (s scratch) outermostLoop() (outermost inspector.Cursor) {
	for loop := range effects.Loops(s.decl) {
		if is.RangeOverFunc(s.TypesInfo, loop.Node()) {
			break
		}
		outermost = loop
	}
	return outermost
}
