package driver

import (
	"context"
	"fmt"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A run answers one query.
type run struct {
	*Driver
	settings *settings.Resolver
	ctx      context.Context
	query    *query
	tests    bool
	tool     *toolchain
	sources  *sources
	sizes    types.Sizes
	config   Hash // of the binary and the build configuration

	byID    map[string]*node
	nodes   []*node // those that the roots need, imports first
	roots   []*node
	linking []*node // the path of imports that link is on

	summaries onceMap[*node, outcome[*summary]]
	loaded    onceMap[*node, outcome[*exports]]

	// unsteady is set once something differs from what was hashed for it, as when a file is saved
	// during the run. Keys no longer describe results then, so nothing more is cached.
	unsteady atomic.Bool
}

type outcome[T any] struct {
	value T
	err   error
}

var findingsCodec = newCodec(reflect.TypeFor[*[]finding.Finding]())

func (d *Driver) newRun(ctx context.Context, req *Request, q *query) (*run, error) {
	tool, err := newToolchain(ctx, req, q.dir)
	if err != nil {
		return nil, err
	}
	if q.files != nil && outsideWorkspace(tool) {
		if err := tool.leaveWorkspace(ctx); err != nil {
			return nil, err
		}
	}
	r := &run{
		Driver: d, settings: req.Settings, ctx: ctx, query: q, tests: req.Tests, tool: tool,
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
	var wg sync.WaitGroup
	for _, n := range r.nodes {
		wg.Go(func() {
			r.visit(n)
			advance()
		})
	}
	wg.Wait()
}

// visit gets what is wanted of n, once its imports are ready.
func (r *run) visit(n *node) {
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
	r.workers <- struct{}{}
	defer func() { <-r.workers }()
	n.key = r.keyOf(n, below)
	if n.imported {
		if digest, ok := r.store.digest(n.key); ok {
			n.offer(digest)
		}
	}
	n.analysed = n.root && r.store.load(r.findingsKey(n), findingsCodec, &n.findings)
	if n.lacksSummary() || n.lacksFindings() {
		r.analyse(n)
	}
}

// analyse makes what the cache lacks. Importers need not wait for the checks.
func (r *run) analyse(n *node) {
	u := r.check(n)
	if n.lacksSummary() {
		if n.fresh = r.summarise(n, u); n.fresh != nil {
			n.offer(n.fresh.digest)
		}
	}
	if n.lacksFindings() && !u.illTyped {
		n.findings = u.runChecks(r.ctx)
		n.analysed = u.errors == nil
		// The checks read the settings on their own, and these may have changed meanwhile.
		if now, err := r.settingsKey(n.Dir); n.analysed && err == nil && now == n.settingsKey {
			r.save(n, r.findingsKey(n), findingsCodec.encode(&n.findings))
		}
	}
	n.files, n.errors = u.files, u.errors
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

// keyOf covers all that the analysis of n can see, but for settings.
func (r *run) keyOf(n *node, imports []Hash) Hash {
	names := n.allFiles()
	var contents []Hash
	if n.mutable {
		for _, name := range names {
			contents = append(contents, r.sources.file(name).content)
		}
	}
	var module listedModule
	if n.Module != nil {
		module = *n.Module
	}
	key := keyOf(r.config, n.path(), module, names, contents, imports)
	if n.runsCgo() {
		key = keyOf(key, r.tool.vars, r.tool.tags)
	}
	return key
}

func (r *run) findingsKey(n *node) Hash {
	return keyOf("findings", n.key, r.suite.names, n.settingsKey, r.siblings(n))
}

// siblings covers the Go files that share a folder with n but are no part of this build of it.
// A fix that declares a name at package level keeps clear of theirs.
func (r *run) siblings(n *node) (contents []Hash) {
	if r.tool.frozen(n.Dir) || strings.HasSuffix(n.Name, "_test") {
		return nil
	}
	for _, name := range r.sources.folder(n.Dir).files {
		if filepath.Ext(name) == ".go" && !slices.Contains(n.GoFiles, name) {
			contents = append(contents, r.sources.file(filepath.Join(n.Dir, name)).content)
		}
	}
	return contents
}

// save caches a result of n. What comes of unsaved text is soon outdated, and gets no file.
func (r *run) save(n *node, key Hash, data []byte) {
	if !r.unsteady.Load() && r.ctx.Err() == nil {
		r.store.put(key, data, !slices.ContainsFunc(n.goFiles(), r.sources.overlaid))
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
		if s == nil {
			u := r.check(n)
			if s = r.summarise(n, u); s == nil {
				return outcome[*summary]{err: fmt.Errorf("%s: %w", n.ImportPath, u.errors[0])}
			}
		}
		if s.digest != n.digest {
			r.unsteady.Store(true)
		}
		return outcome[*summary]{value: s}
	})
	return o.value, o.err
}
