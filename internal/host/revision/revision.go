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
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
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
	Select  func(*driver.Package) ([]finding.Finding, error)
}

// IgnoreOld returns a copy of packages in which the selected findings are Ignored if they were
// selected at the revision too. It also returns the errors of the packages that do not build at
// the revision. All their findings count as new.
func (r *Revision) IgnoreOld(ctx context.Context, c Comparison, packages []driver.Package) ([]driver.Package, []driver.Error, error) {
	packages = slices.Clone(packages)
	for i := range packages {
		packages[i].Findings = slices.Clone(packages[i].Findings)
	}
	faults, err := r.markOld(ctx, c, packages)
	return packages, faults, err
}

func (r *Revision) markOld(ctx context.Context, c Comparison, packages []driver.Package) ([]driver.Error, error) {
	past, err := takeSnapshot(ctx, r.repo, r.commit)
	if err != nil {
		return nil, err
	}
	now, err := sitesOf(c, packages, &texts{overlay: c.Request.Overlay})
	if err != nil {
		return nil, err
	}
	request := c.Request
	request.Overlay = past.overlay
	if request.Patterns, err = r.oldFiles(past, now); err != nil || len(request.Patterns) == 0 {
		return nil, err
	}
	oldPackages, err := c.Run(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("analysing the revision: %w", err)
	}
	oldTexts := &texts{overlay: past.overlay}
	before, err := sitesOf(c, oldPackages, oldTexts)
	if err != nil {
		return nil, err
	}
	before = append(before, measuredAgain(now, before, oldPackages, oldTexts)...)
	for i, s := range before {
		if name, ok := past.renamed[s.recorded.Span.File]; ok {
			before[i].id.Package = filepath.Dir(name)
		}
	}
	// Of several identical costs, the new one is that whose surroundings are new.
	_, old := baseline.Pair(before, now,
		func(s site) likeness { return likeness{s.id, s.above + s.line + s.below} },
		func(s site) likeness { return likeness{s.id, s.line} },
		func(s site) likeness { return likeness{s.id, strings.TrimSpace(s.line)} },
		func(s site) likeness { return likeness{s.id, ""} })
	for i, s := range now {
		s.recorded.Ignored = old[i]
	}
	var faults []driver.Error
	for _, pkg := range oldPackages {
		faults = append(faults, pkg.Errors...)
	}
	return faults, nil
}

// oldFiles returns the files, as of the revision, of the packages that have sites today.
func (r *Revision) oldFiles(past *snapshot, now []site) ([]string, error) {
	var files []string
	for i, s := range now {
		if i > 0 && s.pkg == now[i-1].pkg {
			continue
		}
		if !r.repo.holds(s.pkg.Dir) {
			return nil, fmt.Errorf("package %s is not in the repository at %s", s.pkg.Path, r.repo.absolute("."))
		}
		entries, err := os.ReadDir(s.pkg.Dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := filepath.Join(s.pkg.Dir, entry.Name()); filepath.Ext(name) == ".go" && !entry.IsDir() && past.existed(name) {
				files = append(files, name)
			}
		}
		files = append(files, past.origins[s.pkg.Dir]...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// A site is a selected finding with what identifies it across revisions.
type site struct {
	pkg      *driver.Package
	recorded *finding.Finding // in pkg.Findings
	measured bool             // by a profile

	id                 baseline.ID // with the folder as its Package, which outlasts a new module path
	above, line, below string
}

type likeness struct {
	id   baseline.ID
	text string
}

func newSite(pkg *driver.Package, f *finding.Finding, source *texts) site {
	line := func(offset int) string { return source.line(f.Span.File, f.Span.Start.Line+offset) }
	s := site{pkg: pkg, recorded: f, id: baseline.IDOf(f), above: line(-1), line: line(0), below: line(1)}
	s.id.Package = pkg.Dir
	return s
}

func sitesOf(c Comparison, packages []driver.Package, source *texts) ([]site, error) {
	var sites []site
	for i := range packages {
		pkg := &packages[i]
		selected, err := c.Select(pkg)
		if err != nil {
			return nil, err
		}
		for _, f := range selected {
			at, _ := slices.BinarySearchFunc(pkg.Findings, f, finding.Compare)
			for pkg.Findings[at].Span != f.Span { // Compare does not look at ends
				at++
			}
			s := newSite(pkg, &pkg.Findings[at], source)
			s.measured = f.Measure != finding.Measure{}
			sites = append(sites, s)
		}
	}
	return sites, nil
}

// measuredAgain returns the old costs that were not selected, but that a profile measures today.
// A profile fits the lines of one revision only, so its silence on the other proves nothing.
func measuredAgain(now, before []site, oldPackages []driver.Package, source *texts) []site {
	measured, selected := map[baseline.ID]bool{}, map[*finding.Finding]bool{}
	for _, s := range now {
		if s.measured {
			measured[s.id] = true
		}
	}
	if len(measured) == 0 {
		return nil
	}
	for _, s := range before {
		selected[s.recorded] = true
	}
	var sites []site
	for i := range oldPackages {
		pkg := &oldPackages[i]
		for j := range pkg.Findings {
			if s := newSite(pkg, &pkg.Findings[j], source); measured[s.id] && !selected[s.recorded] && !s.recorded.Ignored {
				sites = append(sites, s)
			}
		}
	}
	return sites
}

// texts holds the lines of the file that was last asked for. Findings come sorted by file.
type texts struct {
	overlay map[string][]byte
	name    string
	lines   []string
}

// line returns a line with its indentation, or "" if there is none.
func (t *texts) line(name string, number int) string {
	if name != t.name {
		content, ok := t.overlay[name]
		if !ok {
			content, _ = os.ReadFile(name) // a //line directive may name any file
		}
		t.name, t.lines = name, strings.Split(string(content), "\n")
	}
	if number < 1 || number > len(t.lines) {
		return ""
	}
	return strings.TrimSuffix(t.lines[number-1], "\r")
}
