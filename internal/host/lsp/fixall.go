package lsp

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// Fixing a whole file takes rounds of analysis, so its edits are made only when an editor asks.

const (
	// fixAllPatience is how long a request for those edits waits for the worker.
	fixAllPatience = 15 * time.Second

	// goplsPatience is how long a response of gopls waits for them, in an editor that cannot resolve
	// an action later.
	goplsPatience = 2 * time.Second
)

var (
	errChanged   = jsonrpc2.NewError(codeContentModified, "the file changed after this action was offered")
	errCancelled = jsonrpc2.NewError(codeRequestCancelled, "cancelled")
	errTooSlow   = jsonrpc2.NewError(codeRequestFailed, "perflint's analysis of the file did not finish")
)

// answer takes the requests that concern perflint alone, and reports whether m was one.
func (s *server) answer(m message) bool {
	switch m.method {
	case "textDocument/codeAction":
		// Fix-on-save asks for just this, right after a keystroke, and must wait for the analysis.
		params, err := decode[codeActionParams](m.params)
		if err == nil && slices.Equal(params.Context.Only, []actionKind{fixAll}) {
			s.replyCompleted(m.id, s.fixAllAction(params.TextDocument.URI))
			return true
		}
	case "codeAction/resolve":
		// Only the data is certain to decode: the action may be gopls's.
		if marked, err := decode[struct{ Data actionData }](m.params); err == nil && marked.Data.Perflint != nil {
			s.replyLater(m.id, func(ctx context.Context) (any, error) { return s.resolve(ctx, m.params) })
			return true
		}
	}
	return false
}

// replyLater answers a request in the background. The editor may cancel it.
func (s *server) replyLater(id jsonrpc2.ID, answer func(context.Context) (any, error)) {
	ctx, cancel := context.WithTimeout(context.Background(), fixAllPatience)
	s.running.put(id, cancel)
	go func() {
		defer cancel()
		result, err := answer(ctx)
		s.running.take(id)
		switch {
		case errors.Is(ctx.Err(), context.Canceled):
			s.editor.fail(id, errCancelled)
		case err != nil:
			s.editor.fail(id, err)
		default:
			s.editor.reply(id, result)
		}
	}()
}

func (s *server) replyCompleted(id jsonrpc2.ID, actions []codeAction) {
	s.replyLater(id, func(ctx context.Context) (any, error) { return s.complete(ctx, actions), nil })
}

func (s *server) cancel(params []byte) {
	request, _ := decode[struct{ ID any }](params)
	var id jsonrpc2.ID
	switch value := request.ID.(type) {
	case float64:
		id = jsonrpc2.NewNumberID(int64(value))
	case string:
		id = jsonrpc2.NewStringID(value)
	}
	if cancel, ok := s.running.take(id); ok {
		cancel()
	}
}

// resolve completes one of our actions, unless the text has changed since it was offered.
func (s *server) resolve(ctx context.Context, data []byte) (codeAction, error) {
	a, err := decode[codeAction](data)
	if err != nil {
		return a, err
	}
	if a.Edit == nil {
		a.Edit, _, err = s.awaitFixAll(ctx, *a.Data.Perflint)
		return a, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.documentAt(*a.Data.Perflint) == nil {
		return a, errChanged
	}
	return a, nil
}

// complete gives the fix-all action its edit, or leaves it out.
func (s *server) complete(ctx context.Context, actions []codeAction) []codeAction {
	completed := []codeAction{}
	for _, a := range actions {
		if a.Edit == nil {
			edit, changes, _ := s.awaitFixAll(ctx, *a.Data.Perflint)
			if !changes {
				continue
			}
			a.Edit = edit
		}
		completed = append(completed, a)
	}
	return completed
}

// awaitFixAll asks the worker for the edit that fixes one version of a file.
func (s *server) awaitFixAll(ctx context.Context, v documentVersion) (edit *workspaceEdit, changes bool, err error) {
	select {
	case edits, ok := <-s.askFixAll(v):
		if !ok {
			return nil, false, errChanged
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.workspaceEdit(v, append([]textEdit{}, edits...)), len(edits) > 0, nil
	case <-ctx.Done():
		return nil, false, errTooSlow
	}
}

// askFixAll returns a channel for the edits. It is closed without them if the text changes first.
func (s *server) askFixAll(v documentVersion) <-chan []textEdit {
	s.mu.Lock()
	defer s.mu.Unlock()
	edits := make(chan []textEdit, 1)
	d := s.documentAt(v)
	if d == nil {
		close(edits)
		return edits
	}
	if d.fixers = append(d.fixers, edits); len(d.fixers) == 1 {
		s.analyst.wake.raise()
	}
	return edits
}

// release ends the wait of d's fixers, with r's edits if there is a result.
func (d *document) release(r *fixAllResult) {
	for _, fixer := range d.fixers {
		if r != nil {
			fixer <- r.Edits
		}
		close(fixer)
	}
	d.fixers = nil
}

func (s *server) documentAt(v documentVersion) *document {
	if d := s.docs[v.URI.path()]; d != nil && d.Version == v.Version {
		return d
	}
	return nil
}
