package driver

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/host/incremental"
	"github.com/perflint/perflint/internal/support/codec"
)

// hugeSource is the size of a package whose whole analysis takes hundreds of megabytes.
const hugeSource = 2 << 20

// A describer is the result of an analyzer whose facts come from the bodies of functions. It tells
// all that callers learn of each function, exported or not.
type describer interface {
	Describe(s *survey.Survey, tell func(token.Pos, []byte)) error
}

// keepsRecord reports whether n is analysed declaration by declaration.
func (r *run) keepsRecord(n *node, in *input) bool {
	switch {
	case !r.suite.surveyed, !n.mutable, in.err != nil:
		return false
	case n.usesCgo(): // what is parsed is not what was edited
		return false
	}
	return !slices.ContainsFunc(n.goFiles(), func(name string) bool { return r.sources.file(name).Redirects })
}

func (in *input) size() (bytes int) {
	for _, content := range in.content {
		bytes += len(content)
	}
	return bytes
}

func (in *input) sources() (sources []incremental.Source) {
	for _, file := range in.files {
		sources = append(sources, incremental.Source{Name: file.Name, Content: in.content[file.Name], Hash: file.Hash})
	}
	return sources
}

// update gets what is wanted of n from its last record, analysing only what that does not tell.
func (r *run) update(n *node, in *input) (u *unit) {
	key := r.recordKey(n)
	defer func() {
		if !strict && recover() != nil { // a fault in reusing a record must cost only time
			u = r.updateFrom(savedRecord{}, key, n, in)
		}
	}()
	return r.updateFrom(r.loadRecord(key), key, n, in)
}

// strict is set by tests, which must see such faults.
var strict bool

func (r *run) updateFrom(old savedRecord, key Hash, n *node, in *input) *unit {
	visible, err := in.imports()
	if err != nil {
		return r.check(n, in, nil)
	}
	update := incremental.Start(old.Record, in.sources(), r.hostFor(n, visible))
	if n.lacksSummary() && old.Record != nil && old.API == nil {
		update.NeedTypes()
	}
	u := r.newUnit(n, in)
	for final := update.Idle(); !final; {
		if update.Whole() && in.size() > hugeSource { // the last round
			r.huge.Lock()
			defer r.huge.Unlock()
		}
		u = r.check(n, in, update)
		var findings []finding.Finding
		switch {
		case update.Whole():
			findings = r.analyseWhole(n, u)
		case u.errors == nil && n.root:
			findings = u.runChecks(r.ctx)
		}
		if u.errors == nil {
			final = u.endRound(r, findings)
		}
		if u.errors != nil {
			// Importers need facts about all the functions that are sound.
			partSuffices := !update.Whole() && !n.lacksSummary() && u.hasAllErrors()
			if update.Whole() || r.ctx.Err() != nil || partSuffices {
				n.findings = findings
				return u
			}
			update.Widen()
		}
	}
	u.visible = visible
	if !n.analysed {
		n.findings = update.Findings()
	}
	record, lasts := update.Record()
	if n.lacksSummary() {
		r.offerRecorded(n, u, record)
	}
	if u.api != nil && record.API == nil {
		record.API = codec.Encode(u.api)
	}
	isSound := u.errors == nil && r.settingsHeld(n)
	if lasts && isSound && !update.Idle() {
		r.saveRecord(in, key, record, old)
	}
	return u
}

// hasAllErrors reports whether a partial round has failed just as a whole one would.
func (u *unit) hasAllErrors() bool {
	return len(u.faults) == len(u.errors) && u.round.SeesAllErrors(u.base.Pkg, u.base.TypesInfo, u.faults)
}

// endRound hands the results to the update, and reports whether they are final.
func (u *unit) endRound(r *run, findings []finding.Finding) (final bool) {
	results, ok := u.runAll(r.ctx, u.suite.withFacts)
	descriptions := map[token.Pos][]byte{}
	for _, result := range results {
		if d, describes := result.(describer); describes {
			if err := d.Describe(u.survey, func(pos token.Pos, text []byte) { descriptions[pos] = append(descriptions[pos], text...) }); err != nil {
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

func (r *run) hostFor(n *node, visible map[string]*exports) incremental.Host {
	host := incremental.Host{
		Shape:     shapeOf(visible),
		Tracks:    func(path string) bool { return visible[path] != nil && visible[path].tracked },
		FactsHash: func(path, name string) string { return visible[path].summary.hashOfFacts(name) },
		Wants:     func(name string) bool { return r.wantsFile(n, name) },
		Extras:    finding.Extras{Tests: n.extras.Tests, Generated: n.extras.Generated, Notes: n.extras.Notes}, // Wants heeds OtherFiles
		Encode:    func(findings []finding.Finding) []byte { return codec.Encode(&findings) },
		Decode: func(data []byte) (findings []finding.Finding) {
			mustDecode(data, &findings)
			return findings
		},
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

func shapeOf(visible map[string]*exports) Hash {
	paths := slices.Sorted(maps.Keys(visible))
	shapes := make([]Hash, len(paths))
	for i, path := range paths {
		shapes[i] = visible[path].shape
	}
	return keyOf(strings.Join(paths, " "), shapes)
}
