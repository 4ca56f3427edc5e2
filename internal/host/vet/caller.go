package vet

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// goArguments returns the arguments of the go vet or go fix that runs us. The go command does not
// pass them on, so we ask the system. That fails if a script or -toolexec stands in between.
func goArguments() (args []string, ok bool) {
	line, err := commandLine(os.Getppid())
	if err != nil || len(line) == 0 {
		return nil, false
	}
	return line[1:], isVetCommand(line[1:])
}

// isVetCommand reports whether args are those of go vet or go fix. The program's name proves
// nothing: go run and go tool are wrappers too.
func isVetCommand(args []string) bool {
	if len(args) > 0 && flagName(args[0]) == "C" { // the one flag that may come first
		if !strings.Contains(args[0], "=") {
			args = args[1:]
		}
		args = args[min(1, len(args)):]
	}
	return len(args) > 0 && (args[0] == "vet" || args[0] == "fix")
}

// mayTrimPaths reports whether the go command may run with -trimpath. Its cache keys then lack the
// package's folder, so all checkouts of the same code share results.
func mayTrimPaths() bool {
	args, ok := goArguments()
	trims := false
	for _, arg := range slices.Concat(strings.Fields(os.Getenv("GOFLAGS")), args) {
		if arg = strings.Trim(arg, `"'`); flagName(arg) == "trimpath" {
			_, value, hasValue := strings.Cut(arg, "=")
			on, _ := strconv.ParseBool(value)
			trims = on || !hasValue
		}
	}
	return trims || !ok
}

// flagName returns the name of the flag that arg sets, or "".
func flagName(arg string) string {
	if !strings.HasPrefix(arg, "-") {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return name
}
