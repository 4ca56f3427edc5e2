package driver

import (
	"cmp"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
)

// collect turns the roots of finished runs into Packages.
func collect(runs []*run) []Package {
	type identity struct{ dir, id string }
	var packages []Package
	var roots []*node
	seen := map[identity]bool{}
	for _, r := range runs {
		for _, n := range r.roots {
			if at := (identity{n.Dir, n.ImportPath}); !seen[at] {
				seen[at] = true
				packages, roots = append(packages, r.result(n)), append(roots, n.analysedAs())
			}
		}
	}
	// An error goes to the root that has it, or else to the first root that depends on it.
	blame := blame{given: map[Error]bool{}, faulty: map[*node]bool{}}
	for i, n := range roots {
		blame.give(&packages[i], n)
	}
	for i, n := range roots {
		packages[i].Incomplete = blame.giveAll(&packages[i], n) || !n.analysed
	}
	return packages
}

// analysedAs returns the node that has the findings and errors of a root.
func (n *node) analysedAs() *node {
	if !n.idle {
		return n
	}
	return cmp.Or(n.standIn, &node{analysed: true})
}

type blame struct {
	given  map[Error]bool
	faulty map[*node]bool // for each visited node: it or a dependency has errors
}

func (b blame) give(p *Package, n *node) {
	for _, e := range n.errors {
		if !b.given[e] {
			b.given[e] = true
			p.Errors = append(p.Errors, e)
		}
	}
}

// giveAll gives p the errors of n and its dependencies, and reports whether there are any.
func (b blame) giveAll(p *Package, n *node) bool {
	faulty, visited := b.faulty[n]
	if visited {
		return faulty
	}
	b.give(p, n)
	faulty = n.errors != nil
	if n.twin != nil {
		faulty = b.giveAll(p, n.twin) || faulty
	}
	for _, imported := range n.imports {
		faulty = b.giveAll(p, imported) || faulty
	}
	b.faulty[n] = faulty
	return faulty
}

func (r *run) result(n *node) Package {
	p := Package{ID: n.ImportPath, Path: n.path(), Name: n.Name, Dir: n.Dir, Files: n.files, Findings: n.analysedAs().findings}
	p.Standalone = r.tool.standalone
	if from := n.analysedAs(); from.deferred || from.analysed && !r.unsteady.Load() {
		p.key, p.deferred = from.findingsKey, from.deferred
	}
	if p.Files == nil {
		for _, name := range n.goFiles() {
			p.Files = append(p.Files, File{name, r.sources.file(name).content})
		}
	}
	if r.query.files != nil {
		r.keepWantedFiles(n, &p)
	}
	return p
}

// keepWantedFiles drops the files that were not named, with the findings that are written in them.
func (r *run) keepWantedFiles(n *node, p *Package) {
	p.Files = slices.DeleteFunc(p.Files, func(f File) bool { return !r.query.files[f.Name] })
	p.Findings = slices.DeleteFunc(p.Findings, func(f finding.Finding) bool { return !r.wantsFile(n, f.Written().File) })
	for i := range p.Findings {
		p.Findings[i].Ignored = p.Findings[i].Ignored || !r.query.files[p.Findings[i].Written().File]
	}
}
