package model

import (
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/survey"
)

// Describe implements survey.Describer. It also tells the survey which functions the model reached
// from each, devirtualized methods among them.
func (m *Model) Describe(tell func(survey.Description)) error {
	return m.guard(func() {
		for _, f := range m.functions {
			if m.survey.Covers(f.Syntax.Pos()) {
				f.describe(tell)
			}
		}
	})
}

func (f *Function) describe(tell func(survey.Description)) {
	s := f.model.survey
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
		return
	}
	fact := Summary(flow.Encode(&f.summary, func(summary *flow.Func) bool {
		depend(summary)
		return f.model.finish(summary)
	}))
	description := survey.Description{Object: f.Object, Fact: &fact, Inlined: f.summary.Body != nil}
	if f.first != nil && f.first.Inner != nil {
		description.Via = f.first.Inner.Object
	}
	tell(description)
}
