package fix

import (
	"bytes"
	"slices"

	"github.com/perflint/perflint/internal/finding"
)

// ForSubsets prepares the fixes of one file for a host that applies any subset of them, makes
// identical edits once, and does nothing else. It returns the edits for each fix that goes with
// the earlier ones. The others must wait for the next run.
//
// A fix keeps its own edits where it can. Those that settle the imports only between them, like
// the last two uses of fmt, each get the edits of all of them.
func ForSubsets(name string, src []byte, fixes []*finding.Fix) (map[*finding.Fix][]finding.Edit, error) {
	texts, placed, err := merge(map[string][]byte{name: src}, slices.DeleteFunc(slices.Clone(fixes), func(fix *finding.Fix) bool {
		return !slices.Equal(filesOf(fix), []string{name})
	}))
	if err != nil || len(placed) == 0 {
		return nil, err
	}
	before, err := parse(name, src)
	if err != nil {
		return nil, err
	}
	after, err := parse(name, texts[name])
	if err != nil {
		return nil, err
	}
	result := map[*finding.Fix][]finding.Edit{}
	for _, fix := range placed {
		result[fix] = fix.Edits
	}
	bound := boundByImports(before, after, placed)
	if len(bound) == 0 {
		return result, nil
	}
	var shared []finding.Edit
	start := before.offset(before.syntax.Name.End())
	if imports := after.text[after.offset(after.syntax.Name.End()):after.importsEnd()]; !bytes.Equal(imports, src[start:before.importsEnd()]) {
		shared = append(shared, finding.Edit{File: name, Start: start, End: before.importsEnd(), New: string(imports)})
	}
	for _, fix := range bound {
		shared = append(shared, slices.DeleteFunc(slices.Clone(fix.Edits), before.editsImports)...)
	}
	for _, fix := range bound {
		result[fix] = shared
	}
	return result, nil
}

// boundByImports returns the fixes that must be applied together for the imports to be right.
func boundByImports(before, after source, fixes []*finding.Fix) []*finding.Fix {
	removed := without(before.imports(), after.imports())
	var bound []*finding.Fix
	var first []finding.Edit
	alike := len(removed) == 0
	for _, fix := range fixes {
		imports := slices.DeleteFunc(slices.Clone(fix.Edits), func(e finding.Edit) bool { return !before.editsImports(e) })
		if len(imports) > 0 {
			if first == nil {
				first = imports
			}
			alike = alike && slices.Equal(first, imports)
		}
		if len(imports) > 0 || mayDropUse(before, fix, removed) {
			bound = append(bound, fix)
		}
	}
	if alike {
		return nil
	}
	return bound
}

// mayDropUse reports whether fix replaces text that names one of imports.
func mayDropUse(s source, fix *finding.Fix, imports []importSpec) bool {
	for _, edit := range fix.Edits {
		for _, i := range imports {
			if i.name == "." || bytes.Contains(s.text[edit.Start:edit.End], []byte(i.qualifier())) {
				return true
			}
		}
	}
	return false
}
