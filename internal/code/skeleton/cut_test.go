package skeleton

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

func TestCut(t *testing.T) {
	for source, want := range map[string]string{
		"func f() { if a { b() } }":                            "func f() {}",
		"func f() { _ = \"}\\\"}\" + `}\\` + '}' }":            "func f() {}",
		"func f() { _ = '\\'' / 2 /* } */ // }\n}":             "func f() {}",
		"func f() interface{ m() } { return nil }":             "func f() interface{ m() } {}",
		"type T struct /* { */ { a struct{ b int } }":          "type T struct   { a struct{ b int } }",
		"type T struct{ a int `{` } // }":                      "type T struct{ a int `{` }  ",
		"var a = 1 /*\n*/ var b = 4 / 2":                       "var a = 1 \n var b = 4 / 2",
		"var v = &T{A: []R{{1, 2}}, B: func() {}}":             "var v = &T{}",
		"var v = []struct{ a int }{{1}}":                       "var v = []struct{ a int }{}",
		"var v = [...][2]int{{1, 2}, {0: 4}, {}}":              "var v = [  3][2]int{}",
		"var v = [...]string{\":\", f(1, 2), // a,\n}":         "var v = [  2]string{}",
		"var v = [...]int{/* 1 */}":                            "var v = [  0]int{}",
		"var v = [...]T{7: {1}}; var w = T{2}":                 "var v = [...]T{7: {}}; var w = T{}",
		"var v = [...][len([...]int{1})]int{{1}, {2}}":         "var v = [  2][len([...]int{1})]int{}",
		"var v = [...]func(...int){nil}; var w = T{1}":         "var v = [  1]func(...int){}; var w = T{}",
		"var v = [...]int{" + strings.Repeat("1,", 1200) + "}": "var v = [1200]int{}",
	} {
		const header = "//go:build a\n\n/* Doc. */\npackage p\n"
		text, shifts := cut([]byte(header + source))
		if string(text) != header+want {
			t.Errorf("got %q, want %q", text, header+want)
		}
		file, err := parser.ParseFile(token.NewFileSet(), "", text, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			for _, pos := range []token.Pos{decl.Pos(), decl.End() - 1} {
				if at := int(pos - file.FileStart); text[at] != (header + source)[shifts.source(at)] {
					t.Errorf("%q: offset %d of %T leads to %d", source, at, decl, shifts.source(at))
				}
			}
		}
	}
}

func TestCutSurvivesTruncation(t *testing.T) {
	const source = "/* a */ // b\npackage p\nvar v = [...]T{\"\\\\\", '\\'', `a` /* c */, {1 / 2}} // d\nfunc f() { { \"\\n\" } }"
	for end := range len(source) {
		if text, _ := cut([]byte(source[:end])); len(text) > end {
			t.Errorf("%q became %q", source[:end], text)
		}
	}
}
