package calls

import (
	"go/ast"
	"go/types"
	"path"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A digest is a hash whose constructor the compiler sees through, so that an argument of Sum can
// stay on the stack.
type digest struct{ pkg, constructor, oneShot, size string }

var digests = []digest{
	{"crypto/md5", "New", "Sum", "Size"},
	{"crypto/sha1", "New", "Sum", "Size"},
	{"crypto/sha256", "New", "Sum256", "Size"},
	{"crypto/sha256", "New224", "Sum224", "Size224"},
	{"crypto/sha512", "New", "Sum512", "Size"},
	{"crypto/sha512", "New384", "Sum384", "Size384"},
}

// isPadded reports whether Sum(nil) leaves spare capacity, since the size is none of the allocator's.
func (d digest) isPadded() bool { return d.pkg == "crypto/sha1" || d.size == "Size224" }

// checkSum reports h.Sum(nil) where the digest is not kept.
func (k checker) checkSum(c inspector.Cursor, _ *types.Func) {
	call := c.Node().(*ast.CallExpr)
	receiver, _ := typed.Method(call)
	givesNil := len(call.Args) == 1 && k.TypesInfo.Types[call.Args[0]].IsNil()
	if receiver == nil || !givesNil || !k.isPassing(c) {
		return
	}
	cost := check.Cost{Rule: sumRule, Node: call, What: "Sum(nil) allocates a digest that is not kept", Price: oneAlloc}
	h := k.Effects.Var(receiver)
	d, known := k.digestIn(h)
	switch {
	case !known && k.Paths.At(call.Pos()).Loop == nil:
		return // an array declared here would escape through the interface
	case !known:
		cost.Remedy = finding.Proven("give Sum a slice that the iterations share", finding.Longer)
	case d.isPadded() && !k.fitsStack(c):
		cost.Remedy = finding.Conditional("give Sum a slice on the stack, if nothing slices the digest beyond its length")
	default:
		if cost.Fix = k.oneShot(c, h, d); cost.Fix != nil {
			cost.Remedy = finding.Proven("use "+path.Base(d.pkg)+"."+d.oneShot, finding.AsClear)
			break
		}
		fix := k.src.Fix(c, "Sum into a slice on the stack")
		scratch := fix.Builtin("make") + "([]" + fix.Builtin("byte") + ", 0, " + fix.Qualified(d.pkg, d.size) + ")"
		fix.Replace(call.Args[0], scratch)
		cost.Remedy, cost.Fix = fix.Offer("give Sum "+scratch+", which stays on the stack", finding.Longer)
	}
	k.Record(cost)
}

// digestIn returns the digest that the local variable h holds all its life.
func (k checker) digestIn(h *types.Var) (digest, bool) {
	if h == nil || h.Kind() != types.LocalVar || !k.Effects.Fixed(h) {
		return digest{}, false
	}
	init, _ := k.Effects.Initializer(h)
	for _, d := range digests {
		if typed.CalleeIn(k.TypesInfo, init, d.pkg) == d.constructor {
			return d, k.Model.Inlinable(typed.Callee(k.TypesInfo, init))
		}
	}
	return digest{}, false
}

// oneShot joins three neighbouring statements.
//
//	h := sha256.New()
//	h.Write(data)         sum := sha256.Sum256(data)
//	use(h.Sum(nil))       use(sum[:])
func (k checker) oneShot(sum inspector.Cursor, h *types.Var, d digest) *analysis.SuggestedFix {
	uses := k.Effects.Uses(h)
	def, _ := k.Effects.Def(h)
	write := uses[0].Ident.Parent().Parent()
	if _, name := typed.Method(write.Node()); len(uses) != 2 || name != "Write" || uses[0].Ident.ParentEdgeKind() != edge.SelectorExpr_X {
		return nil
	}
	stmt, discarded := idiom.Statement(write)
	assign, defines := def.Parent().Node().(*ast.AssignStmt)
	before, _ := stmt.PrevSibling()
	after, _ := stmt.NextSibling()
	switch {
	case !discarded || !rewrite.InList(stmt):
		return nil
	case !defines || len(assign.Lhs) != 1 || before != def.Parent():
		return nil
	case after != rewrite.StatementAround(sum) || is.A[*ast.ForStmt](after.Node()):
		return nil // a loop's header would share one digest among its iterations
	case !k.Paths.AlwaysFollows(stmt.Node().Pos(), sum.Node().Pos()):
		return nil // it would finish a digest that is not always wanted
	case k.Paths.HasGoto(stmt.Node().Pos()):
		return nil
	}
	fix := k.src.Fix(stmt, "Use the one-shot sum")
	name := fix.Fresh("sum", "digest")
	fix.DeleteStmt(before)
	fix.ReplaceStmt(stmt, name+" := "+fix.Qualified(d.pkg, d.oneShot)+"("+k.src.Text(write.Node().(*ast.CallExpr).Args[0])+")")
	fix.Replace(sum.Node(), name+"[:]")
	return fix.Build()
}
