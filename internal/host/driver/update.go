package driver

import (
	"go/ast"
	"slices"

	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/host/incremental"
	"github.com/perflint/perflint/internal/support/codec"
)

// hugeSource is the size of a package whose whole analysis takes hundreds of megabytes.
const hugeSource = 2 << 20

// keepsRecord reports whether n is analysed declaration by declaration.
func (r *run) keepsRecord(n *node) bool {
	switch {
	case !r.suite.surveyed, !n.mutable:
		return false
	case n.usesCgo(): // what is parsed is not what was edited
		return false
	}
	return !slices.ContainsFunc(n.goFiles(), func(name string) bool { return r.sources.file(name).Redirects })
}

// A recording takes a package from its last record to the next.
type recording struct {
	*run
	*incremental.Update
	node *node
	key  Hash
	last savedRecord
}

// update gets what is wanted of n from its last record, analysing only what that does not tell.
func (r *run) update(n *node) *unit {
	key := r.recordKey(n)
	rec := &recording{run: r, node: n, key: key, last: r.loadRecord(key)}
	if u := rec.updatePart(); u != nil {
		return u
	}
	return rec.updateWhole()
}

// strict is set by tests, which must see the faults that updatePart recovers from.
var strict bool

// updatePart returns nil if it takes the whole package.
func (r *recording) updatePart() (u *unit) {
	if r.last.Record == nil {
		return nil
	}
	defer func() {
		if !strict && recover() != nil { // a fault in reusing a record must cost only time
			u, r.last = nil, savedRecord{}
		}
	}()
	n, part := r.node, r.newPart(r.node)
	r.Update = incremental.Start(r.last.Record, part.sources, r.hostFor(n))
	u = r.newUnit(n, part.input)
	if r.SyntaxErrors != nil && !part.changed.Load() {
		for _, err := range r.SyntaxErrors {
			u.fail(err)
		}
		return u
	}
	for final := r.Idle(); !final; {
		if r.Whole() {
			return nil
		}
		var findings []finding.Finding
		u, findings = part.analyse(r.Update)
		final = u.errors == nil && u.endRound(r.run, findings)
		if u.errors == nil {
			continue
		}
		// Importers need facts about all the functions that are sound.
		if r.ctx.Err() != nil || !n.lacksSummary() && u.hasAllErrors() && !part.changed.Load() {
			return u
		}
		return nil
	}
	if part.changed.Load() {
		return nil
	}
	r.finish(u)
	return u
}

func (r *recording) updateWhole() *unit {
	n, in := r.node, r.read(r.node)
	if in.size() > hugeSource {
		r.huge.Lock()
		defer r.huge.Unlock()
	}
	if r.Update = nil; !r.unsteady.Load() { // or it may have //line directives by now
		r.Update = incremental.Start(nil, in.sources(), r.hostFor(n))
	}
	u := r.check(n, in, r.Update)
	findings := r.analyseWhole(n, u)
	if r.Update != nil && u.errors == nil && u.endRound(r.run, findings) {
		r.finish(u)
	} else {
		n.findings = findings
	}
	return u
}

// finish takes what is wanted from the new record, and saves it. The last round was on u, if there was any.
func (r *recording) finish(u *unit) {
	n := r.node
	if !n.analysed {
		n.findings = r.Findings(r.notesOf(n))
	}
	record, lasts := r.Record()
	if n.lacksSummary() {
		r.offerRecorded(n, u, record)
	}
	if u.api != nil && record.API == nil {
		record.API = codec.Encode(u.api)
	}
	isSound := u.errors == nil && r.settingsHeld(n)
	if lasts && isSound && !r.Idle() {
		r.loading.Go(func() { r.saveRecord(n, r.key, record, r.last) })
	}
}

func (in *input) size() (bytes int) {
	for _, content := range in.content {
		bytes += len(content)
	}
	return bytes
}

func (in *input) sources() (sources []incremental.Source) {
	for _, file := range in.files {
		content := in.content[file.Name]
		sources = append(sources, incremental.Source{Name: file.Name, Hash: file.Hash, Size: len(content), Content: func() []byte { return content }})
	}
	return sources
}

