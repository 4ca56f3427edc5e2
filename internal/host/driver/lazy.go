package driver

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"sync"

	"github.com/perflint/perflint/internal/code/skeleton"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/support/codec"
)

// A dependency from a Go release or the module cache is lazy: nothing is read of it until an importer
// needs its types, and no body until one needs a fact that rests on it. Its files cannot change, so
// its key stands for all that can be learned of it, and serves as its digest. Its summary is partial:
// it holds the answers given so far, and the run adds to it.

// isLazy reports whether n is such a dependency.
func (r *run) isLazy(n *node) bool { return r.suite.lazy && !n.mutable && !n.runsCgo() }

// openSkeleton parses and type-checks the skeleton of n. It returns nil if there is any fault, which
// only the whole source can place.
func (r *run) openSkeleton(n *node) *unit {
	u := r.newUnit(n, &input{names: n.goFiles()})
	u.visible = map[string]*exports{}
	u.skeleton = skeleton.New(u.base.Fset, r.packageNames(n))
	for _, name := range u.names {
		if source, err := readSource(r.tool.overlay, name); err != nil || u.skeleton.Add(name, source) != nil {
			return nil
		}
	}
	u.base.Files = u.skeleton.Files
	u.base.Pkg, u.base.TypesInfo = types.NewPackage(n.path(), n.Name), new(types.Info)

	config := r.typesConfig(n, u)
	config.DisableUnusedImportCheck = true
	if config.FakeImportC {
		config.Error = func(error) {} // and go on
	}
	loaded := map[*node]bool{}
	check := func(files []*ast.File, info *types.Info, withBodies bool) bool {
		if err := r.showImports(n, u, files, loaded); err != nil {
			r.blame(n, err)
			return false
		}
		config.IgnoreFuncBodies = !withBodies
		scope := u.base.Pkg.Scope()
		first := scope.NumChildren()
		err := types.NewChecker(config, u.base.Fset, u.base.Pkg, info).Files(files)
		emptyScopes(scope, first)
		return err == nil || config.FakeImportC
	}
	if !check(u.base.Files, nil, false) {
		return nil
	}
	for _, file := range u.base.Files {
		file.Decls = nil
	}
	u.skeleton.Check = func(file *ast.File, info *types.Info, withBodies bool) bool {
		return check([]*ast.File{file}, info, withBodies) && !(config.FakeImportC && usesOfC(info) != nil)
	}
	u.survey = survey.New(u.base.Fset, u.base.Files, u.base.Pkg, nil)
	u.survey.Loader = u.skeleton
	return u
}

// emptyScopes empties the children of scope from the first on, which nothing looks into after the
// type checker. Otherwise the package would keep every local variable alive.
func emptyScopes(scope *types.Scope, first int) {
	for i := first; i < scope.NumChildren(); i++ {
		emptyScopes(scope.Child(i), 0)
		*scope.Child(i) = types.Scope{}
	}
}

// importOf returns the package that a path in the source of n stands for, or nil.
func (r *run) importOf(n *node, path string) *node {
	if path == "unsafe" {
		return nil
	}
	return r.byID[cmp.Or(n.ImportMap[path], path)]
}

// packageNames returns the name of each package that n imports, by its path in the source.
func (r *run) packageNames(n *node) func(path string) string {
	return func(path string) string {
		if imported := r.importOf(n, path); imported != nil {
			return imported.Name
		}
		return path
	}
}

// showImports makes visible to u what its files import, unless that is loaded already.
func (r *run) showImports(n *node, u *unit, files []*ast.File, loaded map[*node]bool) error {
	var imports []*node
	for _, file := range files {
		for _, spec := range file.Imports {
			if imported := r.importOf(n, skeleton.ImportPath(spec)); imported != nil && !loaded[imported] {
				imports, loaded[imported] = append(imports, imported), true
			}
		}
	}
	if imports == nil {
		return nil
	}
	visible, err := r.visibleThrough(imports)
	maps.Copy(u.visible, visible)
	return err
}

// blame gives a lazy package an error. What was concluded without it must not be cached.
func (r *run) blame(n *node, err error) {
	r.unsteady.Store(true)
	r.blaming.Lock()
	defer r.blaming.Unlock()
	n.errors = appendErrors(n.errors, err)
}

