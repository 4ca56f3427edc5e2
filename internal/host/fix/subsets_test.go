package fix

import (
	"cmp"
	"go/ast"
	"go/importer"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
)

// applyNaively does what golangci-lint does. It fails if edits overlap.
func applyNaively(t *testing.T, src string, edits []finding.Edit) string {
	t.Helper()
	slices.SortStableFunc(edits, func(a, b finding.Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	text, done := "", 0
	for _, e := range slices.Compact(edits) {
		if e.Start < done {
			t.Fatalf("%v overlaps another edit", e)
		}
		text, done = text+src[done:e.Start]+e.New, e.End
	}
	return text + src[done:]
}

func TestEverySubsetBuilds(t *testing.T) {
	const src = "package p\n\nimport (\n\t\"errors\"\n)\n\nvar a = errors.New(\"a\")\nvar b = errors.New(\"b\")\nvar c, d, e = 1, 2, 3\n\nfunc f() {\n}\n"
	useMath, useBits := []string{"import (\n|", "\t\"math\"\n"}, []string{"import (\n|", "\t\"math/bits\"\n"}
	imports := importer.Default()
	for _, test := range []struct {
		name   string
		fixes  [][]string
		shared int // fixes that carry more than their own edits
	}{
		{"the last uses of an import", [][]string{{`errors.New("a")`, "0"}, {`errors.New("b")`, "0"}, {"= |1", "4"}}, 2},
		{"the same new import", [][]string{append([]string{"1", "math.Pi"}, useMath...), append([]string{"2", "math.E"}, useMath...)}, 0},
		{"different new imports", [][]string{append([]string{"1", "math.Pi"}, useMath...), append([]string{"2", "bits.UintSize"}, useBits...), {"3", "4"}}, 2},
		{"insertions at one place", [][]string{{"f() {\n|", "const x = 1\n"}, {"f() {\n|", "const y = 1\n"}}, 2},
	} {
		var fixes []*finding.Fix
		for _, pairs := range test.fixes {
			fixes = append(fixes, rewrite(t, "p.go", src, pairs...))
		}
		offered, err := ForSubsets("p.go", []byte(src), fixes)
		if err != nil || len(offered) != len(fixes) {
			t.Fatalf("%s: %d fixes offered, %v", test.name, len(offered), err)
		}
		if shared := slices.DeleteFunc(slices.Clone(fixes), func(fix *finding.Fix) bool { return slices.Equal(offered[fix], fix.Edits) }); len(shared) != test.shared {
			t.Errorf("%s: %d fixes share edits, want %d", test.name, len(shared), test.shared)
		}
		for subset := range 1 << len(fixes) {
			var edits []finding.Edit
			var written []string
			for i, fix := range fixes {
				if subset&(1<<i) != 0 {
					edits, written = append(edits, offered[fix]...), append(written, test.fixes[i][1])
				}
			}
			text := applyNaively(t, src, edits)
			file, err := parse("p.go", []byte(text))
			if err == nil {
				_, err = (&types.Config{Importer: imports}).Check("p", file.fset, []*ast.File{file.syntax}, nil)
			}
			if err != nil || slices.ContainsFunc(written, func(s string) bool { return !strings.Contains(text, s) }) {
				t.Errorf("%s: subset %03b gives %v:\n%s", test.name, subset, err, text)
			}
		}
	}
}
