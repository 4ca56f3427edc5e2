// Package driver runs checks on packages. It compiles nothing and repeats nothing.
//
// The go command lists the packages. Each is then parsed, type-checked and analysed once its
// imports are done, and leaves two things behind in a content-addressed cache: a summary for its
// importers, which holds its types and facts, and, if it was asked for, its findings. Both are
// keyed by the package's source and the digests of its imports' summaries, so work stops at the
// first package whose summary an edit leaves alone.
//
// Of the standard library and downloaded modules, only what importers ask for is analysed: see lazy.go.
//
// A package that users edit also leaves a record of each declaration, from which package incremental
// tells how little of it the next edit must analyse.
//
// Importers only ever see a package as decoded from its summary, so results cannot depend on what
// was cached. Imported objects have no positions.
package driver

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/settings"
)

// A Driver runs a fixed set of checks. It is safe for concurrent use, and a long-lived one gets
// faster because it remembers what it loaded.
type Driver struct {
	suite   *suite
	store   *store
	decoded *memo[string, *exports]  // by folder and package ID
	records *memo[Hash, savedRecord] // of packages with unsaved text
	huge    sync.Mutex               // is held while all of a huge package is in memory
	workers chan struct{}            // one token for each package whose syntax is in memory
	spare   chan struct{}            // one token for each goroutine that works ahead
}

// New returns a driver for checks whose result is a []finding.Finding.
// Its cache is in $PERFLINT_CACHE, or else under the user's cache directory.
func New(checks []*analysis.Analyzer) *Driver {
	tokens := 2 * runtime.GOMAXPROCS(0) // because a holder often waits for a dependency that another has open
	return &Driver{
		suite:   newSuite(checks),
		store:   openStore(),
		decoded: newMemo[string, *exports](maxDecodedBytes),
		records: newMemo[Hash, savedRecord](maxRecordedBytes),
		workers: make(chan struct{}, tokens),
		spare:   make(chan struct{}, tokens),
	}
}

// Run analyses the requested packages and returns them sorted by ID. Faults in single packages
// are in their Errors; the error is for a request that cannot be served at all.
func (d *Driver) Run(ctx context.Context, req Request) ([]Package, error) {
	req.Settings = cmp.Or(req.Settings, new(settings.Resolver))
	runs, refused, err := d.planAll(ctx, &req)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	progress := &progress{report: req.Progress}
	for _, r := range runs {
		for _, n := range r.nodes {
			if !r.isLazy(n) {
				progress.total++
			}
		}
	}
	for _, r := range runs {
		r.execute(progress.advance)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	d.store.trim()
	packages := append(collect(runs), refused...)
	slices.SortFunc(packages, func(a, b Package) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Dir, b.Dir))
	})
	return packages, nil
}

type progress struct {
	report      func(done, total int)
	mu          sync.Mutex
	done, total int
}

func (p *progress) advance() {
	if p.report == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	p.report(p.done, p.total)
}
