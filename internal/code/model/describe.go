package model

import (
	"go/token"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/survey"
)

// Describe tells all that callers learn here of each function that s covers. It also tells s which
// functions the model reached from it, devirtualized methods among them.
func (m *Model) Describe(s *survey.Survey, tell func(token.Pos, []byte)) error {
	return m.guard(func() {
		for _, f := range m.functions {
			if s.Covers(f.Syntax.Pos()) {
				tell(f.Syntax.Pos(), f.describe(s))
			}
		}
	})
}

func (f *Function) describe(s *survey.Survey) []byte {
	depend := func(summary *flow.Func) {
		if summary != nil && summary.Object != nil {
			s.Depend(f.Syntax.Pos(), summary.Object)
		}
	}
	if f.model.solve(f); f.Graph != nil {
		for i := range f.Graph.Calls {
			depend(f.Graph.Calls[i].Target)
		}
		for needed := range f.Graph.Needs() {
			depend(needed)
		}
	}
	if f.Object == nil {
		return nil
	}
	description := flow.Encode(&f.summary, func(summary *flow.Func) bool {
		depend(summary)
		return f.model.finish(summary)
	})
	if f.summary.Body != nil { // callers in this package inline more of it than importers do
		s.Read(f.Object)
	}
	return description
}
