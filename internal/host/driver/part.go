package driver

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/types"
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/perflint/perflint/internal/code/skeleton"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/host/incremental"
	"github.com/perflint/perflint/internal/support/typefile"
)

// A part runs the rounds of an update that are not whole. It reads only the files that they need,
// and only those members of the imports, into packages that no other worker sees.
type part struct {
	*run
	node    *node
	input   *input
	sources []incremental.Source
	changed atomic.Bool // a file was no longer what its hash says, so the results mean nothing

	deep   bool                // the rounds need whole imports, and no opaque types
	opened map[string]*exports // otherwise, the imports of this round by path
}

func (r *run) newPart(n *node) *part {
	p := &part{run: r, node: n, input: &input{names: n.goFiles()}}
	for _, name := range p.input.names {
		file := r.sources.file(name)
		read := func() []byte {
			content, err := readSource(r.tool.overlay, name)
			if err != nil || Sum(content) != file.content {
				p.changed.Store(true)
				return bytes.Repeat([]byte(" "), file.Size)
			}
			return content
		}
		p.sources = append(p.sources, incremental.Source{Name: name, Hash: file.content, Size: file.Size, Content: sync.OnceValue(read)})
	}
	return p
}

// analyse runs a round as far as its findings.
func (p *part) analyse(update *incremental.Update) (u *unit, findings []finding.Finding) {
	u = p.check(update)
	// The words of a type error depend on what else the imports hold.
	needsMore := u.faults != nil && !p.node.lacksSummary() || u.survey != nil && infersOpaque(u.base.TypesInfo)
	if u.errors == nil && p.node.root && (p.deep || !needsMore) {
		findings = u.runChecks(p.ctx)
		needsMore = u.errors == nil && u.survey.LacksImports()
	}
	if needsMore && !p.deep {
		p.deep = true
		return p.analyse(update)
	}
	return u, findings
}

// infersOpaque reports whether code got hold of an opaque type. It can only as a type argument that
// is inferred from the signature of a method.
func infersOpaque(info *types.Info) bool {
	for _, instance := range info.Instances {
		for argument := range instance.TypeArgs.Types() {
			if typefile.HasOpaque(argument) {
				return true
			}
		}
	}
	return false
}

// check is like that of a run, but for one round.
func (p *part) check(update *incremental.Update) *unit {
	u := p.newUnit(p.node, p.input)
	readOther := u.base.ReadFile
	u.base.ReadFile = func(name string) ([]byte, error) {
		if i := slices.Index(p.input.names, name); i >= 0 {
			return p.sources[i].Content(), nil
		}
		return readOther(name)
	}
	var err error
	if u.round, err = update.Parse(u.base.Fset, p.node.Name, !p.deep); err == nil {
		u.base.Files = u.round.Syntax
		u.visible, err = p.imports(u.round)
	}
	if err = cmp.Or(p.ctx.Err(), err); err != nil {
		u.fail(err)
		return u
	}
	p.typeCheck(p.node, u)
	u.round.DeclareRest(u.base.Pkg, u.base.TypesInfo)
	share := u.round.Part()
	share.ImportsCut = !p.deep
	u.survey = survey.New(u.base.Fset, u.base.Files, u.base.Pkg, share)
	return u
}

// imports returns the packages whose objects a round can meet. Those of which it uses nothing are empty.
func (p *part) imports(round *incremental.Round) (visible map[string]*exports, err error) {
	if p.deep {
		return p.visibleThrough(p.node.imports)
	}
	defer func() {
		if cause := recover(); cause != nil {
			missing, ok := cause.(missingSummary)
			if !ok {
				panic(cause)
			}
			err = missing.error
		}
	}()
	p.opened = map[string]*exports{}
	used, dotted := map[*node][]incremental.Member{}, map[*node]bool{}
	for member := range round.Members() {
		for n := range p.importsNamed(member.File, member.Qualifier) {
			used[n] = append(used[n], member)
		}
	}
	for _, file := range round.Syntax {
		for n := range p.importsNamed(file, ".") {
			dotted[n] = true
		}
	}
	inParallel(slices.Collect(maps.Keys(used)), func(n *node) error {
		_, err := p.summaryFor(n) // open reports it
		return err
	})
	for n := range dotted {
		p.open(n).ReadAll()
	}
	for n, members := range used {
		for _, member := range members {
			if isWhole := round.Members()[member]; isWhole {
				p.open(n).Read(member.Name, round.Selects)
			} else {
				p.open(n).Identify(member.Name, round.Selects)
			}
		}
	}
	visible = maps.Clone(p.opened)
	for _, n := range p.node.imports {
		if visible[n.path()] == nil {
			visible[n.path()] = &exports{Package: typefile.Open(n.path(), &typefile.File{Name: n.Name}, nil), summary: new(summary)}
		}
	}
	return visible, nil
}

// importsNamed visits the packages that a file imports under a name.
func (p *part) importsNamed(file *ast.File, name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for _, spec := range file.Imports {
			n := p.importOf(p.node, skeleton.ImportPath(spec))
			if n == nil {
				continue
			}
			if isNamed := spec.Name == nil && n.Name == name || spec.Name != nil && spec.Name.Name == name; isNamed && !yield(n) {
				return
			}
		}
	}
}

// A missingSummary is a panic that ends the reading of types, which cannot go on without it.
type missingSummary struct{ error }

// open returns the private copy of a package.
func (p *part) open(n *node) *exports {
	if e := p.opened[n.path()]; e != nil {
		return e
	}
	s, err := p.summaryFor(n)
	if err != nil {
		panic(missingSummary{err})
	}
	mentioned := func(path string) *typefile.Package { return p.open(p.resolve(n, path)).Package }
	p.opened[s.Path] = &exports{Package: typefile.Open(s.Path, s.Types, mentioned), summary: s, digest: n.digest}
	return p.opened[s.Path]
}

// importedPackages returns all that n imports, which the files of a round may not show.
func importedPackages(n *node, visible map[string]*exports) (packages []*types.Package) {
	for _, id := range n.Imports {
		if imported, err := (importer{n, visible}).Import(id); err == nil {
			packages = append(packages, imported)
		}
	}
	return packages
}
