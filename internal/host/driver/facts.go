package driver

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"
)

// A factSet holds the facts that analyzers export for the package in hand.
type factSet struct {
	mu    sync.RWMutex
	facts map[factKey]analysis.Fact
}

type factKey struct {
	obj types.Object // nil for a fact about the package
	typ reflect.Type
}

func (s *factSet) put(obj types.Object, fact analysis.Fact) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.facts == nil {
		s.facts = map[factKey]analysis.Fact{}
	}
	s.facts[factKey{obj, reflect.TypeOf(fact)}] = fact
}

func (s *factSet) get(key factKey, into analysis.Fact) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	fact, ok := s.facts[key]
	if ok {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
	}
	return ok
}

// name identifies a fact within a summary. Importers get facts about the package, its
// package-level objects and their methods; other facts have no name.
func (k factKey) name() (string, bool) {
	suffix := " " + k.typ.String()
	if k.obj == nil {
		return suffix, true
	}
	owner := k.obj
	if fn, ok := k.obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		receiver := types.Unalias(fn.Signature().Recv().Type())
		if pointer, ok := receiver.(*types.Pointer); ok {
			receiver = types.Unalias(pointer.Elem())
		}
		named, ok := receiver.(*types.Named)
		if !ok || fn != fn.Origin() {
			return "", false
		}
		owner, suffix = named.Obj(), " "+fn.Name()+suffix
	}
	return owner.Name() + suffix, owner.Parent() == k.obj.Pkg().Scope()
}

// connectFacts gives pass its access to facts. It leaves out the calls that enumerate them, which
// would make a result depend on packages that its key does not cover.
func (u *unit) connectFacts(pass *analysis.Pass) {
	pass.ExportObjectFact = u.facts.put
	pass.ExportPackageFact = func(fact analysis.Fact) { u.facts.put(nil, fact) }
	pass.ImportObjectFact = func(obj types.Object, fact analysis.Fact) bool { return u.importFact(obj.Pkg(), obj, fact) }
	pass.ImportPackageFact = func(pkg *types.Package, fact analysis.Fact) bool { return u.importFact(pkg, nil, fact) }
}

// importFact decodes only the fact that is asked for.
func (u *unit) importFact(pkg *types.Package, obj types.Object, fact analysis.Fact) bool {
	key := factKey{obj, reflect.TypeOf(fact)}
	if pkg == u.base.Pkg {
		return u.facts.get(key, fact)
	}
	if pkg == nil || u.visible[pkg.Path()] == nil {
		return false
	}
	name, ok := key.name()
	if !ok {
		return false
	}
	s := u.visible[pkg.Path()].summary
	i, ok := slices.BinarySearch(s.FactNames, name)
	if ok {
		c := u.suite.codecs[key.typ]
		c.must(c.decode(s.Facts[i], fact))
	}
	return ok
}

// encodeFacts adds to s the facts about what importers can reach, which is all that api declares.
func (u *unit) encodeFacts(s *summary, api *types.Scope) {
	named := map[string]analysis.Fact{}
	for key, fact := range u.facts.facts {
		name, ok := key.name()
		if owner, _, _ := strings.Cut(name, " "); ok && (key.obj == nil || api.Lookup(owner) != nil) {
			named[name] = fact
		}
	}
	s.FactNames = slices.Sorted(maps.Keys(named))
	for _, name := range s.FactNames {
		s.Facts = append(s.Facts, u.suite.codecs[reflect.TypeOf(named[name])].encode(named[name]))
	}
}
