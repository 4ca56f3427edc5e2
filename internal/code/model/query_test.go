package model_test

import (
	"go/ast"
	"testing"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
)

func TestSharesBytes(t *testing.T) {
	dir := module(t, map[string]string{"m.go": `package m

import ("bytes"; "io"; "os")

func Read(s string) bool { return bytes.HasPrefix([]byte(s), nil) }
func Assembly(s string) int { return bytes.Count([]byte(s), nil) }
func Written(s string) byte    { b := []byte(s); b[0]++; return b[1] }
func Copied(s string, t []byte) { b := []byte(s); copy(b, t) }
func Unknown(w io.Writer, s string) { w.Write([]byte(s)) }
func SystemCall(f *os.File, s string) { f.Write([]byte(s)) }
`})
	want := map[string]model.Answer{"Read": model.Yes}
	s, seen := analyze(t, dir, ".")[0], 0
	for _, f := range s.Functions() {
		for _, site := range f.Graph.OwnSites() {
			if site.Kind != flow.Text {
				continue
			}
			seen++
			if got := s.SharesBytes(site.Source.Node.(ast.Expr)); got != want[f.Object.Name()] {
				t.Errorf("%s: SharesBytes = %d, want %d", f.Object.Name(), got, want[f.Object.Name()])
			}
		}
	}
	if seen != 6 {
		t.Errorf("saw %d conversions, want 6", seen)
	}
}
