package driver

import (
	"crypto/sha256"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A Request names the code to analyse.
type Request struct {
	Dir string // where patterns are resolved; defaults to the current directory

	// Patterns are package patterns, as for go vet, or names of Go files. Files may lie in several
	// packages and modules. Their packages are analysed, and only findings in those files returned.
	// A file that no package builds, because of its constraints or its folder, is skipped. Folders
	// may lie in any module too.
	Patterns []string

	// AnyFolder says that no file is to be skipped because of its folder.
	AnyFolder bool

	// Nested makes a folder pattern that ends in /... go on into the modules below it.
	Nested bool

	Tests   bool              // include test files
	Tags    string            // as for go build -tags
	Env     []string          // KEY=value entries that override the process's environment
	Overlay map[string][]byte // replaces or adds files, by absolute name
	Lasting bool              // Overlay is a revision that later runs will ask for again

	// Settings gives the packages their settings. Without it, the settings files alone do.
	Settings *settings.Resolver

	// Extras are recorded on top of those that the settings call for. Without Extras.Tests, a test
	// file is analysed only as far as it has directives or benchmarks.
	Extras finding.Extras

	// Defer leaves cached findings out of the packages, until Load is called.
	Defer bool

	// Progress, if set, is told how many packages are done. Calls do not overlap.
	Progress func(done, total int)
}

// A Package holds the results for one package. With Request.Tests, it covers its test files too,
// and an external test is a Package of its own. No file belongs to two Packages.
type Package struct {
	ID    string // as go list prints it
	Path  string // import path
	Name  string
	Dir   string
	Files []File // if the request names files, only those

	// Standalone says that the package builds only with GOWORK=off: go.work leaves its module out.
	Standalone bool

	// Findings holds all that the checks recorded, sorted by finding.Compare. Callers apply the gate.
	Findings []finding.Finding

	// Errors says why the package could not be analysed. An error that several packages share,
	// such as one in a common dependency, appears in only one of them.
	Errors []Error

	// Incomplete says that findings may be missing, because of an error here or in a dependency.
	Incomplete bool

	key      Hash // of the findings, under Request.Defer, if they are cached
	deferred bool // they are yet to be loaded
}

// A File is a source file as it was analysed.
type File struct {
	Name string // absolute
	Hash Hash
}

// A Hash identifies content.
type Hash = [sha256.Size]byte

// Sum returns the File.Hash of content.
func Sum(content []byte) Hash { return sha256.Sum256(content) }

// An Error is a fault in a package, or in a check that ran on it.
type Error struct {
	Span    finding.Span // File is empty if the error has no position
	Message string
}

func (e Error) Error() string {
	if e.Span.File == "" {
		return e.Message
	}
	return e.Span.String() + ": " + e.Message
}
