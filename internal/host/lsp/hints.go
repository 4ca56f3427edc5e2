package lsp

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/explain"
)

// A hint is one cost of the code as explain gives it, whether or not it is a finding.
type hint struct {
	Range       span
	Label       string // of its inlay hint; empty if it has none
	Explanation string // Markdown
}

type inlayHint struct {
	Position    position `json:"position"`
	Label       string   `json:"label"`
	Tooltip     markup   `json:"tooltip"`
	PaddingLeft bool     `json:"paddingLeft"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

type hover struct {
	Contents markup `json:"contents"`
}

// hintParams covers textDocument/inlayHint and textDocument/hover.
type hintParams struct {
	TextDocument struct{ URI documentURI }
	Range        span
	Position     position
}

// hints converts the verdicts that lie in the open file at path.
func (m *marker) hints(path string, verdicts []gate.Verdict) (hints []hint) {
	locate := func(s finding.Span) string { return fmt.Sprintf("%s:%d", filepath.Base(s.File), s.Start.Line) }
	for i := range verdicts {
		v := &verdicts[i]
		if v.Written().File != path {
			continue
		}
		_, t := m.file(path)
		if at, ok := t.locate(v.Written()); ok {
			headline, details := explain.Describe(v, locate)
			// In an indented block, Markdown takes users' text as it is.
			text := strings.ReplaceAll(strings.Join(append([]string{headline}, details...), "\n"), "\n", "\n    ")
			hints = append(hints, hint{at, explain.Label(&v.Finding), "perflint:\n\n    " + text})
		}
	}
	return hints
}

// inlayHints returns our part of a response to textDocument/inlayHint.
func (s *server) inlayHints(params hintParams) []inlayHint {
	list := []inlayHint{}
	for _, h := range s.hintsOf(params.TextDocument.URI) {
		inRange := !h.Range.End.before(params.Range.Start) && !params.Range.End.before(h.Range.End)
		if h.Label != "" && inRange {
			list = append(list, inlayHint{h.Range.End, h.Label, markup{"markdown", h.Explanation}, true})
		}
	}
	return list
}

// explanation returns our part of a hover: the costs of the smallest expression there that has any.
func (s *server) explanation(params hintParams) string {
	around := slices.DeleteFunc(s.hintsOf(params.TextDocument.URI), func(h hint) bool {
		return params.Position.before(h.Range.Start) || !params.Position.before(h.Range.End)
	})
	var parts []string
	for _, h := range around {
		holdsAnother := slices.ContainsFunc(around, func(inner hint) bool {
			return h.Range.Start.before(inner.Range.Start) && !h.Range.End.before(inner.Range.End)
		})
		if !holdsAnother {
			parts = append(parts, h.Explanation)
		}
	}
	return strings.Join(parts, "\n\n")
}

func (s *server) hintsOf(uri documentURI) []hint {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.docs[uri.path()]; d != nil {
		return slices.Clone(d.hints)
	}
	return nil
}

// awaitHints returns when the worker has seen the present text of a document, or when ctx ends.
func (s *server) awaitHints(ctx context.Context, uri documentURI) {
	for {
		s.mu.Lock()
		d, news := s.docs[uri.path()], s.news
		current := d == nil || d.answered >= d.touched
		s.mu.Unlock()
		if current {
			return
		}
		select {
		case <-news:
		case <-ctx.Done():
			return
		}
	}
}

// answerHints answers a hover or a request for inlay hints where there is no gopls.
func (s *server) answerHints(m message) error {
	params, err := decode[hintParams](m.params)
	if err != nil {
		return err
	}
	s.replyLater(m.id, func(ctx context.Context) (any, error) {
		if s.awaitHints(ctx, params.TextDocument.URI); m.method == "textDocument/inlayHint" {
			return s.inlayHints(params), nil
		}
		if text := s.explanation(params); text != "" {
			return hover{markup{"markdown", text}}, nil
		}
		return nil, nil
	})
	return nil
}

// addInlayHints adds ours to gopls's. An editor that cannot be told to ask again waits for them.
func (p *proxy) addInlayHints(params hintParams) amendment {
	waits := !p.refreshesHints()
	return amendment{waits: waits, change: func(result []byte) []byte {
		if waits {
			ctx, cancel := context.WithTimeout(context.Background(), goplsPatience)
			defer cancel()
			p.awaitHints(ctx, params.TextDocument.URI)
		}
		if ours := p.inlayHints(params); len(ours) > 0 {
			return appending(ours)(result)
		}
		return result
	}}
}

func (s *server) refreshesHints() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.client.Workspace.InlayHint.RefreshSupport
}

// addExplanation puts ours below gopls's hover.
func (p *proxy) addExplanation(params hintParams) amendment {
	ours := p.explanation(params)
	if ours == "" {
		return amendment{}
	}
	return amendment{change: func(result []byte) []byte {
		theirs, _ := decode[*hover](result)
		if theirs == nil {
			return encode(hover{markup{"markdown", ours}})
		}
		return rewrite(result, func([]byte) []byte { return encode(theirs.Contents.Value + "\n\n---\n\n" + ours) }, "contents", "value")
	}}
}
