package lsp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/driver"
	"github.com/perflint/perflint/internal/finding"
	"github.com/perflint/perflint/internal/fix"
	"github.com/perflint/perflint/internal/gate"
	"github.com/perflint/perflint/internal/settings"
)

// An analysis is one look at the files of a job.
type analysis struct {
	*worker
	job     job
	overlay map[string][]byte
}

func (w *worker) newAnalysis(j job) *analysis {
	a := &analysis{w, j, map[string][]byte{}}
	for _, file := range j.Files {
		a.overlay[file.Path] = []byte(file.Text)
	}
	return a
}

// A settingsError is a fault in the settings, baseline or profile. Only the user can mend it, and
// nothing else in the editor points to it.
type settingsError struct{ error }

// shown analyses files, which share a folder, with edited replacing their open text. The packages
// hold only the findings that the gate admits.
func (a *analysis) shown(ctx context.Context, files []string, edited map[string][]byte) ([]driver.Package, error) {
	request := a.base
	request.Dir, request.Patterns = filepath.Dir(files[0]), files
	request.Tags, request.Env = cmp.Or(a.job.Build.Tags, request.Tags), a.job.Build.Env
	request.Overlay = maps.Clone(a.overlay)
	maps.Copy(request.Overlay, edited)

	s, err := settings.For(request.Dir)
	if err != nil {
		return nil, settingsError{err}
	}
	g, err := gate.For(s)
	if err != nil {
		return nil, settingsError{err}
	}
	packages, err := a.driver.Run(ctx, request)
	for i := range packages {
		packages[i].Findings = g.Select(packages[i].Findings)
	}
	return packages, err
}

// folder returns the marks of the open files in dir. Dependencies that the user only reads get none.
func (a *analysis) folder(ctx context.Context, dir string) result {
	r := result{Generation: a.job.Generation, Files: map[string]fileResult{}}
	var files []string
	for _, file := range a.job.Files {
		if filepath.Dir(file.Path) == dir {
			r.Files[file.Path] = fileResult{}
			files = append(files, file.Path)
		}
	}
	editable, err := a.editable()
	if err != nil {
		r.Notice = notice{err.Error(), true}
		return r
	}
	if !editable(files[0]) {
		return r
	}
	packages, err := a.shown(ctx, files, nil)
	if _, ok := errors.AsType[settingsError](err); ok {
		r.Notice = notice{err.Error(), true}
		return r
	}
	if err != nil {
		r.fail(files, err)
	}
	m := newMarker(a.job)
	for _, pkg := range packages {
		if len(pkg.Errors) > 0 {
			r.fail(among(files, pkg), pkg.Errors[0])
			continue
		}
		for _, path := range among(files, pkg) {
			r.Files[path] = fileResult{Marks: m.marks(path, pkg.Findings)}
		}
	}
	return r
}

func (r *result) fail(files []string, err error) {
	r.Notice = notice{Text: "findings are not refreshed: " + err.Error()}
	for _, path := range files {
		r.Files[path] = fileResult{Broken: true}
	}
}

// among returns the files that belong to pkg.
func among(files []string, pkg driver.Package) []string {
	return slices.DeleteFunc(slices.Clone(files), func(path string) bool {
		return !slices.ContainsFunc(pkg.Files, func(f driver.File) bool { return f.Name == path })
	})
}

// fixAll does to one open file what perflint -fix would: fixes are applied until none is left, and
// the result is type-checked.
func (a *analysis) fixAll(ctx context.Context, path string) result {
	r := result{Generation: a.job.Generation, FixAll: &fixAllResult{Path: path}}
	editable, err := a.editable()
	if err != nil || !editable(path) {
		return r
	}
	plan, err := fix.PrepareUnsaved(map[string][]byte{path: a.overlay[path]},
		func(edited map[string][]byte) ([]driver.Package, error) { return a.shown(ctx, []string{path}, edited) },
		func(file string) bool { return file == path })
	if err == nil {
		err = errors.Join(plan.Problems...)
		for _, c := range plan.Changes {
			r.FixAll.Edits = newText(string(c.Old), a.job.Encoding).editsTo(string(c.New))
		}
	}
	if err != nil {
		r.Notice = notice{Text: "fixing " + path + ": " + err.Error()}
	}
	return r
}

// inFile reports whether f has a fix that edits nothing but its own file.
func inFile(f *finding.Finding) bool {
	return f.Fix != nil && !slices.ContainsFunc(f.Fix.Edits, func(e finding.Edit) bool { return e.File != f.Span.File })
}
