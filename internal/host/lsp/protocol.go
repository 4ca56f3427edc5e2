package lsp

import (
	"cmp"
	"encoding/json"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

// The types here name only the fields that perflint reads or writes. What gopls and the editor say
// to each other is never decoded into them and encoded again, so no unknown field is lost.

const (
	source = "perflint"

	syncIncremental     = 2
	severityInformation = 3
	triggerAutomatic    = 2
	messageWarning      = 2
	messageInfo         = 3

	codeRequestCancelled jsonrpc2.Code = -32800
	codeContentModified  jsonrpc2.Code = -32801
	codeRequestFailed    jsonrpc2.Code = -32803
)

// fields is a JSON object that is only written.
type fields = map[string]any

// A documentURI is a URI as its sender spelled it. Editors and gopls escape different characters,
// so documents are told apart by path.
type documentURI string

// path returns the name of the file, or "" if u names none.
func (u documentURI) path() string {
	parsed, err := uri.Parse(string(u))
	if err != nil || !parsed.IsFile() {
		return ""
	}
	return parsed.FsPath()
}

// A position counts lines and characters from 0.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Character, q.Character))
}

func (p position) before(q position) bool { return p.compare(q) < 0 }

type span struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   documentURI `json:"uri"`
	Range span        `json:"range"`
}

type textEdit struct {
	Range   span   `json:"range"`
	NewText string `json:"newText"`
}

type diagnostic struct {
	Range           span   `json:"range"`
	Severity        int    `json:"severity"`
	Code            string `json:"code"`
	CodeDescription struct {
		Href string `json:"href"`
	} `json:"codeDescription,omitzero"`
	Source  string        `json:"source"`
	Message string        `json:"message"`
	Related []relatedInfo `json:"relatedInformation,omitempty"`
}

type relatedInfo struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type documentVersion struct {
	URI     documentURI `json:"uri"`
	Version int         `json:"version"`
}

// documentParams covers didOpen, didChange, didClose and textDocument/diagnostic.
type documentParams struct {
	TextDocument struct {
		documentVersion
		Text string
	}
	ContentChanges []contentChange
}

type contentChange struct {
	Range *span  `json:"range,omitempty"` // nil for the whole document
	Text  string `json:"text"`
}

type publishParams struct {
	URI         documentURI       `json:"uri"`
	Version     *int              `json:"version,omitempty"`
	Diagnostics []json.RawMessage `json:"diagnostics"`
}

type initializeParams struct {
	Capabilities          clientCapabilities
	InitializationOptions json.RawMessage
}

type clientCapabilities struct {
	General      struct{ PositionEncodings []encoding }
	TextDocument struct {
		CodeAction struct {
			ResolveSupport struct{ Properties []string }
		}
	}
	Workspace struct {
		WorkspaceEdit         struct{ DocumentChanges bool }
		DidChangeWatchedFiles struct{ DynamicRegistration bool }
		Diagnostics           struct{ RefreshSupport bool }
		InlayHint             struct{ RefreshSupport bool }
	}
}

type actionKind string

const (
	quickFix actionKind = "quickfix"
	fixAll   actionKind = "source.fixAll.perflint"
)

// covers reports whether k is other or one of its ancestors.
func (k actionKind) covers(other actionKind) bool {
	return k == "" || k == other || strings.HasPrefix(string(other), string(k)+".")
}

type codeActionParams struct {
	TextDocument struct{ URI documentURI }
	Range        span
	Context      struct {
		Only        []actionKind
		TriggerKind int
	}
}

type codeAction struct {
	Title       string         `json:"title"`
	Kind        actionKind     `json:"kind"`
	Diagnostics []diagnostic   `json:"diagnostics,omitempty"`
	IsPreferred bool           `json:"isPreferred,omitempty"`
	Edit        *workspaceEdit `json:"edit,omitempty"`
	Data        actionData     `json:"data"`
}

// actionData marks an action as ours, and says which text it was made for.
type actionData struct {
	Perflint *documentVersion `json:"perflint"`
}

type workspaceEdit struct {
	Changes         map[documentURI][]textEdit `json:"changes,omitempty"`
	DocumentChanges []documentEdit             `json:"documentChanges,omitempty"`
}

type documentEdit struct {
	TextDocument documentVersion `json:"textDocument"`
	Edits        []textEdit      `json:"edits"`
}

func decode[T any](data []byte) (value T, err error) {
	if err := json.Unmarshal(data, &value); err != nil {
		return value, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return value, nil
}

// encode is for our own types and for JSON that was decoded before, which cannot fail.
func encode(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

// rewrite replaces the value at path inside nested objects by change's result. Data that has no
// such value is returned as it is.
func rewrite(data []byte, change func([]byte) []byte, path ...string) []byte {
	if len(path) == 0 {
		return change(data)
	}
	object, err := decode[map[string]json.RawMessage](data)
	if err != nil || object[path[0]] == nil {
		return data
	}
	object[path[0]] = rewrite(object[path[0]], change, path[1:]...)
	return encode(object)
}

// appending returns a change that adds items to a JSON array or null.
func appending[T any](items []T) func([]byte) []byte {
	return func(data []byte) []byte {
		list, err := decode[[]json.RawMessage](data)
		if err != nil {
			return data
		}
		for _, item := range items {
			list = append(list, encode(item))
		}
		return encode(list)
	}
}
