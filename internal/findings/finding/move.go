package finding

import "slices"

// Moved returns a copy of f with each position mapped, and its function moved down by some lines.
func (f Finding) Moved(lines int, span func(Span) Span, edit func(Edit) Edit) Finding {
	f.Span, f.Cause, f.Origin, f.Heat.Caller = span(f.Span), span(f.Cause), span(f.Origin), span(f.Heat.Caller)
	if f.Func.Name != "" {
		f.Func.Line, f.Func.EndLine = f.Func.Line+lines, f.Func.EndLine+lines
	}
	f.Also = slices.Clone(f.Also)
	for i := range f.Also {
		f.Also[i] = span(f.Also[i])
	}
	f.Related = slices.Clone(f.Related)
	for i, step := range f.Related {
		f.Related[i].Span, f.Related[i].Origin = span(step.Span), span(step.Origin)
	}
	if f.Fix != nil {
		f.Fix = new(*f.Fix)
		f.Fix.Edits = slices.Clone(f.Fix.Edits)
		for i, e := range f.Fix.Edits {
			f.Fix.Edits[i] = edit(e)
		}
	}
	return f
}
