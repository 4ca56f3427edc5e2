package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/host/driver"
)

// maxRounds ends a run whose fixes never settle.
const maxRounds = 200

// An Analyser type-checks and analyses the code with some files replaced. Of the findings, it
// returns those that are to be fixed.
type Analyser func(overlay map[string][]byte) ([]driver.Package, error)

// A Plan is the outcome of applying fixes in memory.
type Plan struct {
	Changes  []Change         // sorted by name
	Fixed    []Site           // the findings whose fixes they hold
	Packages []driver.Package // as they are with the changes
	Problems []error          // why fixes were left out

	Unwritten map[string]bool // the files that Write had to leave as they were

	linked map[string]bool // folders in which one fix edits several files
}

// A Change is the new text of a file.
type Change struct {
	Name     string
	Old, New []byte
}

// A state is the code after some fixes.
type state struct {
	overlay  map[string][]byte
	packages []driver.Package
	applied  []*finding.Fix
	fixed    []Site
}

type planner struct {
	analyse  Analyser
	editable func(file string) bool

	originals map[string][]byte
	stale     map[string]error // files that are not as they were analysed
	rejected  map[Site]error
	aliases   map[string]string // see aliasesIn
}

// A Site identifies a finding from one round to the next, while its position moves.
type Site struct {
	Rule                    finding.Rule
	File, Function, Subject string
}

func SiteOf(f *finding.Finding) Site { return Site{f.Rule, f.Written().File, f.Func.Name, f.Subject} }

// Prepare applies fixes round after round, until none is left. It writes nothing. Every package that
// type-checked before does so with the plan's changes, and only editable files are changed.
func Prepare(analyse Analyser, editable func(file string) bool) (*Plan, error) {
	return PrepareUnsaved(map[string][]byte{}, analyse, editable)
}

// PrepareUnsaved is Prepare for an editor, whose text of some files is not the one on disk.
func PrepareUnsaved(unsaved map[string][]byte, analyse Analyser, editable func(file string) bool) (*Plan, error) {
	p := planner{analyse, editable, maps.Clone(unsaved), map[string]error{}, map[Site]error{}, nil}
	packages, err := analyse(unsaved)
	if err != nil {
		return nil, err
	}
	p.aliases = aliasesIn(packages)
	now := state{overlay: unsaved, packages: packages}
	for range maxRounds {
		r := p.newRound(now)
		if len(r.fixes) == 0 {
			return p.plan(now), nil
		}
		if err := r.admit(r.fixes); err != nil {
			return nil, err
		}
		now = r.best
	}
	plan := p.plan(now)
	plan.Problems = append(plan.Problems, fmt.Errorf("stopped after %d rounds of fixes; run again for the rest", maxRounds))
	return plan, nil
}

// aliasesIn maps each later name of a file that links put into several packages to its first. The
// file is fixed under that name, and must type-check under all.
func aliasesIn(packages []driver.Package) map[string]string {
	aliases, first := map[string]string{}, map[string]string{}
	for _, pkg := range packages {
		for _, file := range pkg.Files {
			target := resolve(file.Name)
			if first[target] = cmp.Or(first[target], file.Name); first[target] != file.Name {
				aliases[file.Name] = first[target]
			}
		}
	}
	return aliases
}

// A round looks for fixes of one state that type-check together.
type round struct {
	*planner
	start   state
	sources map[string][]byte
	fixes   []*finding.Fix
	sites   map[*finding.Fix]Site

	accepted []*finding.Fix
	best     state // start with those
}

func (p *planner) newRound(start state) *round {
	r := &round{planner: p, start: start, best: start, sources: map[string][]byte{}, sites: map[*finding.Fix]Site{}}
	// A check weighs its own fixes in a function together, as for inlining. Other checks first see the result.
	checkOf := map[[2]string]string{}
	for i := range start.packages {
		pkg := &start.packages[i]
		for j := range pkg.Findings {
			f := &pkg.Findings[j]
			if f.Fix == nil || len(f.Fix.Edits) == 0 || len(pkg.Errors) > 0 || p.rejected[SiteOf(f)] != nil {
				continue
			}
			function := [2]string{f.Written().File, f.Func.Name}
			if check, isTaken := checkOf[function]; isTaken && check != f.Rule.Check() {
				continue
			}
			if !slices.ContainsFunc(filesOf(f.Fix), func(name string) bool { return !r.load(pkg, name) }) {
				checkOf[function] = f.Rule.Check()
				r.fixes = append(r.fixes, f.Fix)
				r.sites[f.Fix] = SiteOf(f)
			}
		}
	}
	return r
}

