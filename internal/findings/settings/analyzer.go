package settings

import (
	"go/ast"
	"path/filepath"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// Hosted is the Resolver of Analyzer under hosts that are not ours, such as go vet, golangci-lint
// and analysistest. They give an analyzer no arguments, so its configuration has to be global.
// perflint's own driver provides Analyzer's result from the Resolver of each request.
var Hosted = new(Resolver)

// Analyzer provides the *Settings of a package.
var Analyzer = &analysis.Analyzer{
	Name:       "settings",
	Doc:        "read perflint.toml and apply flags",
	ResultType: reflect.TypeFor[*Settings](),
	Run:        func(pass *analysis.Pass) (any, error) { return Hosted.For(PackageDir(pass)) },
}

// PackageDir returns the folder of a package's sources. With cgo the files under analysis lie in
// the build cache, and only their //line directives lead back.
func PackageDir(pass *analysis.Pass) string {
	var dir string
	for _, file := range pass.Files {
		actual, claimed := pass.Fset.File(file.FileStart).Name(), pass.Fset.Position(file.Package).Filename
		switch {
		case !ast.IsGenerated(file):
			return filepath.Dir(actual)
		case claimed != actual && filepath.Ext(claimed) == ".go" && exists(claimed):
			dir = filepath.Dir(claimed)
		case dir == "":
			dir = filepath.Dir(actual)
		}
	}
	return dir
}
