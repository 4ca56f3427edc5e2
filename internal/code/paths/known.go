package paths

import (
	"go/types"

	"github.com/perflint/perflint/internal/code/typed"
)

// A role is what a function of the standard library, or of a well-known one, does that its source hides.
type role uint8

const (
	ordinary role = iota
	exits
	returns      // an intrinsic whose body panics
	fails        // it returns an error that is not nil
	callsOnce    // its first argument
	repeats      // its second argument
	matchesError // true shows that its argument is not nil
	cancels      // it returns a channel that is closed on giving up
	asksLogLevel // such a guard is the remedy for the cost of a log call, so it must end the finding
)

var roles = map[string]map[string]role{
	"context":      {"Context.Done": cancels},
	"errors":       {"Is": matchesError, "As": matchesError},
	"fmt":          {"Errorf": fails},
	"go/ast":       {"Inspect": repeats},
	"internal/abi": {"EscapeNonString": returns},
	"log/slog":     {"Logger.Enabled": asksLogLevel, "Handler.Enabled": asksLogLevel},
	"os": {
		"Exit": exits, "IsExist": matchesError, "IsNotExist": matchesError, "IsPermission": matchesError, "IsTimeout": matchesError,
	},
	"runtime": {"Goexit": exits, "exit": exits, "throw": exits, "fatal": exits},
	"sort":    {"Slice": repeats, "SliceStable": repeats},
	"sync":    {"Once.Do": callsOnce, "OnceFunc": callsOnce, "OnceValue": callsOnce, "OnceValues": callsOnce},
	"syscall": {"Exit": exits},
	"testing": {"TB.FailNow": exits, "TB.Fatal": exits, "TB.Fatalf": exits},

	"github.com/go-logr/logr":    {"Logger.Enabled": asksLogLevel},
	"github.com/rs/zerolog":      {"Event.Enabled": asksLogLevel},
	"github.com/sirupsen/logrus": {"IsLevelEnabled": asksLogLevel, "Logger.IsLevelEnabled": asksLogLevel},
	"go.uber.org/zap/zapcore":    {"LevelEnabler.Enabled": asksLogLevel, "Level.Enabled": asksLogLevel},
	"k8s.io/klog/v2":             {"Verbose.Enabled": asksLogLevel},
}

func known(fn *types.Func) role {
	if fn == nil || fn.Pkg() == nil || roles[fn.Pkg().Path()] == nil {
		return ordinary
	}
	name := fn.Name()
	if receiver := fn.Signature().Recv(); receiver != nil && typed.Name(receiver.Type()) != nil {
		name = typed.Name(receiver.Type()).Name() + "." + name
	}
	return roles[fn.Pkg().Path()][name]
}

var traitsOfRole = map[role]Traits{
	exits: {Exits: true}, returns: {}, fails: {Fails: true}, callsOnce: {Once: 1}, repeats: {Repeats: 1 << 1},
}
