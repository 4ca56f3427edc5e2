package lsp

import (
	"context"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"go.lsp.dev/jsonrpc2"
	"golang.org/x/tools/txtar"

	"github.com/perflint/perflint/internal/testing/testenv"
)

// patience bounds every wait of a test. Only a failing test uses it up.
const patience = time.Minute

// An editor drives a server process. It counts UTF-16 units with code of its own.
type editor struct {
	t      testing.TB
	root   string
	cmd    *exec.Cmd
	in     io.Closer
	stream stream

	options fields // its settings for gopls
	lastID  int64
	buffers map[string]*buffer // by name within root

	mu        sync.Mutex
	arrived   signal
	ended     bool
	responses map[jsonrpc2.ID]message
	published map[string]publication // by path
	others    []message
}

type buffer struct {
	version int
	text    string
}

type publication struct {
	Version     int
	Diagnostics []diagnostic
}

// from returns the diagnostics of one source.
func (p publication) from(source string) []diagnostic {
	return slices.DeleteFunc(slices.Clone(p.Diagnostics), func(d diagnostic) bool { return d.Source != source })
}

// project writes a txtar archive into a folder whose name needs escaping in a URI.
func project(t testing.TB, archive string) string {
	root := filepath.Join(t.TempDir(), "my prøject (1)")
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err == nil {
		err = os.CopyFS(root, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func launch(t testing.TB, root string, command ...string) *editor {
	e := &editor{
		t: t, root: root, cmd: exec.Command(command[0], command[1:]...),
		buffers: map[string]*buffer{}, arrived: newSignal(),
		responses: map[jsonrpc2.ID]message{}, published: map[string]publication{},
	}
	e.cmd.Dir, e.cmd.Stderr = root, os.Stderr
	in, _ := e.cmd.StdinPipe()
	out, _ := e.cmd.StdoutPipe()
	if err := e.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	e.in, e.stream = in, newStream(out, in)
	go e.listen()
	t.Cleanup(func() {
		in.Close()
		e.exitCode()
	})
	return e
}

// modern is what the editors in the documentation can do.
var modern = fields{
	"workspace": fields{"workspaceEdit": fields{"documentChanges": true}, "configuration": true},
	"textDocument": fields{"codeAction": fields{
		"dataSupport":              true,
		"resolveSupport":           fields{"properties": []string{"edit"}},
		"codeActionLiteralSupport": fields{"codeActionKind": fields{"valueSet": []string{"quickfix", "source"}}},
	}},
}

// start launches a server and initializes it.
func start(t testing.TB, root string, command ...string) *editor {
	e := launch(t, root, command...)
	e.initialize(modern, nil)
	return e
}

func (e *editor) initialize(capabilities, options fields) json.RawMessage {
	result := call[json.RawMessage](e, "initialize", fields{
		"rootUri": e.uri(""), "capabilities": capabilities, "initializationOptions": options,
	})
	e.notify("initialized", fields{})
	return result
}

func (e *editor) listen() {
	for m, err := range messages(e.stream) {
		if err != nil {
			break
		}
		e.mu.Lock()
		var answer any
		switch {
		case m.isResponse():
			e.responses[m.id] = m
		case m.method == "textDocument/publishDiagnostics":
			file, _ := decode[struct{ URI documentURI }](m.params)
			e.published[file.URI.path()], _ = decode[publication](m.params)
		case m.method == "workspace/configuration":
			answer = []fields{e.options}
		default:
			e.others = append(e.others, m)
		}
		e.mu.Unlock()
		if m.isCall() {
			go e.send(jsonrpc2.AppendResponse(nil, m.id, encode(answer), nil))
		}
		e.arrived.raise()
	}
	e.mu.Lock()
	e.ended = true
	e.mu.Unlock()
	e.arrived.raise()
}

// await returns once done, which may read what has arrived, reports true.
func (e *editor) await(what string, done func() bool) {
	e.t.Helper()
	for timeout, late := time.After(patience), false; ; {
		e.mu.Lock()
		ok := done()
		if !ok && (late || e.ended) {
			defer e.mu.Unlock()
			for _, m := range e.others {
				e.t.Logf("%s", m.frame)
			}
			e.t.Fatalf("no %s; diagnostics: %+v", what, e.published)
		}
		e.mu.Unlock()
		if ok {
			return
		}
		select {
		case <-e.arrived:
		case <-timeout:
			late = true
		}
	}
}

// exitCode waits for the server to end.
func (e *editor) exitCode() int {
	e.t.Helper()
	e.await("end of the server's output", func() bool { return e.ended })
	e.cmd.Wait()
	return e.cmd.ProcessState.ExitCode()
}

// heard waits for a request or notification that contains text.
func (e *editor) heard(method, text string) {
	e.t.Helper()
	e.await(method+" with "+text, func() bool {
		return slices.ContainsFunc(e.others, func(m message) bool {
			return m.method == method && strings.Contains(string(m.params), text)
		})
	})
}

func (e *editor) send(frame []byte) { e.stream.WriteFrame(context.Background(), frame) }

func (e *editor) notify(method string, params fields) {
	e.send(jsonrpc2.AppendNotification(nil, method, encode(params)))
}

func (e *editor) request(method string, params any) jsonrpc2.ID {
	e.lastID++
	id := jsonrpc2.NewNumberID(e.lastID)
	e.send(jsonrpc2.AppendCall(nil, id, method, encode(params)))
	return id
}

func (e *editor) response(id jsonrpc2.ID) (m message) {
	e.t.Helper()
	e.await("response", func() (ok bool) {
		m, ok = e.responses[id]
		delete(e.responses, id)
		return ok
	})
	return m
}

func (e *editor) wantError(id jsonrpc2.ID, code jsonrpc2.Code) {
	e.t.Helper()
	frame := e.response(id).frame
	if got, _ := decode[struct{ Error struct{ Code jsonrpc2.Code } }](frame); got.Error.Code != code {
		e.t.Errorf("got %s, want error %d", frame, code)
	}
}

func call[T any](e *editor, method string, params any) T {
	e.t.Helper()
	m := e.response(e.request(method, params))
	result, err := decode[T](m.result)
	if err != nil {
		e.t.Fatalf("%s: %v in %s", method, err, m.frame)
	}
	return result
}

func (e *editor) path(name string) string { return filepath.Join(e.root, name) }

// uri escapes in lower case, as Neovim does and gopls does not.
func (e *editor) uri(name string) documentURI {
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(e.path(name)), "/")}
	return documentURI(strings.ReplaceAll(u.String(), "%C3%B8", "%c3%b8"))
}

func (e *editor) document(name string) fields { return fields{"uri": e.uri(name)} }

func (e *editor) read(name string) string {
	content, err := os.ReadFile(e.path(name))
	if err != nil {
		e.t.Fatal(err)
	}
	return string(content)
}

func (e *editor) write(name, content string) {
	if err := os.WriteFile(e.path(name), []byte(content), 0o666); err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) open(name string) { e.openWith(name, e.read(name)) }

func (e *editor) openWith(name, text string) {
	e.buffers[name] = &buffer{1, text}
	e.notify("textDocument/didOpen", fields{"textDocument": fields{"uri": e.uri(name), "languageId": "go", "version": 1, "text": text}})
}

func (e *editor) change(name, text string, changes ...contentChange) {
	b := e.buffers[name]
	b.version, b.text = b.version+1, text
	e.notify("textDocument/didChange", fields{"textDocument": documentVersion{e.uri(name), b.version}, "contentChanges": changes})
}

// replace edits the first occurrence of old.
func (e *editor) replace(name, old, new string) {
	e.t.Helper()
	at := e.find(name, old)
	e.change(name, strings.Replace(e.buffers[name].text, old, new, 1), contentChange{&at, new})
}

func (e *editor) find(name, part string) span {
	e.t.Helper()
	before, _, ok := strings.Cut(e.buffers[name].text, part)
	if !ok {
		e.t.Fatalf("no %q in:\n%s", part, before)
	}
	return span{endOf(before), endOf(before + part)}
}

func endOf(text string) position {
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return position{strings.Count(text, "\n"), len(utf16.Encode([]rune(last)))}
}

func offsetIn(text string, p position) int {
	lines := strings.SplitAfter(text, "\n")
	head := utf16.Encode([]rune(lines[p.Line]))[:p.Character]
	return len(strings.Join(lines[:p.Line], "")) + len(string(utf16.Decode(head)))
}

func covered(text string, s span) string { return text[offsetIn(text, s.Start):offsetIn(text, s.End)] }

func applied(text string, edits []textEdit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b textEdit) int { return offsetIn(text, a.Range.Start) - offsetIn(text, b.Range.Start) })
	result, done := "", 0
	for _, edit := range edits {
		result += text[done:offsetIn(text, edit.Range.Start)] + edit.NewText
		done = offsetIn(text, edit.Range.End)
	}
	return result + text[done:]
}

