package driver

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
)

// A listedRun is a run with what go list says of its query.
type listedRun struct {
	*query
	run      *run
	packages []*listed
	err      error
}

func (l *listedRun) isFaulty() bool {
	return l.err != nil || slices.ContainsFunc(l.packages, func(p *listed) bool { return p.Error != nil })
}

// planAll plans a run for each module of a request. One that the go command refuses becomes a
// Package with that error, unless it refuses all.
func (d *Driver) planAll(ctx context.Context, req *Request) (runs []*run, refused []Package, err error) {
	queries, err := splitRequest(req)
	if err != nil {
		return nil, nil, err
	}
	all := joinWorkspaces(inParallel(queries, func(q *query) *listedRun { return d.open(ctx, req, q) }))
	all = inParallel(all, func(l *listedRun) *listedRun { return d.listBest(ctx, req, l) })
	told := map[string]bool{}
	for _, l := range all {
		if l.err == nil {
			if err := l.run.plan(l.packages); err != nil {
				return nil, nil, err
			}
			runs = append(runs, l.run)
		} else if !told[l.err.Error()] {
			told[l.err.Error()], err = true, cmp.Or(err, l.err)
			refused = append(refused, Package{ID: l.dir, Path: l.dir, Errors: []Error{{Message: l.dir + ": " + l.err.Error()}}, Incomplete: true})
		}
	}
	if len(runs) == 0 && len(refused) == 1 {
		return nil, nil, err
	}
	return runs, refused, nil
}

func (d *Driver) open(ctx context.Context, req *Request, q *query) *listedRun {
	r, err := d.newRun(ctx, req, q)
	return &listedRun{query: q, run: r, err: err}
}

func (l *listedRun) list() *listedRun {
	if l.err == nil {
		l.packages, l.err = l.run.list()
	}
	return l
}

// joinWorkspaces makes one query of those for packages in one workspace, which share their
// dependencies. Only the first of all can have relative patterns.
func joinWorkspaces(all []*listedRun) []*listedRun {
	first := map[string]*query{}
	return slices.DeleteFunc(all, func(l *listedRun) bool {
		if l.err != nil || l.files != nil || !inWorkspace(l.run.tool) {
			return false
		}
		q := first[l.run.tool.vars["GOWORK"]]
		if q == nil {
			first[l.run.tool.vars["GOWORK"]] = l.query
			return false
		}
		q.patterns, q.optional = append(q.patterns, l.patterns...), append(q.optional, l.optional...)
		return true
	})
}

// listBest lists a module's folders in that module. If they build only as a dependency of the
// working directory's module, or were downloaded as one, it lists them from there, as go vet does.
func (d *Driver) listBest(ctx context.Context, req *Request, own *listedRun) *listedRun {
	dir, _ := filepath.Abs(req.Dir)
	cwd, root := locate(dir)
	standalone := own.err == nil && own.run.tool.standalone
	if own.root == "" || own.root == root && !standalone {
		return own.list()
	}
	fromCwd := func() *listedRun { return d.listFrom(ctx, req, cwd, own.query) }
	first, second := own.list, fromCwd
	if own.err == nil && own.files == nil && own.run.tool.installed(own.root) {
		first, second = second, first
	}
	if l := first(); !l.isFaulty() {
		return l
	}
	if l := second(); !l.isFaulty() {
		return l
	}
	return own
}

// listFrom lists the folders of q as the go command sees them from another module.
func (d *Driver) listFrom(ctx context.Context, req *Request, dir string, q *query) *listedRun {
	l := d.open(ctx, req, &query{dir: dir, patterns: slices.Clone(q.patterns), files: q.files, ifImported: q.ifImported})
	if l.err != nil {
		return l
	}
	// It takes a replacement inside that module only by its import path.
	modules, _ := localModules(l.run.tool)
	if i := slices.IndexFunc(modules, func(m localModule) bool { return m.dir == q.root && !m.main }); i >= 0 {
		for j, pattern := range l.patterns {
			if within(q.root, pattern) {
				l.patterns[j] = modules[i].path + filepath.ToSlash(pattern[len(q.root):])
			}
		}
	}
	if slices.ContainsFunc(l.list().packages, func(p *listed) bool { return !p.DepOnly && !within(q.root, p.Dir) }) {
		l.err = errors.New("the patterns lead to another copy, such as a vendored one")
	}
	return l
}