// load adds a file of pkg to the sources, if it may be edited and is as it was analysed.
func (r *round) load(pkg *driver.Package, name string) bool {
	if r.aliases[name] != "" {
		return false
	}
	if text := r.start.overlay[name]; text != nil {
		r.sources[name] = text
	}
	if r.sources[name] != nil {
		return true
	}
	i := slices.IndexFunc(pkg.Files, func(f driver.File) bool { return f.Name == name })
	if i < 0 || r.stale[name] != nil || !r.editable(name) {
		return false
	}
	text, err := os.ReadFile(name)
	if err == nil && driver.Sum(text) != pkg.Files[i].Hash {
		err = changedMeanwhile(name)
	}
	if err != nil {
		r.stale[name] = err
		return false
	}
	r.sources[name], r.originals[name] = text, text
	return true
}

// admit accepts as much of batch as type-checks along with the fixes accepted so far. It finds the
// fixes to blame by halving.
func (r *round) admit(batch []*finding.Fix) error {
	candidates := slices.Concat(r.accepted, batch)
	next, err := r.try(candidates)
	switch _, broken := errors.AsType[*breakage](err); {
	case err == nil:
		r.accepted, r.best = candidates, next
		return nil
	case !broken:
		return err
	case len(batch) > 1:
		if err := r.admit(batch[:len(batch)/2]); err != nil {
			return err
		}
		return r.admit(batch[len(batch)/2:])
	case len(r.accepted) > 0:
		_, err = r.try(batch) // if it is right alone, it gets another round
	}
	if _, broken := errors.AsType[*breakage](err); broken {
		r.rejected[r.sites[batch[0]]] = err
		return nil
	}
	return err
}

// A breakage is an error that fixes bring into the code.
type breakage struct{ error }

// try returns the state that fixes lead to.
func (r *round) try(fixes []*finding.Fix) (state, error) {
	texts, applied, err := merge(r.sources, fixes)
	if err != nil {
		return state{}, &breakage{err}
	}
	next := state{overlay: maps.Clone(r.start.overlay), applied: slices.Concat(r.start.applied, applied)}
	next.fixed = slices.Clone(r.start.fixed)
	for _, fix := range applied {
		next.fixed = append(next.fixed, r.sites[fix])
	}
	maps.Copy(next.overlay, texts)
	for alias, name := range r.aliases {
		if text, changed := texts[name]; changed {
			next.overlay[alias] = text
		}
	}
	if next.packages, err = r.analyse(next.overlay); err != nil {
		return state{}, err
	}
	wasBroken := map[string]bool{}
	for _, pkg := range r.start.packages {
		wasBroken[pkg.ID] = len(pkg.Errors) > 0
	}
	for _, pkg := range next.packages {
		if len(pkg.Errors) > 0 && !wasBroken[pkg.ID] {
			return state{}, &breakage{errors.New(pkg.Errors[0].Message)}
		}
	}
	return next, nil
}

func (p *planner) plan(final state) *Plan {
	plan := &Plan{Fixed: final.fixed, Packages: final.packages, Unwritten: map[string]bool{}, linked: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(final.overlay)) {
		if p.aliases[name] == "" && !bytes.Equal(p.originals[name], final.overlay[name]) {
			plan.Changes = append(plan.Changes, Change{name, p.originals[name], final.overlay[name]})
		}
	}
	for _, fix := range final.applied {
		if files := filesOf(fix); len(files) > 1 {
			plan.linked[filepath.Dir(files[0])] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.stale)) {
		plan.Problems = append(plan.Problems, p.stale[name])
	}
	for s, err := range p.rejected {
		plan.Problems = append(plan.Problems, fmt.Errorf("%s: left out the fix for %s, which does not compile: %w", final.locate(s), s.Rule, err))
	}
	slices.SortStableFunc(plan.Problems, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	return plan
}

// locate returns the position of a site, or at least its file.
func (s state) locate(wanted Site) string {
	for _, pkg := range s.packages {
		for i := range pkg.Findings {
			if f := &pkg.Findings[i]; SiteOf(f) == wanted {
				return f.Span.String()
			}
		}
	}
	return wanted.File
}

func changedMeanwhile(name string) error {
	return fmt.Errorf("%s changed while perflint ran, and is left as it is", name)
}
