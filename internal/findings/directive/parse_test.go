package directive

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"strings"
	"testing"
)

var comments = map[string]Text{
	"//perflint:ignore boxing the API takes any": {Verb: Ignore, Names: []string{"boxing"}, Reason: "the API takes any"},
	"//perflint:ignore a/b,c, d\t// why":         {Verb: Ignore, Names: []string{"a/b", "c", "d"}, Reason: "why"},
	"//perflint:ignore boxing --":                {Verb: Ignore, Names: []string{"boxing"}},
	"//perflint:ignore":                          {Verb: Ignore},
	"//perflint:hot per pixel":                   {Verb: Hot, Reason: "per pixel"},
	"//perflint:cold ":                           {Verb: Cold},
	"//perflint:noalloc":                         {Verb: NoAlloc},

	"// perflint:ignore boxing why": {Verb: Ignore, Typo: "// perflint:ignore"},
	"// perflint:ignroe boxing why": {Verb: Ignore, Typo: "// perflint:ignroe"},
	"//perflint: hot":               {Verb: Hot, Typo: "//perflint: hot"},
	"//perflint cold":               {Verb: Cold, Typo: "//perflint cold"},
	"//perflnit:hot":                {Verb: Hot, Typo: "//perflnit:hot"},
	"//perflint:Hot":                {Verb: Hot, Typo: "//perflint:Hot"},
	"//perflint:no-alloc":           {Verb: NoAlloc, Typo: "//perflint:no-alloc"},
	"//perflint:ignore:boxing why":  {Verb: Ignore, Typo: "//perflint:ignore:boxing"},
	"/*perflint:hot*/":              {Verb: Hot, Typo: "/*perflint:hot"},

	"//nolint":                           {Verb: NoLint},
	"// nolint // why":                   {Verb: NoLint},
	"//nolint:all":                       {Verb: NoLint},
	"//nolint:errcheck, PerfLint // why": {Verb: NoLint},

	"//nolint:errcheck // not perflint": {},
	"//nolint:perflinter":               {},
	"//nolintlint":                      {},
	"// perflint: a linter":             {},
	"// perflint: not for tests":        {},
	"// perflint ignores this":          {},
	"//\t//perflint:hot":                {},
	"//go:noinline":                     {},
}

func TestParse(t *testing.T) {
	for comment, want := range comments {
		if got, ok := parse(comment); !reflect.DeepEqual(got, want) || ok != (want.Verb != "") {
			t.Errorf("Parse(%q) = %#v, %t, want %#v", comment, got, ok, want)
		}
	}
}

// FuzzParse checks that only the exact spelling has an effect, and that any comment can be attached.
func FuzzParse(f *testing.F) {
	for comment := range comments {
		f.Add(comment)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		text, ok := parse(comment)
		if ok && text.Verb != NoLint && text.Typo == "" {
			if !strings.HasPrefix(comment, text.Verb.String()) {
				t.Errorf("%q is taken for %s", comment, text.Verb)
			}
			canonical := text.Verb.String() + " " + strings.Join(text.Names, ",")
			if again, _ := parse(canonical); !reflect.DeepEqual(again.Names, text.Names) && !strings.Contains(comment[2:], "//") {
				t.Errorf("%q names %q, but %q names %q", comment, text.Names, canonical, again.Names)
			}
		}
		fset := token.NewFileSet()
		source := comment + "\npackage p\n" + comment + "\nfunc f() { " + comment + "\n}" + comment
		if file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments); err == nil {
			for _, d := range Read(fset, []*ast.File{file}).All() {
				if d.To < d.From || d.To > file.FileEnd {
					t.Errorf("%q covers %d to %d", comment, d.From, d.To)
				}
			}
		}
	})
}
