package effects

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
)

// outline lists what the summary of fn takes from its own body, with the names of its callees in
// place of their summaries. It is empty if that cannot be put into words.
func (x *Index) outline(fn *types.Func) string {
	decl, ok := x.decl(fn)
	if !ok {
		return ""
	}
	for n := range ast.Preorder(decl.Node()) {
		if is.A[*ast.TypeSpec](n) { // its name would not show a change
			return ""
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	var text strings.Builder
	callees := x.callees
	x.callees, x.sketch, x.asker = map[callee]summary{}, &text, token.NoPos
	defer func() { x.callees, x.sketch = callees, nil }()
	x.summarizeBody(fn, decl.Node(), Body(decl).Node())
	return text.String()
}

func (x *Index) sketchRisk(risk Risk) {
	if x.sketch != nil && risk != Safe {
		fmt.Fprintln(x.sketch, risk)
	}
}

func (x *Index) sketchLocation(p location) {
	if x.sketch == nil {
		return
	}
	for _, v := range []*types.Var{p.root, p.field} {
		if v != nil {
			fmt.Fprint(x.sketch, x.survey.Key(v))
		}
		fmt.Fprint(x.sketch, ";")
	}
	fmt.Fprintln(x.sketch, p.typ, p.within, p.element, p.entries)
}
