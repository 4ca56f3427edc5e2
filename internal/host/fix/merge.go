// Package fix applies the fixes of findings.
//
// Each fix is right when applied alone. Merging picks fixes that are also right together, and
// leaves the others to a next round, in which the checks have seen the new text.
package fix

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

// Merge returns src, the text of the named file, after one round of fixes. It leaves out a fix that
// edits another file or clashes with an earlier fix. The result has the imports that it needs and
// src's line ends and byte-order mark, and is gofmt-clean if src is. It is not type-checked.
func Merge(name string, src []byte, fixes []*finding.Fix) ([]byte, error) {
	fixes = slices.DeleteFunc(slices.Clone(fixes), func(fix *finding.Fix) bool {
		return !slices.Equal(filesOf(fix), []string{name})
	})
	texts, applied, err := merge(map[string][]byte{name: src}, fixes)
	if err == nil && len(applied) == 0 {
		return src, nil
	}
	return texts[name], err
}

// merge returns the fixes that go together, and the new text of the files that they edit. The first
// fix is always among them.
func merge(sources map[string][]byte, fixes []*finding.Fix) (map[string][]byte, []*finding.Fix, error) {
	fixes = distinct(fixes)
	for {
		files, placed, err := place(sources, fixes)
		if err != nil {
			return nil, nil, err
		}
		waiting := nameClashes(files)
		if len(waiting) == 0 {
			texts, err := finish(files)
			return texts, placed, err
		}
		fixes = nil
		for i, fix := range placed {
			if !waiting[i] {
				fixes = append(fixes, fix)
			}
		}
	}
}

func distinct(fixes []*finding.Fix) []*finding.Fix {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(fixes), func(fix *finding.Fix) bool {
		key := identity(fix)
		duplicate := seen[key]
		seen[key] = true
		return duplicate
	})
}

func identity(fix *finding.Fix) string { return fmt.Sprintf("%#v", fix.Edits) }

// filesOf returns the names of the files that fix edits, sorted.
func filesOf(fix *finding.Fix) []string {
	var names []string
	for _, edit := range fix.Edits {
		names = append(names, edit.File)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A file is the state of one file in a round.
type file struct {
	name          string
	before, after source
	edits         edits
	imports       importChanges
}

// place applies each fix that overlaps no earlier one. It returns the edited files, sorted by name.
func place(sources map[string][]byte, fixes []*finding.Fix) (edited []*file, placed []*finding.Fix, err error) {
	files := map[string]*file{}
	for _, fix := range fixes {
		for _, name := range filesOf(fix) {
			if files[name] == nil {
				files[name] = &file{name: name}
				if files[name].before, err = parse(name, sources[name]); err != nil {
					return nil, nil, err
				}
			}
		}
		if slices.ContainsFunc(filesOf(fix), func(name string) bool { return files[name].clashes(fix) }) {
			continue
		}
		for _, name := range filesOf(fix) {
			if err := files[name].add(fix, len(placed)); err != nil {
				return nil, nil, err
			}
		}
		placed = append(placed, fix)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if f := files[name]; len(f.edits) > 0 {
			if err := f.splice(); err != nil {
				return nil, nil, err
			}
			edited = append(edited, f)
		}
	}
	return edited, placed, nil
}

// split returns the edits of fix to make in f, and those of its edits that concern imports. Only
// the first fix that changes imports makes such edits. The others would overlap or repeat them.
func (f *file) split(fix *finding.Fix) (made, imports []finding.Edit) {
	for _, edit := range fix.Edits {
		if edit.File != f.name {
			continue
		}
		isImport := f.before.editsImports(edit)
		if isImport {
			imports = append(imports, edit)
		}
		if !isImport || !f.imports.edited {
			made = append(made, edit)
		}
	}
	return made, imports
}

func (f *file) clashes(fix *finding.Fix) bool {
	made, _ := f.split(fix)
	return slices.ContainsFunc(made, f.edits.clash)
}

func (f *file) add(fix *finding.Fix, owner int) error {
	made, imports := f.split(fix)
	f.edits.add(made, owner)
	return f.imports.note(f.before, imports)
}

func (f *file) splice() error {
	text, err := f.edits.apply(f.before.text, layoutOf(f.before.text))
	if err == nil {
		f.after, err = parse(f.name, text)
	}
	return err
}

// finish settles the imports and the formatting of files.
func finish(files []*file) (map[string][]byte, error) {
	texts := map[string][]byte{}
	for _, f := range files {
		l := layoutOf(f.before.text)
		text, err := f.imports.settle(f.before, f.after, l)
		if err == nil && l.isFormatted(f.before.text) {
			text, err = l.format(text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		texts[f.name] = text
	}
	return texts, nil
}

// A source is the text of a file and its syntax, with identifiers resolved within the file.
type source struct {
	text   []byte
	fset   *token.FileSet
	syntax *ast.File
}

func parse(name string, text []byte) (source, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, text, parser.ParseComments)
	return source{text, fset, syntax}, err
}

func (s source) offset(pos token.Pos) int { return int(pos - s.syntax.FileStart) }