// shows waits until the diagnostics for the current text of a file satisfy ok.
func (e *editor) shows(name, what string, ok func(publication) bool) (p publication) {
	e.t.Helper()
	e.await(what+" in "+name, func() (found bool) {
		p, found = e.published[e.uri(name).path()]
		return found && p.Version == e.buffers[name].version && ok(p)
	})
	return p
}

// marks waits until our diagnostics cover exactly these parts of a file.
func (e *editor) marks(name string, parts ...string) []diagnostic {
	e.t.Helper()
	return e.shows(name, "marks on ["+strings.Join(parts, " | ")+"]", func(p publication) bool {
		return slices.EqualFunc(p.from(source), parts, func(d diagnostic, part string) bool {
			return covered(e.buffers[name].text, d.Range) == part
		})
	}).from(source)
}

func (e *editor) actionParams(name, part string, only ...actionKind) fields {
	return fields{"textDocument": e.document(name), "range": e.find(name, part), "context": fields{"diagnostics": []int{}, "only": only}}
}

func (e *editor) actions(name, part string, only ...actionKind) []codeAction {
	e.t.Helper()
	return call[[]codeAction](e, "textDocument/codeAction", e.actionParams(name, part, only...))
}

// action waits for an action whose title has a prefix. It is withheld while an analysis is due.
func (e *editor) action(name, part, prefix string) codeAction {
	e.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		for _, a := range e.actions(name, part) {
			if a.Data.Perflint != nil && strings.HasPrefix(a.Title, prefix) {
				return a
			}
		}
	}
	e.t.Fatalf("no action %q on %q", prefix, part)
	return codeAction{}
}

func (e *editor) apply(name string, a codeAction) {
	e.t.Helper()
	if a.Edit == nil {
		a = call[codeAction](e, "codeAction/resolve", a)
	}
	edits := a.Edit.Changes[e.uri(name)]
	for _, change := range a.Edit.DocumentChanges {
		if want := (documentVersion{e.uri(name), e.buffers[name].version}); change.TextDocument != want {
			e.t.Fatalf("edit for %v, want %v", change.TextDocument, want)
		}
		edits = change.Edits
	}
	text := applied(e.buffers[name].text, edits)
	e.change(name, text, contentChange{Text: text})
}

// compiles saves a file and builds its package.
func (e *editor) compiles(name string) {
	e.t.Helper()
	e.write(name, e.buffers[name].text)
	testenv.Run(e.t, filepath.Dir(e.path(name)), "go", "build", ".")
}
