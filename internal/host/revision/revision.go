// Package revision tells new findings from those that a git revision already had.
//
// It analyses the revision too, instead of looking at changed lines, because a change to one
// function can put a cost on an untouched line of another. It only reads the repository.
package revision

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/guard"
	"github.com/perflint/perflint/internal/host/driver"
)

// A Revision is a commit of the repository around the working directory.
type Revision struct {
	repo   *repository
	commit string
}

// Open looks up rev, as git spells revisions, in the repository around dir.
func Open(ctx context.Context, dir, rev string) (*Revision, error) {
	repo, err := openRepository(ctx, dir)
	if err != nil {
		return nil, err
	}
	commit, err := repo.commit(ctx, rev)
	return &Revision{repo, commit}, err
}

// A Comparison says how to get the findings of either side.
type Comparison struct {
	Request driver.Request // that gave today's packages
	Run     func(context.Context, driver.Request) ([]driver.Package, error)
	Gate    func(*driver.Package) (*gate.Gate, error)
}

// A Result is today's code as it differs from a revision.
type Result struct {
	// Packages is a copy of today's. A finding that the revision had too is Ignored, and a new cost
	// in hot code has a Change.
	Packages []driver.Package
	Diffs    []guard.Diff   // of the hot functions
	Faults   []driver.Error // of packages that do not build at the revision; all their findings count as new
}

// Compare compares today's packages with the revision.
func (r *Revision) Compare(ctx context.Context, c Comparison, packages []driver.Package) (*Result, error) {
	result := &Result{Packages: slices.Clone(packages)}
	for i := range packages {
		result.Packages[i].Findings = slices.Clone(packages[i].Findings)
	}
	past, err := takeSnapshot(ctx, r.repo, r.commit)
	if err != nil {
		return nil, err
	}
	now, err := judge(c, result.Packages, c.Request.Overlay)
	if err != nil {
		return nil, err
	}
	for _, s := range now {
		if s.renames = past.renames(s.Dir, s.gate.InHeatFile(s.Path), s.source); len(s.renames) > 0 {
			s.gate.PassOnHeat(s.Path, s.renames, s.verdicts)
			s.costs = s.gate.Costs(s.verdicts)
		}
	}
	now = slices.DeleteFunc(now, func(s *side) bool { return !s.hasWork() && !past.touched[s.Dir] })
	oldFiles, err := r.oldFiles(past, now)
	if err != nil {
		return nil, err
	}
	oldPackages, err := c.analyse(ctx, past, oldFiles, now)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil { // a go.mod that was broken must not stop the run on the change that mends it
		result.Faults = []driver.Error{{Message: err.Error()}}
	}
	before, err := judge(c, oldPackages, past.overlay)
	if err != nil {
		return nil, err
	}
	result.Diffs = guardHotCode(past, before, now)
	ignoreOld(past, before, now)
	for _, pkg := range oldPackages {
		result.Faults = append(result.Faults, pkg.Errors...)
	}
	return result, nil
}

// analyse returns the packages that had these files at the revision.
func (c Comparison) analyse(ctx context.Context, past *snapshot, files []string, now []*side) ([]driver.Package, error) {
	if len(files) == 0 {
		return nil, nil
	}
	request := c.Request
	request.Patterns, request.Overlay, request.Lasting, request.AnyFolder = files, past.overlay, true, true
	if past.readsVendorAsModules {
		request.Env = append(slices.Clip(request.Env), "GOFLAGS="+os.Getenv("GOFLAGS")+" -mod=readonly")
	}
	old, err := c.Run(ctx, request)
	// The heat file does not tell which notes are needed of a package that had another import path.
	hasMoved := func(s *side) bool {
		return s.hasHotCost() && !slices.ContainsFunc(old, func(pkg driver.Package) bool { return pkg.Path == s.Path })
	}
	if err == nil && slices.ContainsFunc(now, hasMoved) {
		request.Extras.Notes = true
		old, err = c.Run(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	return old, c.retryWithoutTests(ctx, request, old)
}

// retryWithoutTests replaces the packages of which only the tests do not build. Or else the change
// that mends a test would be blamed for every old cost of its package.
func (c Comparison) retryWithoutTests(ctx context.Context, request driver.Request, old []driver.Package) error {
	if !request.Tests || !slices.ContainsFunc(old, func(pkg driver.Package) bool { return pkg.Incomplete }) {
		return nil
	}
	request.Tests = false
	retried, err := c.Run(ctx, request)
	for _, pkg := range retried {
		i := slices.IndexFunc(old, func(first driver.Package) bool { return first.Incomplete && first.Path == pkg.Path })
		if i >= 0 && !pkg.Incomplete {
			old[i] = pkg
		}
	}
	return err
}

// A side is one version of a package, as the gate sees it.
type side struct {
	*driver.Package
	gate     *gate.Gate
	verdicts []gate.Verdict // on each of Findings
	costs    []guard.Cost
	source   *texts
	renames  guard.Renames // of the heat file's functions, since the revision
}

func judge(c Comparison, packages []driver.Package, overlay map[string][]byte) (sides []*side, err error) {
	source := &texts{overlay, map[string][]string{}}
	for i := range packages {
		s := &side{Package: &packages[i], source: source}
		if s.gate, err = c.Gate(s.Package); err != nil {
			return nil, err
		}
		s.verdicts = s.gate.Judge(s.Findings)
		s.costs = s.gate.Costs(s.verdicts)
		sides = append(sides, s)
	}
	return sides, nil
}

func (s *side) hasHotCost() bool {
	return slices.ContainsFunc(s.costs, func(c guard.Cost) bool { return c.Hot })
}

// hasWork reports whether anything in s needs comparing.
func (s *side) hasWork() bool {
	return s.hasHotCost() || slices.ContainsFunc(s.verdicts, func(v gate.Verdict) bool { return v.Hidden == gate.Shown })
}

// oldFiles returns the files that today's packages had at the revision.
func (r *Revision) oldFiles(past *snapshot, now []*side) ([]string, error) {
	var files []string
	for _, pkg := range now {
		if !r.repo.holds(pkg.Dir) {
			return nil, fmt.Errorf("package %s is not in the repository at %s", pkg.Path, r.repo.absolute("."))
		}
		entries, err := os.ReadDir(pkg.Dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := filepath.Join(pkg.Dir, entry.Name()); filepath.Ext(name) == ".go" && !entry.IsDir() && past.existed(name) {
				files = append(files, name)
			}
		}
		files = append(files, past.origins[pkg.Dir]...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}
