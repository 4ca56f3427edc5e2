package revision

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/guard"
)

// guardHotCode marks the costs of today's hot code as new or old, and returns the differences.
func guardHotCode(past *snapshot, before, now []*side) (diffs []guard.Diff) {
	type home struct {
		dir      string
		external bool // a _test package
	}
	old := map[home][]guard.Cost{}
	for _, s := range before {
		for _, c := range s.costs {
			at := home{past.folderToday(s.Findings[c.Index].Written().File), strings.HasSuffix(s.Name, "_test")}
			old[at] = append(old[at], s.withContext(c))
		}
	}
	for _, s := range now {
		for i, c := range s.costs {
			s.costs[i] = s.withContext(c)
		}
		for i := range s.verdicts {
			s.verdicts[i].Change = "" // against a baseline
		}
		own := s.gate.Guard(s.Path, s.renames.Apply(old[home{s.Dir, strings.HasSuffix(s.Name, "_test")}]), s.costs, s.verdicts)
		diffs = append(diffs, own...)
		for i := range s.verdicts {
			switch v, recorded := &s.verdicts[i], &s.Findings[i]; {
			case v.Hidden == gate.NotNew:
				recorded.Ignored = true
			case v.Change != "":
				*recorded = v.Finding
				recorded.Change += past.blame(recorded, s.source)
			}
		}
	}
	return diffs
}

func (s *side) withContext(c guard.Cost) guard.Cost {
	c.Context = strings.TrimSpace(s.source.line(s.Findings[c.Index].Written(), 0))
	return c
}

// blame names the change that has put a new cost on an untouched line, if the cost's path shows it.
func (s *snapshot) blame(f *finding.Finding, now *texts) string {
	isNew := func(span finding.Span) bool {
		_, changed := s.overlay[span.File]
		text := strings.TrimSpace(now.line(span, 0))
		return changed && !slices.ContainsFunc(s.source.lines(span.File), func(line string) bool { return strings.TrimSpace(line) == text })
	}
	if isNew(f.Written()) {
		return ""
	}
	for _, step := range f.Related {
		if isNew(step.Written()) {
			return fmt.Sprintf(", by the change at %s:%d", filepath.Base(step.Written().File), step.Written().Start.Line)
		}
	}
	switch _, changed := s.overlay[f.Written().File]; {
	case changed:
		return ""
	case len(s.touched) == 0:
		return ", by a changed dependency"
	}
	return ", by a change in another file"
}
