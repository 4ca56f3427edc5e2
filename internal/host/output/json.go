package output

import (
	"encoding/json"
	"io"

	"github.com/perflint/perflint/internal/findings/finding"
)

// The types below spell go/analysis's JSON tree, which x/tools does not export.

type jsonDiagnostic struct {
	Category string `json:"category,omitempty"`
	jsonStep
	Fixes   []jsonFix  `json:"suggested_fixes,omitempty"`
	Related []jsonStep `json:"related,omitempty"`
}

type jsonStep struct {
	Posn    string `json:"posn"`
	End     string `json:"end"`
	Message string `json:"message"`
}

type jsonFix struct {
	Message string     `json:"message"`
	Edits   []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	File  string `json:"filename"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	New   string `json:"new"`
}

// A jsonResult is an analyzer's error on a package, or else its diagnostics.
type jsonResult struct {
	Error       string `json:"error"`
	diagnostics []jsonDiagnostic
}

func (r *jsonResult) MarshalJSON() ([]byte, error) {
	if r.Error != "" {
		return json.Marshal(*r)
	}
	return json.Marshal(r.diagnostics)
}

func (r *Report) writeJSON(w io.Writer) error {
	tree := map[string]map[string]*jsonResult{}
	result := func(pkg, analyzer string) *jsonResult {
		if tree[pkg] == nil {
			tree[pkg] = map[string]*jsonResult{}
		}
		if tree[pkg][analyzer] == nil {
			tree[pkg][analyzer] = &jsonResult{}
		}
		return tree[pkg][analyzer]
	}
	for _, e := range r.Entries {
		to := result(e.Package, e.Rule.Check())
		to.diagnostics = append(to.diagnostics, newJSONDiagnostic(&e.Finding))
	}
	for _, e := range r.Errors {
		to := result(e.Package, e.Analyzer)
		if to.Error != "" {
			to.Error += "\n"
		}
		to.Error += e.Message
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	return encoder.Encode(tree)
}

func newJSONDiagnostic(f *finding.Finding) jsonDiagnostic {
	d := jsonDiagnostic{Category: f.Rule.Name(), jsonStep: newJSONStep(f.Span, f.Message())}
	for _, step := range f.Related {
		d.Related = append(d.Related, newJSONStep(step.Span, step.Message))
	}
	if f.Fix != nil {
		fix := jsonFix{Message: f.Fix.Message}
		for _, edit := range f.Fix.Edits {
			fix.Edits = append(fix.Edits, jsonEdit(edit))
		}
		d.Fixes = []jsonFix{fix}
	}
	return d
}

func newJSONStep(span finding.Span, message string) jsonStep {
	end := finding.Span{File: span.File, Start: span.End}
	return jsonStep{span.String(), end.String(), message}
}
