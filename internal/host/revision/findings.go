package revision

import (
	"os"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
)

// A site is a finding with what identifies it across revisions.
type site struct {
	recorded           *finding.Finding
	id                 baseline.ID // with today's folder as its Package, which outlasts a new module path
	above, line, below string
}

type likeness struct {
	id   baseline.ID
	text string
}

func (s *side) site(i int, dir string) site {
	f := &s.Findings[i]
	id := baseline.IDOf(f)
	id.Package = dir
	return site{f, id, s.source.line(f.Written(), -1), s.source.line(f.Written(), 0), s.source.line(f.Written(), 1)}
}

// ignoreOld marks those of today's shown findings that were shown at the revision too.
func ignoreOld(past *snapshot, before, now []*side) {
	var old, current []site
	measured := map[baseline.ID]bool{}
	for _, s := range now {
		for i := range s.verdicts {
			if v := &s.verdicts[i]; v.Hidden == gate.Shown && s.Findings[i].Change == "" {
				current = append(current, s.site(i, s.Dir))
				if v.Measure != (finding.Measure{}) {
					measured[current[len(current)-1].id] = true
				}
			}
		}
	}
	for _, s := range before {
		for i := range s.verdicts {
			// A profile fits the lines of one revision only, so its silence on the other proves nothing.
			v := &s.verdicts[i]
			if mayBeMeasured := len(measured) > 0 && !v.Ignored; v.Hidden == gate.Shown || mayBeMeasured {
				if site := s.site(i, past.folderToday(v.Written().File)); v.Hidden == gate.Shown || measured[site.id] {
					old = append(old, site)
				}
			}
		}
	}
	// Of several identical costs, the new one is that whose surroundings are new.
	_, known := baseline.Pair(old, current,
		func(s site) likeness { return likeness{s.id, s.above + s.line + s.below} },
		func(s site) likeness { return likeness{s.id, s.line} },
		func(s site) likeness { return likeness{s.id, strings.TrimSpace(s.line)} },
		func(s site) likeness { return likeness{s.id, ""} })
	for i, s := range current {
		s.recorded.Ignored = known[i]
	}
}

// texts holds the lines of the files of one revision that have been asked for.
type texts struct {
	overlay map[string][]byte
	files   map[string][]string
}

func (t *texts) lines(name string) []string {
	if _, known := t.files[name]; !known {
		content, ok := t.overlay[name]
		if !ok {
			content, _ = os.ReadFile(name) // a //line directive may name any file
		}
		t.files[name] = strings.Split(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n")
	}
	return t.files[name]
}

// line returns the first line of span, or one near it, with its indentation; or "" if there is none.
func (t *texts) line(span finding.Span, offset int) string {
	lines, number := t.lines(span.File), span.Start.Line+offset
	if number < 1 || number > len(lines) {
		return ""
	}
	return lines[number-1]
}
