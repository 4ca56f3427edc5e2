package driver

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/perflint/perflint/internal/host/incremental"
	"github.com/perflint/perflint/internal/support/codec"
)

// maxDecodedBytes bounds the summaries whose types are kept between runs.
const maxDecodedBytes = 32 << 20

// A summary is all that importers can learn of a package. It holds no positions, so it outlasts
// any edit that they cannot observe.
type summary struct {
	Path  string
	Types []byte // export data

	// Mentions are the packages that Types refers to. Importers meet their objects and may ask for
	// facts about them, so their digests are part of this one.
	Mentions []string
	Digests  []Hash

	FactNames []string // sorted
	Facts     [][]byte

	digest  Hash
	size    int
	decoded *types.Package // if the summary was made in this run
}

// exports is a package as decoded from its summary. It is shared, and never changes.
type exports struct {
	pkg      *types.Package
	summary  *summary
	digest   Hash
	mentions []*exports
	forTest  bool

	// A record of an importer holds while shape is the same. For a package that users edit, that
	// leaves out the facts about functions, which the record tracks one by one.
	shape   Hash
	tracked bool
}

// An api is the part of a summary that no function body can change.
type api struct {
	Types    []byte
	Mentions []string
	Names    []string // of the package-level objects that importers can reach, sorted

	decoded *types.Package // if it was made in this run
}

// reaches reports whether importers can ask for the fact of that name.
func (a *api) reaches(fact string) bool {
	owner, _, _ := strings.Cut(fact, " ")
	_, declared := slices.BinarySearch(a.Names, owner)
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
	s := &summary{Path: n.path(), Types: u.api.Types, Mentions: u.api.Mentions, decoded: u.api.decoded}
	for _, path := range s.Mentions {
		s.Digests = append(s.Digests, u.visible[path].digest)
	}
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

// exportTypes also decodes what it wrote, which shows what importers can reach and leaves behind
// the types of everything else.
func (u *unit) exportTypes() (*api, error) {
	var data bytes.Buffer
	path := u.base.Pkg.Path()
	if err := gcexportdata.Write(&data, nil, u.base.Pkg); err != nil {
		return nil, fmt.Errorf("internal error: exporting %s: %w", path, err)
	}
	known := make(map[string]*types.Package, len(u.visible)+1)
	for path, e := range u.visible {
		known[path] = e.pkg
	}
	decoded, err := (&summary{Path: path, Types: data.Bytes()}).decode(known)
	if err != nil {
		return nil, fmt.Errorf("internal error: exporting %s: %w", path, err)
	}
	a := &api{Types: data.Bytes(), Names: decoded.Scope().Names(), decoded: decoded}
	for _, pkg := range decoded.Imports() {
		a.Mentions = append(a.Mentions, pkg.Path())
	}
	return a, nil
}

// decode reads the types. Those of the mentioned packages are in known already.
func (s *summary) decode(known map[string]*types.Package) (*types.Package, error) {
	return gcexportdata.Read(bytes.NewReader(s.Types), token.NewFileSet(), known, s.Path)
}

func (r *run) readSummary(key Hash) *summary {
	s := new(summary)
	data, digest, ok := r.store.get(key)
	if !ok || codec.Decode(data, s) != nil {
		return nil
	}
	s.digest, s.size = digest, len(data)
	return s
}

// visibleTo loads the imports of n and the packages that they mention.
func (r *run) visibleTo(n *node) (map[string]*exports, error) {
	visible := map[string]*exports{}
	var add func(e *exports, direct bool)
	add = func(e *exports, direct bool) {
		known := visible[e.pkg.Path()] != nil
		visible[e.pkg.Path()] = e
		// Mentions include the indirect ones, but for those that test files bring in.
		if direct || e.forTest && !known {
			for _, mentioned := range e.mentions {
				add(mentioned, false)
			}
		}
	}
	for _, o := range inParallel(n.imports, r.load) {
		if o.err != nil {
			return nil, o.err
		}
		add(o.value, true)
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

// decode reads the summary of n. A package that is only rebuilt against another's test files needs
// no analysis of its own: its twin's summary, read among other types, serves.
func (r *run) decode(n *node) (*exports, error) {
	s, err := r.summaryOf(cmp.Or(n.twin, n))
	if err != nil {
		return nil, err
	}
	e := &exports{summary: s, digest: n.digest, forTest: n.ForTest != "", shape: n.digest}
	if e.tracked = !r.tool.frozen(n.Dir); e.tracked {
		e.shape = s.shape()
	}
	if e.mentions, err = r.loadMentions(n, s); err != nil {
		return nil, err
	}
	if e.pkg = s.decoded; e.pkg != nil && n.twin == nil {
		return e, nil
	}
	known := make(map[string]*types.Package, len(e.mentions)+1)
	for _, mentioned := range e.mentions {
		known[mentioned.pkg.Path()] = mentioned.pkg
	}
	e.pkg, err = s.decode(known)
	return e, err
}

func (r *run) loadMentions(n *node, s *summary) ([]*exports, error) {
	mentions := make([]*exports, len(s.Mentions))
	for i, path := range s.Mentions {
		o := r.load(r.resolve(n, path))
		if o.err != nil {
			return nil, o.err
		}
		mentions[i] = o.value
	}
	return mentions, nil
}
