package fix

import (
	"bytes"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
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
		result[fix] = joinInsertions(fix.Edits)
	}
	bound := boundFixes(before, after, placed)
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
	shared = joinInsertions(shared)
	for _, fix := range bound {
		result[fix] = shared
	}
	return result, nil
}

// boundFixes returns the fixes that must be applied together: those that concern imports and those
// that insert at the same place. There are none if the import edits are all the same and enough.
func boundFixes(before, after source, fixes []*finding.Fix) []*finding.Fix {
	removed := without(before.imports(), after.imports())
	alike := len(removed) == 0
	var first []finding.Edit
	bound, inserter := map[*finding.Fix]bool{}, map[int]*finding.Fix{}
	for _, fix := range fixes {
		var imports []finding.Edit
		for _, edit := range fix.Edits {
			switch other := inserter[edit.Start]; {
			case before.editsImports(edit):
				imports = append(imports, edit)
			case edit.Start < edit.End:
			case other != nil && other != fix:
				bound[other], bound[fix], alike = true, true, false
			default:
				inserter[edit.Start] = fix
			}
		}
		if first == nil {
			first = imports
		}
		alike = alike && (imports == nil || slices.Equal(first, imports))
		bound[fix] = bound[fix] || imports != nil || mayDropUse(before, fix, removed)
	}
	if alike {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(fixes), func(fix *finding.Fix) bool { return !bound[fix] })
}

// joinInsertions makes one edit of the insertions at each place. A host spots a repeated edit only
// if no other lies between the two.
func joinInsertions(edits []finding.Edit) []finding.Edit {
	var joined []finding.Edit
	seen, insertion := map[finding.Edit]bool{}, map[int]int{}
	for _, edit := range edits {
		i, exists := insertion[edit.Start]
		switch {
		case seen[edit]:
		case edit.Start < edit.End:
			joined = append(joined, edit)
		case exists:
			joined[i].New += edit.New
		default:
			insertion[edit.Start] = len(joined)
			joined = append(joined, edit)
		}
		seen[edit] = true
	}
	return joined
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