// partialSummary returns the summary of n without any facts, or nil if its skeleton has faults.
func (r *run) partialSummary(n *node) (s *summary) {
	r.cold.Do(r.expectColdRun)
	r.open.use(n, r.openSkeleton, func(u *unit) {
		if a, err := u.exportTypes(); err == nil {
			s = r.newSummary(n, a)
			s.Partial, s.size = true, len(s.Types.Data)
			r.extended.Store(s, n)
		}
	})
	return s
}

// learnedFacts are those that a partial summary has gained since it was read or made.
type learnedFacts struct {
	mu     sync.RWMutex
	byName map[string][]byte
}

func (l *learnedFacts) get(name string) (data []byte, known bool) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	data, known = l.byName[name]
	return data, known
}

func (l *learnedFacts) put(name string, data []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byName == nil {
		l.byName = map[string][]byte{}
	}
	l.byName[name] = data
}

// learn returns a fact that the partial summary of n was not saved with. It is empty if there is none.
func (r *run) learn(n *node, s *summary, key factKey, name string) (data []byte) {
	if data, known := s.learned.get(name); known || r.ctx.Err() != nil {
		return data
	}
	opened := r.open.use(n, r.openSkeleton, func(u *unit) {
		var known bool
		if data, known = s.learned.get(name); known { // another importer was waiting too
			return
		}
		var err error
		if data, err = u.deriveFact(key); err != nil {
			r.blame(n, err)
		}
		// Otherwise it may rest on facts that were denied.
		if r.ctx.Err() == nil && !r.unsteady.Load() {
			s.learned.put(name, data)
			r.extended.Store(s, n)
		}
	})
	if !opened && r.ctx.Err() == nil {
		r.blame(n, fmt.Errorf("the files of %s have changed or are missing; delete perflint's cache", n.path()))
	}
	return data
}

// deriveFact has the fact about an importer's copy of an object exported, and returns it encoded.
func (u *unit) deriveFact(key factKey) (data []byte, err error) {
	if key.obj = counterpart(u.base.Pkg, key.obj); key.obj == nil {
		return nil, nil
	}
	a := u.suite.exporters[key.typ]
	o := u.run(context.Background(), a)
	if o.err != nil {
		return nil, o.err
	}
	if err := guarded(func() error { o.value.(survey.Exporter).ExportFact(key.obj); return nil }); err != nil {
		return nil, fmt.Errorf("%s: analysing %s: %w", a.Name, key.obj, err)
	}
	if fact := u.facts.facts[key]; fact != nil {
		data = codec.Encode(fact)
	}
	return data, nil
}

// counterpart returns the object of pkg that has the same name as obj, or nil.
func counterpart(pkg *types.Package, obj types.Object) types.Object {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return pkg.Scope().Lookup(obj.Name())
	}
	if receiver := pkg.Scope().Lookup(typed.Name(fn.Signature().Recv().Type()).Name()); receiver != nil {
		method, _, _ := types.LookupFieldOrMethod(receiver.Type(), true, pkg, fn.Name())
		if method, ok := method.(*types.Func); ok {
			return method.Origin()
		}
	}
	return nil
}

// saveExtended caches the partial summaries that the run has made or added to, even if it was
// cancelled. Of concurrent runs the last wins, and what the others learned is derived again.
func (r *run) saveExtended() {
	if r.unsteady.Load() {
		return
	}
	var summaries []*summary
	for s := range r.extended.Range {
		summaries = append(summaries, s.(*summary))
	}
	inParallel(summaries, func(s *summary) struct{} {
		n, _ := r.extended.Load(s)
		r.store.put(n.(*node).key, codec.Encode(s.withLearned()), true)
		return struct{}{}
	})
}

// withLearned returns s as it is to be saved.
func (s *summary) withLearned() *summary {
	s.learned.mu.RLock()
	defer s.learned.mu.RUnlock()
	facts := map[string][]byte{}
	maps.Copy(facts, s.learned.byName)
	for i, name := range s.FactNames {
		facts[name] = s.Facts[i]
	}
	saved := &summary{Path: s.Path, Types: s.Types, Digests: s.Digests, Partial: true}
	saved.FactNames = slices.Sorted(maps.Keys(facts))
	for _, name := range saved.FactNames {
		saved.Facts = append(saved.Facts, facts[name])
	}
	return saved
}
