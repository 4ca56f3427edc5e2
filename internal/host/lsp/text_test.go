package lsp

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomText(r *rand.Rand, pieces int) string {
	alphabet := []string{"a", "b", "\t", "é", "è", "世", "😀", "😁", "\n", "\n", "\r\n", "+", "-", "@", `\`}
	var b strings.Builder
	for range r.IntN(pieces + 1) {
		b.WriteString(alphabet[r.IntN(len(alphabet))])
	}
	return b.String()
}

func TestPositionsInEachEncoding(t *testing.T) {
	const content = "é\r\né世😀x\r\n"
	x := strings.Index(content, "x")
	for e, column := range map[encoding]int{utf8Units: 9, utf16Units: 4, utf32Units: 3} {
		text := newText(content, e)
		if got := text.position(x); got != (position{1, column}) {
			t.Errorf("%s: x is at %v, want column %d", e, got, column)
		}
		for p, want := range map[position]int{{1, column}: x, {1, 99}: x + 1, {99, 0}: len(content), {-1, -1}: 0} {
			if got := text.offset(p); got != want {
				t.Errorf("%s: %v is at offset %d, want %d", e, p, got, want)
			}
		}
	}
}

// Whatever is edited around a mark, and however widely the editor describes the edit, the mark
// stays on its text. Only an edit that resends that text may lose it.
func TestMarksFollowEdits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		head, old, tail, new := randomText(r, 8), randomText(r, 4), randomText(r, 8), randomText(r, 4)
		if r.IntN(2) == 0 {
			head = randomText(r, 4) + "MARK" + head
		} else {
			tail += "MARK" + randomText(r, 4)
		}
		before, after := head+old+tail, head+new+tail
		change := contentChange{&span{endOf(head), endOf(head + old)}, new}
		if r.IntN(2) == 0 {
			change = contentChange{Text: after}
		}
		prefix, _, _ := strings.Cut(before, "MARK")
		d := &document{
			text:  newText(before, utf16Units),
			marks: []mark{{Diagnostic: diagnostic{Range: span{endOf(prefix), endOf(prefix + "MARK")}}}},
		}
		d.follow(d, d.apply(change))
		if d.text.content != after || len(d.marks) != 1 || covered(after, d.marks[0].Diagnostic.Range) != "MARK" {
			t.Fatalf("%q to %q by %+v: got %q with %+v", before, after, change, d.text.content, d.marks)
		}
	}
}

func TestMarkStaysOffANewLineThatStartsAlike(t *testing.T) {
	d := &document{text: newText("{\n\tbuf := 1\n}\n", utf16Units)}
	d.marks = []mark{{Diagnostic: diagnostic{Range: span{position{1, 1}, position{1, 4}}}}}
	d.follow(d, d.apply(contentChange{Text: "{\n\tbuf2 := 1\n\tbuf := 1\n}\n"}))
	if len(d.marks) != 1 || d.marks[0].Diagnostic.Range.Start.Line != 2 {
		t.Errorf("got %+v, want the mark on line 2", d.marks)
	}
}

func TestLateDiagnosticsOfGoplsAreMoved(t *testing.T) {
	d := &document{text: newText("x\n", utf16Units)}
	for d.Version = 2; d.Version <= 4; d.Version++ {
		d.apply(contentChange{&span{}, "\n"})
	}
	theirs := foreign{2, []json.RawMessage{[]byte(`{"data":[1],"range":{"start":{"line":1,"character":0},"end":{"line":1,"character":1}}}`)}}
	const want = `{"data":[1],"range":{"start":{"line":3,"character":0},"end":{"line":3,"character":1}}}`
	if got := string(theirs.at(d)[0]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEditsToReachTheText(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		kept := "1\n2\n3\n4\n5\n6\n7\n8\n9\n"[:2*r.IntN(10)]
		before, after := randomText(r, 12)+kept+randomText(r, 12), randomText(r, 12)+kept+randomText(r, 12)
		edits := newText(before, utf16Units).editsTo(after)
		if got := applied(before, edits); got != after {
			t.Fatalf("%q to %q: got %q by %+v", before, after, got, edits)
		}
		if slices.ContainsFunc(edits, func(e textEdit) bool { return strings.Contains(e.NewText, "\n5\n") }) {
			t.Fatalf("%q to %q: %+v replace an unchanged line", before, after, edits)
		}
	}
}

func TestIgnoreStaysOutOfStringsAndComments(t *testing.T) {
	const content = "{\r\n\ts := `a\r\nb` + /* c\r\n*/ f()\r\n\tg()\r\n}"
	text := newText(content, utf16Units)
	for line, want := range map[int]int{1: 1, 2: 1, 3: 1, 4: 4} {
		got := ignoreEdit(text, "a/b", line, continuedLines(text))[0]
		if got.Range.Start.Line != want || got.NewText != "\t//perflint:ignore a/b "+ignoreReason+"\r\n" {
			t.Errorf("line %d: got %+v, want the directive above line %d", line, got, want)
		}
	}
}

func TestServesEditor(t *testing.T) {
	for args, want := range map[string]bool{
		"": true, "serve": true, "-mode=stdio": true, "-rpc.trace serve -debug localhost:0": true, "-remote=auto": true,
		"-logfile version": true, "version -json": false, "-v version": false, "-logfile x check a.go": false,
		"-listen=:1": false, "serve --listen localhost:1": false, "-h": false, "help serve": false, "mcp": false,
	} {
		if got := servesEditor(strings.Fields(args)); got != want {
			t.Errorf("%q: got %v", args, got)
		}
	}
}

func TestBuildOptions(t *testing.T) {
	got := buildOptions{}.with([]byte(`{"build.buildFlags": ["-mod=mod", "-tags", "a,b"], "env": {"GOOS": "js", "CGO_ENABLED": 0}}`))
	if got = got.with([]byte(`null`)); got.Tags != "a,b" || !slices.Equal(got.Env, []string{"CGO_ENABLED=0", "GOOS=js"}) {
		t.Errorf("got %+v", got)
	}
}
