package driver

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/host/incremental"
	"github.com/perflint/perflint/internal/support/codec"
	"github.com/perflint/perflint/internal/support/typefile"
)

// maxDecodedBytes bounds the summaries whose types are kept between runs.
const maxDecodedBytes = 32 << 20

// A summary is all that importers can learn of a package. It holds no positions, so it outlasts
// any edit that they cannot observe.
type summary struct {
	Path  string
	Types *typefile.File

	// Digests are those of Types.Mentions. Importers meet their objects and may ask for facts about them.
	Digests []Hash

	FactNames []string // sorted
	Facts     [][]byte

	// A Partial summary has only the facts that were asked for. An empty one says that there is none.
	Partial bool
	learned learnedFacts

	TestsHideNames bool // see api

	digest Hash
	size   int
}

// exports is a package as decoded from its summary. It is shared, and never changes.
type exports struct {
	*typefile.Package
	summary  *summary
	digest   Hash
	mentions []*exports
}

// An api is the part of a summary that no function body can change.
type api struct {
	*typefile.File

	// TestsHideNames says that the test files, though left out, may change what the others mean.
	TestsHideNames bool
}

// reaches reports whether importers can ask for the fact of that name.
func (a *api) reaches(fact string) bool {
	owner, _, _ := strings.Cut(fact, " ")
	_, declared := slices.BinarySearch(a.Objects, owner)
	return declared || owner == ""
}

// summarise runs the analyzers that have facts, and returns nil if importers cannot use u.
// If one of them fails, importers go on without facts.
func (r *run) summarise(n *node, u *unit) *summary {
	if !u.usable {
		return nil
	}
	var err error
	var exporting sync.WaitGroup
	exporting.Go(func() { u.api, err = u.exportTypes() })
	_, hasFacts := u.runAll(r.ctx, r.suite.withFacts)
	if exporting.Wait(); err != nil {
		u.fail(err)
		return nil
	}
	var facts []incremental.Fact
	if hasFacts {
		facts = slices.Concat(slices.Collect(maps.Values(u.encodeFacts(func(_ factKey, name string) bool { return u.api.reaches(name) })))...)
	}
	return r.assemble(n, u, facts)
}

// assemble makes the summary of u from its api and facts, and saves it unless u has errors.
func (r *run) assemble(n *node, u *unit, facts []incremental.Fact) *summary {
	s := r.newSummary(n, u.api)
	slices.SortFunc(facts, func(a, b incremental.Fact) int { return cmp.Compare(a.Name, b.Name) })
	for _, fact := range facts {
		if u.api.reaches(fact.Name) {
			s.FactNames, s.Facts = append(s.FactNames, fact.Name), append(s.Facts, fact.Data)
		}
	}
	data := codec.Encode(s)
	s.digest, s.size = Sum(data), len(data)
	if u.errors == nil {
		r.save(n, n.key, data)
	}
	return s
}

func (r *run) newSummary(n *node, a *api) *summary {
	s := &summary{Path: n.path(), Types: a.File, TestsHideNames: a.TestsHideNames}
	for _, path := range s.Types.Mentions {
		s.Digests = append(s.Digests, r.resolve(n, path).digest)
	}
	return s
}

func (u *unit) exportTypes() (*api, error) {
	file, err := typefile.Write(u.base.Pkg, func(obj types.Object) bool {
		return u.hidesTests && is.TestFile(u.base.Fset, obj.Pos())
	})
	if err != nil {
		return nil, fmt.Errorf("internal error: exporting %s: %w", u.base.Pkg.Path(), err)
	}
	return &api{file, u.hidesTests && testsHideNames(u.base.Fset, u.base.Pkg)}, nil
}

func (r *run) readSummary(key Hash) *summary {
	if data, digest, ok := r.store.get(key); ok {
		return decodeSummary(data, digest)
	}
	return nil
}

func decodeSummary(data []byte, digest Hash) *summary {
	s := new(summary)
	if codec.Decode(data, s) != nil {
		return nil
	}
	s.digest, s.size = digest, len(data)
	return s
}

// visibleThrough loads imports and the packages that they mention, however indirectly.
func (r *run) visibleThrough(imports []*node) (map[string]*exports, error) {
	visible := map[string]*exports{}
	var add func(e *exports)
	add = func(e *exports) {
		if visible[e.Types.Path()] == nil {
			visible[e.Types.Path()] = e
			for _, mentioned := range e.mentions {
				add(mentioned)
			}
		}
	}
	for _, o := range atOnce(imports, r.load) {
		if o.err != nil {
			return nil, o.err
		}
		add(o.value)
	}
	return visible, nil
}

// load returns the types of a ready node.
func (r *run) load(n *node) outcome[*exports] {
	return r.loaded.get(n, func() outcome[*exports] {
		slot := n.Dir + " " + n.ImportPath
		if e, ok := r.decoded.get(slot); ok && e.digest == n.digest {
			// Types are compared by identity, so the mentioned ones must be the very same.
			if mentions, err := r.loadMentions(n, e.summary); err == nil && slices.Equal(mentions, e.mentions) {
				return outcome[*exports]{value: e}
			}
		}
		e, err := r.decode(n)
		if err == nil && !r.unsteady.Load() {
			r.decoded.put(slot, e, e.summary.size)
		}
		return outcome[*exports]{e, err}
	})
}

// summaryFor returns the summary that the importers of a ready node see. A package that is only rebuilt
// against another's test files needs no analysis of its own: its twin's, read among other types, serves.
func (r *run) summaryFor(n *node) (*summary, error) { return r.summaryOf(cmp.Or(n.twin, n)) }

func (r *run) decode(n *node) (*exports, error) {
	s, err := r.summaryFor(n)
	if err != nil {
		return nil, err
	}
	e := &exports{summary: s, digest: n.digest}
	if e.mentions, err = r.loadMentions(n, s); err != nil {
		return nil, err
	}
	e.Package = typefile.Open(s.Path, s.Types, func(path string) *typefile.Package {
		return e.mentions[slices.Index(s.Types.Mentions, path)].Package
	})
	e.ReadAll()
	return e, nil
}

func (r *run) loadMentions(n *node, s *summary) ([]*exports, error) {
	mentions := make([]*exports, len(s.Types.Mentions))
	for i, path := range s.Types.Mentions {
		o := r.load(r.resolve(n, path))
		if o.err != nil {
			return nil, o.err
		}
		mentions[i] = o.value
	}
	return mentions, nil
}