// hasAllErrors reports whether a partial round has failed just as a whole one would.
func (u *unit) hasAllErrors() bool {
	return u.faults != nil && len(u.faults) == len(u.errors) && u.round.SeesAllErrors(u.base.Pkg, u.base.TypesInfo, u.faults)
}

// endRound hands the results to the update, and reports whether they are final.
func (u *unit) endRound(r *run, findings []finding.Finding) (final bool) {
	results, ok := u.runAll(r.ctx, u.suite.withFacts)
	var descriptions []survey.Description
	for _, result := range results {
		if d, describes := result.(survey.Describer); describes {
			if err := d.Describe(func(told survey.Description) { descriptions = append(descriptions, told) }); err != nil {
				u.fail(err)
				return false
			}
		}
	}
	return ok && u.round.End(incremental.Outcome{
		Pkg: u.base.Pkg, Info: u.base.TypesInfo, Survey: u.survey, Descriptions: descriptions, Findings: findings,
		Facts: u.encodeFacts(func(key factKey, _ string) bool { return key.obj == nil || u.survey.Covers(key.obj.Pos()) }),
	})
}

// offerRecorded puts the summary of n together from its record. Unless that has the types, u does.
func (r *run) offerRecorded(n *node, u *unit, record *incremental.Record) {
	var err error
	if record.API == nil {
		u.api, err = u.exportTypes()
	} else {
		u.api = new(api)
		err = codec.Decode(record.API, u.api)
	}
	if err != nil {
		u.fail(err)
		return
	}
	n.fresh = r.assemble(n, u, record.AllFacts())
	n.offer(n.fresh.digest)
}

func (r *run) hostFor(n *node) incremental.Host {
	digests, _ := await(n.imports)
	tracked := map[string]bool{}
	host := incremental.Host{
		Digest: keyOf(digests),
		Shape:  func() Hash { return r.shapeOfImports(n) },
		Tracks: func(path string) bool {
			if _, known := tracked[path]; !known {
				imported := r.resolve(n, path)
				tracked[path] = imported != nil && !r.tool.frozen(imported.Dir)
			}
			return tracked[path]
		},
		FactsHash: func(path, name string) string {
			if s, err := r.summaryFor(r.resolve(n, path)); err == nil {
				return s.hashOfFacts(name)
			}
			return ""
		},
		PackageName: r.packageNames(n),
		WantsAPI:    n.lacksSummary(),
		Wants:       func(name string) bool { return r.wantsFile(n, name) },
		Extras:      finding.Extras{Tests: n.extras.Tests, Generated: n.extras.Generated, Notes: n.extras.RecordsNotes(), Rooms: n.extras.Rooms}, // Wants heeds OtherFiles
	}
	if n.skipsTests() {
		// A fix in a file with a directive must see all uses of its imports.
		host.Skips = func(file incremental.Source, text []byte, fn *ast.FuncDecl) bool {
			return !r.sources.file(file.Name).HasDirective && isIdle(text, fn)
		}
	}
	if n.root {
		host.OtherFiles = r.testsBeside(n)
	}
	return host
}

// shapeOfImports covers what n can learn of its imports. For those that users edit, it leaves out the
// facts about functions, which a record tracks one by one.
func (r *run) shapeOfImports(n *node) Hash {
	var shapes []Hash
	seen := map[*node]bool{}
	for wave := n.imports; len(wave) > 0; {
		var next []*node
		for i, s := range inParallel(wave, r.shapeOf) {
			shapes = append(shapes, s.hash)
			for _, path := range s.mentions {
				if mentioned := r.resolve(wave[i], path); !seen[mentioned] {
					seen[mentioned], next = true, append(next, mentioned)
				}
			}
		}
		wave = next
	}
	return keyOf(shapes)
}

// A shape identifies what importers learn of a package, but for the packages that it mentions.
type shape struct {
	hash     Hash
	mentions []string
}

func (r *run) shapeOf(n *node) shape {
	return r.shapes.get(n, func() shape {
		if !r.tool.frozen(n.Dir) {
			if s, err := r.summaryFor(n); err == nil {
				return shape{keyOf(s.Path, s.shape()), s.Types.Mentions}
			}
		}
		return shape{hash: n.digest}
	})
}
