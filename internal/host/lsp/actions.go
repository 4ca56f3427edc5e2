package lsp

import (
	"slices"
	"strconv"
)

// codeActions returns our actions for a range. They are offered only for text as it was analysed.
// If incomplete, the editor cannot resolve an action that still lacks its edit.
func (s *server) codeActions(params codeActionParams) (actions []codeAction, incomplete bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.docs[params.TextDocument.URI.path()]
	if d == nil || d.analysed != s.generation {
		return nil, false
	}
	var ignores []codeAction
	fixable := 0
	for _, m := range d.marks {
		if m.Fix != nil {
			fixable++
		}
		if !params.wants(quickFix) || !params.reaches(m.Diagnostic.Range) {
			continue
		}
		if m.Fix != nil {
			fix := s.quickFix(d, m, m.FixTitle, m.Fix)
			fix.IsPreferred = true
			actions = append(actions, fix)
		}
		title := "Ignore " + m.Diagnostic.Code + " at line " + strconv.Itoa(m.Diagnostic.Range.Start.Line+1)
		if m.Ignore != nil && (len(ignores) == 0 || ignores[len(ignores)-1].Title != title) {
			ignores = append(ignores, s.quickFix(d, m, title, m.Ignore))
		}
	}
	switch {
	case fixable > 1 && len(actions) > 0: // a light bulb would leave a source action out
		actions = append(actions, d.action(fixAllTitle, quickFix))
	case fixable > 0 && params.wants(fixAll):
		actions = append(actions, d.action(fixAllTitle, fixAll))
	default:
		return append(actions, ignores...), false
	}
	return append(actions, ignores...), !slices.Contains(s.client.TextDocument.CodeAction.ResolveSupport.Properties, "edit")
}

const fixAllTitle = "Fix all perflint findings in this file"

// fixAllAction returns that action if the document is open, whatever is known of its findings.
func (s *server) fixAllAction(uri documentURI) []codeAction {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.docs[uri.path()]; d != nil {
		return []codeAction{d.action(fixAllTitle, fixAll)}
	}
	return nil
}

func (d *document) action(title string, kind actionKind) codeAction {
	return codeAction{Title: title, Kind: kind, Data: actionData{new(d.documentVersion)}}
}

func (s *server) quickFix(d *document, m mark, title string, edits []textEdit) codeAction {
	a := d.action(title, quickFix)
	a.Diagnostics, a.Edit = []diagnostic{m.Diagnostic}, s.workspaceEdit(d.documentVersion, edits)
	return a
}

// workspaceEdit names the version where it can, so that the editor refuses the edits once stale.
func (s *server) workspaceEdit(v documentVersion, edits []textEdit) *workspaceEdit {
	if s.client.Workspace.WorkspaceEdit.DocumentChanges {
		return &workspaceEdit{DocumentChanges: []documentEdit{{v, edits}}}
	}
	return &workspaceEdit{Changes: map[documentURI][]textEdit{v.URI: edits}}
}

// wants reports whether the editor asks for a kind. As in gopls, moving the cursor asks only for
// quick fixes.
func (p codeActionParams) wants(kind actionKind) bool {
	if len(p.Context.Only) == 0 {
		return kind == quickFix || p.Context.TriggerKind != triggerAutomatic
	}
	return slices.ContainsFunc(p.Context.Only, func(k actionKind) bool { return k.covers(kind) })
}

// reaches reports whether the request is on a line of s. Terminal editors show a diagnostic for
// its whole line, and the cursor may be anywhere on it.
func (p codeActionParams) reaches(s span) bool {
	last := p.Range.End.Line
	if p.Range.End.Character == 0 && last > p.Range.Start.Line {
		last--
	}
	return p.Range.Start.Line <= s.End.Line && s.Start.Line <= last
}
