package driver

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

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

	opened map[string]*exports // by path; nil once the rounds need whole imports
}

func (r *run) newPart(n *node) *part {
	p := &part{run: r, node: n, input: &input{names: n.goFiles()}, opened: map[string]*exports{}}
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
	if u = p.check(update); u.errors == nil && p.node.root {
		findings = u.runChecks(p.ctx)
	}
	// The words of a type error depend on what else the imports hold.
	mayReportFaults := u.faults != nil && !p.node.lacksSummary()
	if p.opened != nil && (mayReportFaults || u.errors == nil && u.survey.LacksImports()) {
		p.opened = nil
		return p.analyse(update)
	}
	return u, findings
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
	if u.round, err = update.Parse(u.base.Fset, p.node.Name); err == nil {
		u.base.Files = u.round.Syntax
		u.visible, err = p.imports(u.base.Files)
	}
	if err = cmp.Or(p.ctx.Err(), err); err != nil {
		u.fail(err)
		return u
	}
	p.typeCheck(p.node, u)
	u.round.DeclareRest(u.base.Pkg, u.base.TypesInfo)
	share := u.round.Part()
	share.ImportsCut = p.opened != nil
	u.survey = survey.New(u.base.Fset, u.base.Files, u.base.Pkg, share)
	return u
}

// imports returns the packages whose objects files can meet. Those of which they use nothing are empty.
func (p *part) imports(files []*ast.File) (visible map[string]*exports, err error) {
	if p.opened == nil {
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
	used := map[*node][]string{}
	for _, file := range files {
		p.addUses(used, file)
	}
	inParallel(slices.Collect(maps.Keys(used)), func(n *node) error {
		_, err := p.summaryFor(n) // open reports it
		return err
	})
	for n, members := range used {
		e := p.open(n)
		for _, member := range members {
			e.Read(member)
		}
		if slices.Contains(members, everyMember) {
			e.ReadAll()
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

// everyMember stands for what an import with a dot may use.
const everyMember = "."

// addUses adds the members of each import that file may use.
func (p *part) addUses(used map[*node][]string, file *ast.File) {
	byName := map[string]*node{}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		switch n := p.byID[cmp.Or(p.node.ImportMap[path], path)]; {
		case n == nil || path == "unsafe":
		case spec.Name == nil:
			byName[n.Name] = n
		case spec.Name.Name == ".":
			used[n] = append(used[n], everyMember)
		default:
			byName[spec.Name.Name] = n
		}
	}
	ast.Inspect(file, func(syntax ast.Node) bool {
		if selector, ok := syntax.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok && byName[name.Name] != nil {
				used[byName[name.Name]] = append(used[byName[name.Name]], selector.Sel.Name)
			}
		}
		return true
	})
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
