package driver

import (
	"context"
	"fmt"
	"go/types"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/support/codec"
)

// A run answers one query.
type run struct {
	*Driver
	settings *settings.Resolver
	ctx      context.Context
	query    *query
	tests    bool
	defers   bool
	lasting  bool
	extras   finding.Extras // of the request
	tool     *toolchain
	sources  *sources
	sizes    types.Sizes
	config   Hash // of the binary and the build configuration

	byID    map[string]*node
	nodes   []*node // those that the roots need, imports first
	roots   []*node
	linking []*node // the path of imports that link is on

	loading   sync.WaitGroup
	summaries onceMap[*node, outcome[*summary]]
	loaded    onceMap[*node, outcome[*exports]]
	shapes    onceMap[*node, shape]
	hotNames  onceMap[string, map[string][]string] // of each heat file, by package

	open     openUnits
	cold     sync.Once
	extended sync.Map   // the partial summaries to save, each with its node
	blaming  sync.Mutex // guards the errors of lazy packages

	// unsteady is set once something differs from what was hashed for it, as when a file is saved
	// during the run. Keys no longer describe results then, so nothing more is cached.
	unsteady atomic.Bool
}

type outcome[T any] struct {
	value T
	err   error
}

func (d *Driver) newRun(ctx context.Context, req *Request, q *query) (*run, error) {
	tool, err := newToolchain(ctx, d.store, req, q.dir)
	if err != nil {
		return nil, err
	}
	if q.root != "" && outsideWorkspace(tool, q.root) {
		if err := tool.leaveWorkspace(ctx); err != nil {
			return nil, err
		}
	}
	r := &run{
		Driver: d, settings: req.Settings, ctx: ctx, query: q, tests: req.Tests, defers: req.Defer, lasting: req.Lasting, extras: req.Extras, tool: tool,
		sources: newSources(tool.overlay),
		sizes:   types.SizesFor("gc", tool.vars["GOARCH"]),
		config:  keyOf(d.suite.salt, tool.vars["GOVERSION"], tool.vars["GOOS"], tool.vars["GOARCH"], tool.vars["GOEXPERIMENT"]),
		byID:    map[string]*node{},
	}
	if r.sizes == nil {
		return nil, fmt.Errorf("unknown GOARCH %q", tool.vars["GOARCH"])
	}
	return r, nil
}

// release guards the model's choice of Go release, which holds for the whole process.
var release struct {
	sync.RWMutex
	name string
}

// holdRelease makes the model predict a release until done is called. Runs for another one wait.
func holdRelease(name string) (done func()) {
	for {
		if release.RLock(); release.name == name {
			return release.RUnlock
		}
		release.RUnlock()
		release.Lock()
		release.name = name
		target.UseToolchain(name)
		release.Unlock()
	}
}

func (r *run) execute(advance func()) {
	defer holdRelease(r.tool.vars["GOVERSION"])()
	// Packages that an edit may have reached go first. Meanwhile other cores load the findings of the rest.
	var urgent, rest []*node
	for _, n := range r.nodes {
		if !slices.ContainsFunc(n.imports, (*node).isPending) && n.twin == nil {
			r.lookUp(n)
		}
		switch {
		case !n.usable:
			urgent = append(urgent, n)
		case !r.isLazy(n):
			rest = append(rest, n)
		}
	}
	var wg sync.WaitGroup
	for _, n := range slices.Concat(urgent, rest) {
		wg.Go(func() {
			if r.visit(n); !r.isLazy(n) {
				advance()
			}
		})
	}
	wg.Wait()
	r.loading.Wait()
	r.open.shrink(0)
	r.saveExtended()
}

func (n *node) isPending() bool { return !n.usable }

// lookUp gives n its key and, if that takes no analysis, its digest. Its imports have theirs.
func (r *run) lookUp(n *node) {
	if n.key != (Hash{}) || n.errors != nil {
		return
	}
	below, _ := await(n.imports)
	if n.key = r.keyOf(n, below); r.isLazy(n) {
		n.offer(n.key)
	} else if n.imported {
		if digest, ok := r.store.digest(n.key); ok {
			n.offer(digest)
		}
	}
}

