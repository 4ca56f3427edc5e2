package checktest

import (
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"
)

func TestRebound(t *testing.T) {
	const source = `package p

type a struct{ x int }
type b struct{ x int }

func f(n int, v a) int {
	{
		/*here*/
		return n + v.x
	}
}
`
	name := filepath.Join(t.TempDir(), "p.go")
	if err := os.WriteFile(name, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: filepath.Dir(name)}, name)
	if err != nil {
		t.Fatal(err)
	}
	here := pkgs[0].Syntax[0].FileStart + token.Pos(strings.Index(source, "/*here*/"))
	for inserted, want := range map[string]int{"m := 1; _ = m": 0, "n := n": 0, "n := 1": 1, "var v b": 2} {
		if got := rebound(t, pkgs[0], []analysis.TextEdit{{Pos: here, NewText: []byte(inserted)}}); len(got) != want {
			t.Errorf("%s rebinds %v, want %d identifiers", inserted, got, want)
		}
	}
}
