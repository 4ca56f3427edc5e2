package lsp

import (
	"context"
	"encoding/json"

	"go.lsp.dev/jsonrpc2"
)

// A proxy stands between an editor and gopls. Messages keep their order, their ids and, unless we
// have something to add, their bytes.
type proxy struct {
	*server
	gopls stream

	amendments     pending[amendment] // for the editor's requests
	configurations pending[struct{}]  // gopls's workspace/configuration requests
}

// An amendment adds our part to the result of a request.
type amendment struct {
	change func(result []byte) []byte
	waits  bool // for the worker, so later messages overtake this one
}

// fromEditor forwards until the editor or gopls stops.
func (p *proxy) fromEditor(editor stream) error {
	for m, err := range messages(editor) {
		if err != nil {
			return err
		}
		if p.intercept(m) {
			continue
		}
		if _, err := p.gopls.WriteFrame(context.Background(), m.frame); err != nil {
			return nil // gopls is gone, and its exit status says why
		}
	}
	return nil
}

// intercept looks at a message from the editor and reports whether it was for us alone.
func (p *proxy) intercept(m message) bool {
	switch {
	case m.isResponse():
		if _, ok := p.configurations.take(m.id); ok {
			sections, _ := decode[[]json.RawMessage](m.result)
			for _, options := range sections {
				p.configure(options)
			}
		}
		return isOwnID(m.id)
	case !m.isCall():
		p.notified(m)
	case p.answer(m):
		return true
	default:
		if amend := p.amendment(m); amend.change != nil {
			p.amendments.put(m.id, amend)
		}
	}
	return false
}

func (p *proxy) amendment(m message) amendment {
	switch m.method {
	case "initialize":
		params, _ := decode[initializeParams](m.params) // gopls rejects what is malformed
		p.greet(params)
		return amendment{change: p.amendCapabilities}
	case "textDocument/codeAction":
		params, _ := decode[codeActionParams](m.params)
		switch actions, incomplete := p.codeActions(params); {
		case incomplete:
			return amendment{waits: true, change: func(result []byte) []byte {
				ctx, cancel := context.WithTimeout(context.Background(), goplsPatience)
				defer cancel()
				return appending(p.complete(ctx, actions))(result)
			}}
		case len(actions) > 0:
			return amendment{change: appending(actions)}
		}
	case "textDocument/inlayHint":
		params, _ := decode[hintParams](m.params)
		return p.addInlayHints(params)
	case "textDocument/hover":
		params, _ := decode[hintParams](m.params)
		return p.addExplanation(params)
	case "textDocument/diagnostic":
		params, _ := decode[documentParams](m.params)
		return amendment{change: func(result []byte) []byte {
			if ours := p.pulled(params.TextDocument.URI); len(ours) > 0 {
				return rewrite(result, appending(ours), "items")
			}
			return result
		}}
	}
	return amendment{}
}

func (p *proxy) amendCapabilities(result []byte) []byte {
	agreed, _ := decode[struct {
		Capabilities struct {
			PositionEncoding   encoding
			DiagnosticProvider *struct{}
		}
	}](result)
	p.agree(agreed.Capabilities.PositionEncoding, agreed.Capabilities.DiagnosticProvider != nil)
	return rewrite(result, appending([]actionKind{fixAll}), "capabilities", "codeActionProvider", "codeActionKinds")
}

// fromGopls forwards until gopls closes its output.
func (p *proxy) fromGopls() error {
	for m, err := range messages(p.gopls) {
		switch {
		case err != nil:
			return err
		case m.method == "textDocument/publishDiagnostics":
			p.relay(m)
			continue
		case m.method == "workspace/configuration":
			p.configurations.put(m.id, struct{}{})
		case m.isResponse():
			if amend, ok := p.amendments.take(m.id); ok && m.result != nil {
				p.amend(m, amend)
				continue
			}
		}
		p.editor.send(m.frame)
	}
	return nil
}

func (p *proxy) amend(response message, a amendment) {
	send := func() { p.editor.send(jsonrpc2.AppendResponse(nil, response.id, a.change(response.result), nil)) }
	if a.waits {
		go send()
	} else {
		send()
	}
}