// visit gets what is wanted of n, once its imports are ready.
func (r *run) visit(n *node) {
	defer close(n.visited)
	defer n.publish()
	below, ok := await(n.imports)
	if !ok || n.errors != nil || r.ctx.Err() != nil {
		return
	}
	if n.twin != nil {
		if plain, ok := await([]*node{n.twin}); ok {
			n.offer(keyOf(plain, below))
		}
		return
	}
	if r.lookUp(n); r.isLazy(n) {
		return
	}
	if n.lacksSummary() && n.withTests != nil {
		r.borrowSummary(n)
	}
	r.workers <- struct{}{}
	defer func() { <-r.workers }()
	n.analysed = n.root && r.findCached(n)
	if n.lacksSummary() || n.lacksFindings() {
		r.analyse(n)
	}
}

// analyse makes what the cache lacks.
func (r *run) analyse(n *node) {
	var u *unit
	if r.keepsRecord(n) {
		u = r.update(n)
	} else {
		u = r.check(n, r.read(n), nil)
		n.findings = r.analyseWhole(n, u)
	}
	if n.lacksFindings() && u.errors == nil {
		n.analysed = true
		if r.settingsHeld(n) {
			r.save(n, r.findingsKey(n), codec.Encode(&n.findings))
		} else {
			n.findingsKey = Hash{}
		}
	}
	n.files, n.errors = u.files, u.errors
}

// analyseWhole offers the summary of n and returns its findings, as far as each is wanted.
// Importers need not wait for the checks.
func (r *run) analyseWhole(n *node, u *unit) []finding.Finding {
	checks := n.root && !u.illTyped && (!n.analysed || u.round != nil)
	var checking sync.WaitGroup
	defer checking.Wait()
	if checks {
		checking.Go(func() { u.runEach(r.ctx, r.suite.checks) })
		if u.size() > hugeSource && r.suite.exporters[summaryType] != nil {
			checking.Go(func() { r.closeAfterModel(u) })
		}
	}
	if n.lacksSummary() {
		if n.fresh = r.summarise(n, u); n.fresh != nil {
			n.offer(n.fresh.digest)
		}
	}
	if !checks {
		return n.findings
	}
	return u.runChecks(r.ctx)
}

// settingsHeld reports whether the settings of n are still those in its keys. The checks read them
// on their own.
func (r *run) settingsHeld(n *node) bool {
	if !n.root {
		return true
	}
	key, extras, err := r.settingsOf(n.Dir)
	return err == nil && key == n.settingsKey && extras == n.extras
}

func (n *node) lacksSummary() bool  { return n.imported && !n.usable }
func (n *node) lacksFindings() bool { return n.root && !n.analysed }

// offer lets the importers of n go on.
func (n *node) offer(digest Hash) {
	n.digest, n.usable = digest, true
	n.publish()
}

// await returns the digests of nodes, and whether they all have one.
func await(nodes []*node) (digests []Hash, ok bool) {
	for _, n := range nodes {
		if <-n.ready; !n.usable {
			return nil, false
		}
		digests = append(digests, n.digest)
	}
	return digests, true
}

// save caches a result of n. What comes of an editor's unsaved text is soon outdated, and gets no file.
func (r *run) save(n *node, key Hash, data []byte) {
	if !r.unsteady.Load() && r.ctx.Err() == nil {
		r.store.put(key, data, r.lasting || !slices.ContainsFunc(n.goFiles(), r.sources.overlaid))
	}
}

// summaryOf returns the summary of a ready node. If its entry in the cache turns out to be damaged,
// the package is analysed again. That takes no worker, because the caller waits with one.
func (r *run) summaryOf(n *node) (*summary, error) {
	o := r.summaries.get(n, func() outcome[*summary] {
		s := n.fresh
		if s == nil {
			s = r.readSummary(n.key)
		}
		if s == nil && r.isLazy(n) && r.ctx.Err() == nil {
			s = r.partialSummary(n)
		}
		if s == nil {
			u := r.check(n, r.read(n), nil)
			if s = r.summarise(n, u); r.isLazy(n) && r.ctx.Err() == nil {
				for _, e := range u.errors {
					r.blame(n, e)
				}
			}
			if s == nil {
				return outcome[*summary]{err: u.errors[0]}
			}
		}
		if r.isLazy(n) {
			s.digest = n.digest
		} else if s.digest != n.digest {
			r.unsteady.Store(true)
		}
		return outcome[*summary]{value: s}
	})
	return o.value, o.err
}
