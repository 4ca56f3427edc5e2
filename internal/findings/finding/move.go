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
	f.Fix = f.Fix.moved(edit)
	if f.Room != nil {
		f.Room = new(*f.Room)
		f.Room.Fix, f.Room.Exits = f.Room.Fix.moved(edit), slices.Clone(f.Room.Exits)
		for i, exit := range f.Room.Exits {
			f.Room.Exits[i] = span(exit)
		}
	}
	return f
}

func (fix *Fix) moved(edit func(Edit) Edit) *Fix {
	if fix == nil {
		return nil
	}
	fix = &Fix{Message: fix.Message, Edits: slices.Clone(fix.Edits)}
	for i, e := range fix.Edits {
		fix.Edits[i] = edit(e)
	}
	return fix
}
