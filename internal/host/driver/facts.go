package driver

import (
	"crypto/sha256"
	"go/token"
	"go/types"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/host/incremental"
	"github.com/perflint/perflint/internal/support/codec"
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

// functionMark follows the name of a function in those of its facts.
const functionMark = " ()"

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
		owner, suffix = named.Obj(), " "+fn.Name()+functionMark+suffix
	} else if ok {
		suffix = functionMark + suffix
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
	var data []byte
	switch {
	case pkg != u.base.Pkg:
		data = u.importedFact(pkg, key)
	case u.survey.Hides(obj):
		data = u.round.Recall(obj.(*types.Func), key.typ.String())
	default:
		return u.facts.get(key, fact)
	}
	if len(data) > 0 {
		codec.MustDecode(data, fact)
	}
	return len(data) > 0
}

// importedFact returns a fact of another package. It is empty if there is none.
func (u *unit) importedFact(pkg *types.Package, key factKey) []byte {
	if pkg == nil || u.visible[pkg.Path()] == nil {
		return nil
	}
	name, ok := key.name()
	if !ok {
		return nil
	}
	s := u.visible[pkg.Path()].summary
	if i, ok := slices.BinarySearch(s.FactNames, name); ok {
		return s.Facts[i]
	}
	if s.Partial && key.obj != nil {
		return u.learn(s, key, name)
	}
	return nil
}

// encodeFacts returns the facts that have names, by the position of their object.
func (u *unit) encodeFacts(wanted func(key factKey, name string) bool) map[token.Pos][]incremental.Fact {
	encoded := map[token.Pos][]incremental.Fact{}
	for key, fact := range u.facts.facts {
		if name, ok := key.name(); ok && wanted(key, name) {
			var pos token.Pos
			if key.obj != nil {
				pos = key.obj.Pos()
			}
			encoded[pos] = append(encoded[pos], incremental.Fact{Name: name, Data: codec.Encode(fact)})
		}
	}
	return encoded
}

// hashOfFacts identifies the facts about a function, which is named "f" or "T m".
func (s *summary) hashOfFacts(function string) string {
	prefix, h := function+functionMark, sha256.New()
	i, _ := slices.BinarySearch(s.FactNames, prefix)
	for ; i < len(s.FactNames) && strings.HasPrefix(s.FactNames[i], prefix); i++ {
		io.WriteString(h, s.FactNames[i])
		h.Write(s.Facts[i])
	}
	return string(h.Sum(nil))
}

// shape identifies all of s but the facts about functions.
func (s *summary) shape() Hash {
	h := sha256.New()
	h.Write(codec.Encode(s.Types))
	for i, name := range s.FactNames {
		if !strings.Contains(name, functionMark) {
			io.WriteString(h, name)
			h.Write(s.Facts[i])
		}
	}
	return Hash(h.Sum(nil))
}
