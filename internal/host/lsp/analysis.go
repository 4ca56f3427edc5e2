package lsp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/explain"
	"github.com/perflint/perflint/internal/host/fix"
)

// An analysis is one look at the files of a job.
type analysis struct {
	*worker
	job     job
	tests   bool
	hints   bool // are made if the settings allow them
	overlay map[string][]byte
}

func (w *worker) newAnalysis(j job) *analysis {
	a := &analysis{worker: w, job: j, tests: w.base.Tests, hints: true, overlay: map[string][]byte{}}
	for _, file := range slices.Backward(j.Files) { // of a file that is open under two names, the last edit counts
		a.overlay[file.Path] = []byte(file.Text)
	}
	return a
}

// A settingsError is a fault in the settings, baseline or profile. Only the user can mend it, and
// nothing else in the editor points to it.
type settingsError struct{ error }

// A verdict is a package with only the findings that the gate admits, and all its costs for hints.
type verdict struct {
	driver.Package
	costs []gate.Verdict
}

// judge analyses files, which share a folder, with edited replacing their open text. Dependencies,
// which the user only reads, are skipped.
func (a *analysis) judge(ctx context.Context, files []string, edited map[string][]byte) ([]verdict, error) {
	if editable, err := a.editable(); err != nil || !editable(files[0]) {
		return nil, err
	}
	request := a.base
	request.Dir, request.Patterns, request.Tests = filepath.Dir(files[0]), files, a.tests
	request.Tags, request.Env = cmp.Or(a.job.Build.Tags, request.Tags), a.job.Build.Env
	request.Overlay = maps.Clone(a.overlay)
	maps.Copy(request.Overlay, edited)

	s, err := request.Settings.For(request.Dir)
	if err != nil {
		return nil, settingsError{err}
	}
	g, err := gate.For(s)
	if err != nil {
		return nil, settingsError{err}
	}
	hints := a.hints && s.Hints
	if hints {
		request.Extras = explain.Extras(files)
	}
	packages, err := a.driver.Run(ctx, request)
	verdicts := make([]verdict, len(packages))
	for i, pkg := range packages {
		judged := g.Judge(pkg.Findings)
		pkg.Findings = gate.Selected(judged)
		if verdicts[i].Package = pkg; hints {
			verdicts[i].costs = gate.Explained(judged)
		}
	}
	return verdicts, err
}

// shown is like judge, without the hints.
func (a *analysis) shown(ctx context.Context, files []string, edited map[string][]byte) (packages []driver.Package, err error) {
	without := *a
	without.hints = false
	verdicts, err := without.judge(ctx, files, edited)
	for _, v := range verdicts {
		packages = append(packages, v.Package)
	}
	return packages, err
}

// folder returns the marks of the open files in dir.
func (a *analysis) folder(ctx context.Context, dir string) result {
	r := result{Generation: a.job.Generation, Files: map[documentURI]fileResult{}}
	var paths []string
	for _, file := range a.job.Files {
		if filepath.Dir(file.Path) == dir {
			r.Files[file.URI] = fileResult{}
			paths = append(paths, file.Path)
		}
	}
	packages, err := a.judge(ctx, paths, nil)
	if _, ok := errors.AsType[settingsError](err); ok {
		r.Notice = notice{err.Error(), true}
		return r
	}
	if err != nil {
		r.Notice = notice{notRefreshed + err.Error(), !a.warned}
		for uri := range r.Files {
			r.Files[uri] = fileResult{Broken: true}
		}
	}
	m := newMarker(a.job)
	for _, pkg := range packages {
		if len(pkg.Errors) > 0 {
			r.Notice = notice{Text: notRefreshed + pkg.Errors[0].Error()}
		}
		for _, file := range a.job.Files {
			if a.covers(pkg.Package, file) {
				marks := m.marks(file.Path, pkg.Findings)
				// If only one check failed, the others still have something to say.
				r.Files[file.URI] = fileResult{pkg.Incomplete && len(marks) == 0, marks, m.hints(file.Path, pkg.costs)}
			}
		}
	}
	if a.tests && slices.ContainsFunc(packages, hasBrokenTests) {
		a.refreshWithoutTests(ctx, dir, r)
	}
	return r
}

func hasBrokenTests(pkg verdict) bool {
	return pkg.Errors != nil && !slices.ContainsFunc(pkg.Errors, func(e driver.Error) bool { return !is.TestFileName(e.Span.File) })
}

// refreshWithoutTests keeps tests that do not compile from holding up the other files in r.
func (a *analysis) refreshWithoutTests(ctx context.Context, dir string, r result) {
	without := *a
	without.tests = false
	for uri, file := range without.folder(ctx, dir).Files {
		if r.Files[uri].Broken && !is.TestFileName(string(uri)) {
			r.Files[uri] = file
		}
	}
}

// covers reports whether pkg was analysed with file's text.
func (a *analysis) covers(pkg driver.Package, file openFile) bool {
	return slices.ContainsFunc(pkg.Files, func(f driver.File) bool { return f.Name == file.Path }) &&
		string(a.overlay[file.Path]) == file.Text
}

const notRefreshed = "findings are not refreshed: "

// fixAll does to one open file what perflint -fix would: fixes are applied until none is left, and
// the result is type-checked.
func (a *analysis) fixAll(ctx context.Context, file openFile) result {
	r := result{Generation: a.job.Generation, FixAll: &fixAllResult{URI: file.URI}}
	path := file.Path
	plan, err := fix.PrepareUnsaved(map[string][]byte{path: []byte(file.Text)},
		func(edited map[string][]byte) ([]driver.Package, error) { return a.shown(ctx, []string{path}, edited) },
		func(name string) bool { return name == path })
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
