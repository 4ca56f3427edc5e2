package survey

import (
	"go/ast"
	"go/types"
)

// A Loader gives the declarations of a dependency whose files are empty but for their headers. The
// analyzers then export no fact when they run, but each one when the driver asks their [Exporter].
// A fact must not depend on which others were asked for before. There is no concurrency.
type Loader interface {
	// Load returns the declaration of a package-level object or a method, or nil if there is no sound
	// one. That of a variable, constant or type lacks the insides of its literals.
	Load(obj types.Object) *Loaded
	// Writers returns all declarations that may assign a package-level variable with = or take its address.
	Writers(v types.Object) []*Loaded
}

// An Exporter is the result of an analyzer that can work with a Loader.
type Exporter interface {
	// ExportFact exports the analyzer's fact about an object of the package, if there is one.
	ExportFact(obj types.Object)
}

// A Loaded is a declaration that was type-checked as a copy: it uses the package's objects, but what
// it defines are objects of its own. Its positions are those of no other declaration, and of no file.
type Loaded struct {
	Decl ast.Decl
	File *ast.File
	Info *types.Info

	// Recycle empties Info for another declaration. It need not be called.
	Recycle func()
}

// Enter makes the info of a pass describe l, if there is one, until leave is called.
func (l *Loaded) Enter(info *types.Info) (leave func()) {
	if l == nil {
		return func() {}
	}
	previous := *info
	*info = *l.Info
	return func() { *info = previous }
}
