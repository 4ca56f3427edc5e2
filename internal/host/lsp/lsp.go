// Package lsp is perflint's language server, alone or in front of gopls.
//
//	editor <-> Serve or Gopls <-> gopls
//	               server
//	               analyst <-> worker
//
// The server holds the open documents and the latest findings, and answers from those. The worker
// analyses, and it is a process of its own: a panic, a runaway loop or a busy garbage collector
// there cannot cost the editor a message from gopls.
package lsp

import (
	"context"
	"errors"
	"io"
	"slices"

	"go.lsp.dev/jsonrpc2"

	"github.com/perflint/perflint/internal/host/driver"
)

// Serve runs the language server on one connection, until the editor exits or closes it. base
// says whether to analyse tests, and with which tags unless the editor names some.
//
// The worker is this program, started again with the same arguments, so it must reach this call
// with its standard input and output.
func Serve(ctx context.Context, in io.Reader, out io.Writer, base driver.Request) error {
	if isWorker() {
		return work(in, out, base)
	}
	editor := newStream(in, out)
	s := &standalone{server: newServer(editor)}
	defer s.close()

	done := make(chan error, 1)
	go func() { done <- s.serve(editor) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// standalone adds to a server the life cycle that gopls otherwise sees to.
type standalone struct {
	*server
	initialized, shutDown bool
}

func (s *standalone) serve(editor stream) error {
	for m, err := range messages(editor) {
		switch {
		case err != nil:
			return err
		case m.fault != nil:
			s.editor.fail(jsonrpc2.ID{}, m.fault)
		case m.method == "exit" && s.shutDown:
			return nil
		case m.method == "exit":
			return errors.New("the editor sent exit before shutdown")
		case m.isCall():
			if err := s.call(m); err != nil {
				s.editor.fail(m.id, err)
			}
		case !s.initialized:
		case m.method == "initialized":
			s.watchSources()
		default:
			s.notified(m)
		}
	}
	return nil
}

func (s *standalone) call(m message) error {
	switch {
	case s.shutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	case m.method == "initialize":
		return s.initialize(m)
	case !s.initialized:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case m.method == "shutdown":
		s.shutDown = true
		s.editor.reply(m.id, nil)
	case s.answer(m):
	case m.method == "textDocument/codeAction":
		return s.offer(m)
	case m.method == "textDocument/inlayHint", m.method == "textDocument/hover":
		return s.answerHints(m)
	case m.method == "codeAction/resolve":
		return jsonrpc2.NewError(jsonrpc2.InvalidParams, "not an action of perflint's")
	default:
		return jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "perflint does not handle %s", m.method)
	}
	return nil
}

func (s *standalone) initialize(m message) error {
	params, err := decode[initializeParams](m.params)
	if err != nil {
		return err
	}
	s.initialized = true
	offered := params.Capabilities.General.PositionEncodings
	chosen := utf16Units
	if i := slices.IndexFunc(offered, encoding.known); i >= 0 {
		chosen = offered[i]
	}
	s.greet(params)
	s.agree(chosen, false)
	s.editor.reply(m.id, fields{
		"serverInfo": fields{"name": source},
		"capabilities": fields{
			"positionEncoding":   chosen,
			"textDocumentSync":   fields{"openClose": true, "change": syncIncremental, "save": true},
			"inlayHintProvider":  true,
			"hoverProvider":      true,
			"codeActionProvider": fields{"codeActionKinds": []actionKind{quickFix, fixAll}, "resolveProvider": true},
		},
	})
	return nil
}

func (s *standalone) offer(m message) error {
	params, err := decode[codeActionParams](m.params)
	if err != nil {
		return err
	}
	if actions, incomplete := s.codeActions(params); incomplete {
		s.replyCompleted(m.id, actions)
	} else {
		s.editor.reply(m.id, append([]codeAction{}, actions...))
	}
	return nil
}

// watchSources asks the editor to tell of files that change on disk, as gopls does in the other
// form. The worker itself polls only the folders of open files, and the settings.
func (s *standalone) watchSources() {
	if !s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		return
	}
	s.editor.call("client/registerCapability", fields{"registrations": []fields{{
		"id":              "sources",
		"method":          "workspace/didChangeWatchedFiles",
		"registerOptions": fields{"watchers": []fields{{"globPattern": "**/*.{go,mod,sum,work}"}}},
	}}})
}
