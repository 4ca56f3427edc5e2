package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A server keeps an editor's diagnostics in step with its documents. Only fix-all ever waits for
// the worker.
type server struct {
	editor  *outbox
	analyst *analyst
	running pending[context.CancelFunc] // requests that are answered in the background

	mu       sync.Mutex
	client   clientCapabilities
	encoding encoding
	pulls    bool // the editor also asks for diagnostics
	build    buildOptions

	// generation counts the events that may change findings. Results of an earlier one are dropped.
	generation int
	news       chan struct{}        // is closed and replaced at each result
	docs       map[string]*document // by path
	gopls      map[string]foreign   // by path, for closed files too
}

func newServer(editor stream) *server {
	s := &server{
		editor:   newOutbox(editor),
		encoding: utf16Units,
		news:     make(chan struct{}),
		docs:     map[string]*document{},
		gopls:    map[string]foreign{},
	}
	s.analyst = newAnalyst(s.job, s.accept)
	return s
}

func (s *server) close() {
	s.analyst.close()
	s.editor.close()
}

// greet notes what the editor said of itself.
func (s *server) greet(params initializeParams) {
	s.configure(params.InitializationOptions)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.client = params.Capabilities
}

// agree notes what the response to initialize settles.
func (s *server) agree(e encoding, pulls bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.encoding, s.pulls = cmp.Or(e, utf16Units), pulls
}

// configure takes the build tags and environment from options meant for gopls.
func (s *server) configure(options json.RawMessage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if build := s.build.with(options); build.Tags != s.build.Tags || !slices.Equal(build.Env, s.build.Env) {
		s.build = build
		s.invalidate()
	}
}

// notified takes a notification from the editor.
func (s *server) notified(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch m.method {
	case "textDocument/didOpen", "textDocument/didChange", "textDocument/didClose":
		params, err := decode[documentParams](m.params)
		if err != nil {
			s.say(notice{Text: "ignored a malformed " + m.method + ": " + err.Error()})
			return
		}
		s.synchronize(m.method, params)
	case "textDocument/didSave", "workspace/didChangeWatchedFiles":
		s.invalidate()
	case "$/cancelRequest":
		s.cancel(m.params)
	}
}

func (s *server) synchronize(method string, params documentParams) {
	path := params.TextDocument.URI.path()
	d := s.docs[path]
	if d != nil {
		d.release(nil)
	}
	switch {
	case method == "textDocument/didOpen" && strings.HasSuffix(path, ".go"):
		s.docs[path] = &document{
			documentVersion: params.TextDocument.documentVersion,
			path:            path,
			text:            newText(params.TextDocument.Text, s.encoding),
			touched:         s.generation + 1,
		}
	case d == nil:
		return
	case method == "textDocument/didChange":
		d.Version, d.touched = params.TextDocument.Version, s.generation+1
		s.edit(d, params.ContentChanges)
	default:
		delete(s.docs, path)
		if len(d.marks) > 0 {
			d.marks = nil
			s.publish(d)
		}
	}
	s.invalidate()
}

// edit applies changes to d and moves the diagnostics at once, since the new text may not compile.
func (s *server) edit(d *document, changes []contentChange) {
	moved := map[*document]bool{}
	for _, change := range changes {
		m := d.apply(change)
		for _, other := range s.docs {
			if other.follow(d, m) {
				moved[other] = true
			}
		}
	}
	for other := range moved {
		s.publish(other)
	}
}

func (s *server) invalidate() {
	s.generation++
	s.analyst.wake.raise()
}

// job describes the present state to the worker, with the document in hand first.
func (s *server) job() job {
	s.mu.Lock()
	defer s.mu.Unlock()
	j := job{Generation: s.generation, Encoding: s.encoding, Build: s.build, Files: make([]openFile, 0, len(s.docs))}
	for _, d := range slices.SortedFunc(maps.Values(s.docs), func(a, b *document) int { return b.touched - a.touched }) {
		j.Files = append(j.Files, openFile{d.path, d.URI, d.text.content, len(d.fixers) > 0})
	}
	return j
}

// accept takes a result from the worker.
func (s *server) accept(r result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.say(r.Notice)
	if r.Generation != s.generation {
		return
	}
	if r.FixAll != nil {
		s.docs[r.FixAll.URI.path()].release(r.FixAll)
	}
	published, newHints := false, false
	for uri, file := range r.Files {
		d := s.docs[uri.path()]
		if d.answered = s.generation; !file.Broken && !slices.Equal(d.hints, file.Hints) {
			d.hints, newHints = file.Hints, true
		}
		published = s.update(d, file) || published
	}
	close(s.news)
	s.news = make(chan struct{})
	if newHints && s.client.Workspace.InlayHint.RefreshSupport {
		s.editor.call("workspace/inlayHint/refresh", nil)
	}
	if published && s.pulls && s.client.Workspace.Diagnostics.RefreshSupport {
		s.editor.call("workspace/diagnostic/refresh", nil)
	}
}

// update gives d its new marks and reports whether the editor had to be told.
func (s *server) update(d *document, r fileResult) (published bool) {
	if r.Broken {
		d.analysed = 0
		return false
	}
	// After an edit even equal diagnostics are news: editors then ask for their code actions again.
	old, edited := d.marks, d.analysed < d.touched
	d.marks, d.analysed = r.Marks, s.generation
	if len(old)+len(d.marks) == 0 || !edited && reflect.DeepEqual(old, d.marks) {
		return false
	}
	s.publish(d)
	return true
}

// publish sends all of d's diagnostics, because each notification replaces the last.
func (s *server) publish(d *document) {
	list := append([]json.RawMessage{}, s.gopls[d.path].at(d)...)
	for i := range d.marks {
		list = append(list, encode(&d.marks[i].Diagnostic))
	}
	params := publishParams{URI: d.URI, Diagnostics: list}
	if s.docs[d.path] == d {
		params.Version = &d.Version
	}
	s.editor.notify("textDocument/publishDiagnostics", params)
}

// relay passes on gopls's publishDiagnostics, untouched unless we have some for the same file.
func (s *server) relay(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	params, _ := decode[publishParams](m.params)
	path := params.URI.path()
	d, theirs := s.docs[path], foreign{diagnostics: params.Diagnostics}
	if params.Version != nil {
		theirs.version = *params.Version
	}
	if s.gopls[path] = theirs; len(theirs.diagnostics) == 0 {
		delete(s.gopls, path)
	}
	if d == nil {
		s.editor.send(m.frame)
		return
	}
	d.moves = slices.DeleteFunc(d.moves, func(m move) bool { return m.version <= theirs.version })
	if len(d.marks) == 0 {
		s.editor.send(m.frame)
		return
	}
	s.publish(d)
}

// pulled returns our part of a response to textDocument/diagnostic. An editor that cannot be told
// to ask again gets nothing that may be about to change; it has ours from publish.
func (s *server) pulled(uri documentURI) []diagnostic {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.docs[uri.path()]
	if d == nil || d.analysed != s.generation && !s.client.Workspace.Diagnostics.RefreshSupport {
		return nil
	}
	return d.diagnostics()
}

func (s *server) say(n notice) {
	switch {
	case n.Text == "":
	case n.Show:
		s.editor.notify("window/showMessage", fields{"type": messageWarning, "message": "perflint: " + n.Text})
	default:
		s.editor.notify("window/logMessage", fields{"type": messageInfo, "message": "perflint: " + n.Text})
	}
}
