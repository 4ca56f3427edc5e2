package heat

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
)

// What code is for says more of how often it runs than its loops do.

// A package has a role if at least one in so many of its files or functions shows it.
const telling = 4

var (
	testFolder = regexp.MustCompile(`(^|/)(test(s|ing|utils?|helpers?|suites?|gen|kit|lib|support)?|\w+test|e2e|mocks?)(/|$)`)
	testModule = regexp.MustCompile(`./.+/tests(/v\d+)?$`)
	testFile   = regexp.MustCompile(`(_test|[/\\_](test_?(utils?|helpers?|support)|fuzz(_helpers?)?|mocks?))\.go$`)
	notTest    = regexp.MustCompile(`(la|con|at|pro|fas|shor|grea|hot)test`)
)

// supportsTests reports whether a package lies in a folder that is set aside for tests. The name of
// its module counts only if that is the tests of another.
func supportsTests(module, pkg string) bool {
	folder, ok := strings.CutPrefix(pkg, module+"/")
	return ok && testFolder.MatchString(notTest.ReplaceAllString(folder, "_")) || testModule.MatchString(module)
}

// isTestPackage reports whether a package exists for tests, by its path or by what it exports.
func (m *Map) isTestPackage() bool {
	if supportsTests(m.importPaths()) {
		return true
	}
	exported, helpers := 0, 0
	for _, name := range m.pass.Pkg.Scope().Names() {
		if fn, ok := m.pass.Pkg.Scope().Lookup(name).(*types.Func); ok && fn.Exported() && !m.inTestFile(fn) {
			if exported++; has(fn.Signature().Params(), isTestState) {
				helpers++
			}
		}
	}
	return helpers > 2 && helpers*telling >= exported
}

// importPaths returns the paths of the module and the package. The standard library is a module too.
func (m *Map) importPaths() (module, pkg string) {
	if module := m.pass.Module; module != nil && module.Path != "" {
		return module.Path, m.pass.Pkg.Path()
	}
	return "std", "std/" + m.pass.Pkg.Path()
}

func (m *Map) inTestFile(fn *types.Func) bool {
	return testFile.MatchString(m.pass.Fset.File(fn.Pos()).Name())
}

// isTestState reports whether a parameter of type t makes its function a test helper.
func isTestState(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := t.(*types.Named)
	if !ok {
		return false
	}
	name := named.Obj().Name()
	return name == "TestingT" || is.From("testing", named.Obj()) && slices.Contains([]string{"T", "B", "F", "TB"}, name)
}

var (
	commandLibrary  = regexp.MustCompile(`/(cobra|cli|kingpin|kong|subcommands)([./]v\d+)?"$`)
	toolFolder      = regexp.MustCompile(`(^|/)(tools|hack|scripts|contrib)(/|$)`)
	generatorName   = regexp.MustCompile(`^(code|docs?|asm)?gen$`)
	generatedHeader = regexp.MustCompile(`// Code generated .* DO NOT EDIT`)
)

// isToolPackage reports whether a package defines the commands of a command line, generates code or
// is a script for maintainers. Each runs once, for a person who is waiting for something else.
func (m *Map) isToolPackage() bool {
	name := m.pass.Pkg.Name()
	module, pkg := m.importPaths()
	if generatorName.MatchString(name) || name == "main" && toolFolder.MatchString(strings.TrimPrefix(pkg, module)) {
		return true
	}
	files, commands := 0, 0
	mayGenerate := name == "main" || strings.Contains(name, "gen")
	for _, file := range m.pass.Files {
		if testFile.MatchString(m.pass.Fset.File(file.FileStart).Name()) {
			continue
		}
		if mayGenerate && writesGeneratedCode(file) {
			return true
		}
		if files++; slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return commandLibrary.MatchString(spec.Path.Value) }) {
			commands++
		}
	}
	return commands > 0 && commands*telling >= files
}

func writesGeneratedCode(file *ast.File) bool {
	for n := range ast.Preorder(file) {
		if text, ok := n.(*ast.BasicLit); ok && generatedHeader.MatchString(text.Value) {
			return true
		}
	}
	return false
}

// wordEnd follows a whole word of a name in mixed caps.
const wordEnd = `($|[A-Z])`

// chore matches the names of functions that bring a service up or down, read its configuration or
// describe it to a programmer. Only a verb counts as the first of several words: ConfigKeys and
// Initials do ordinary work.
var chore = regexp.MustCompile(strings.Join([]string{
	`(^|\.)([Ii]nit|[Cc]onfigure|[Ss]et[Uu]p|[Ii]nstall|[Bb]ootstrap|[Mm]igrate)` + wordEnd,
	`(^|\.)([Ss]top|[Ss]hut[Dd]own|[Tt]ear[Dd]own|[Cc]lean[Uu]p|[Dd]ump|[Dd]isassemble)` + wordEnd,
	`(^|\.)([Gg]oString|[Uu]sage)$`,
	`\w(Config|Flags|Options|Opts|Env)$`,
	`(Config|Options|Flags)\)?\.([Vv]alidate|[Ll]oad|[Pp]arse|[Ii]nit|[Ss]et|[Uu]nmarshal|[Mm]arshal)` + wordEnd,
}, "|"))

// isChore reports whether the function of the given name runs seldom, unless hot code calls it.
func isChore(name string, fn *types.Func) bool {
	sig := fn.Signature()
	setsFlag := fn.Name() == "Set" && sig.Params().Len() == 1 && sig.Results().Len() == 1 && sig.Params().At(0).Type() == types.Typ[types.String]
	makesOption := sig.Results().Len() == 1 && strings.HasSuffix(sig.Results().At(0).Type().String(), "Option")
	return setsFlag || makesOption || chore.MatchString(name)
}
