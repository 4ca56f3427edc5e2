package analyzers

import (
	"errors"
	"flag"
	"strconv"

	"github.com/perflint/perflint/internal/findings/settings"
)

// RegisterFlags adds -CHECK and -CHECK=false for each check. They go to the settings, because the
// gate must know which checks are on. Every check still runs: others may need its findings.
func RegisterFlags(fs *flag.FlagSet, resolver *settings.Resolver) {
	for _, name := range Names() {
		fs.BoolFunc(name, "report the findings of "+name, func(value string) error {
			on, err := strconv.ParseBool(value)
			if err != nil {
				return errors.New("want true or false")
			}
			resolver.SetCheck(name, on)
			return nil
		})
	}
}
