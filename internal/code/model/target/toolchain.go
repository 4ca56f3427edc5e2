package target

import (
	"cmp"
	"os"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/perflint/perflint/internal/code/is"
)

// A Toolchain lists the ways in which Go releases differ, as far as perflint can tell them apart.
// A release newer than any named here is taken to behave like the newest.
type Toolchain struct {
	// AssignedFuncs: a call of a variable that is assigned only named functions and literals has
	// known callees.
	AssignedFuncs bool
	// DropsRangeCopies: a range variable is not copied if its fields are all read before any store or call.
	DropsRangeCopies bool
}

var chosen atomic.Value

// UseToolchain sets the release that compiles the code, such as "go1.27.3".
func UseToolchain(goVersion string) { chosen.Store(goVersion) }

// CurrentToolchain describes the release given to UseToolchain, else the one that go vet names in
// the environment, else the one that built this program.
func CurrentToolchain() Toolchain {
	release, _ := chosen.Load().(string)
	release, _, _ = strings.Cut(cmp.Or(release, os.Getenv("GOVERSION"), runtime.Version()), " ")
	return Toolchain{AssignedFuncs: is.AtLeast(release, "go1.27"), DropsRangeCopies: is.AtLeast(release, "go1.27")}
}
