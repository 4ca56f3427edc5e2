package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/support/modtree"
)

// findLeftOut looks for the modules at which the patterns stop, beside the run.
func (c *command) findLeftOut() <-chan []modtree.Module {
	found, request := make(chan []modtree.Module, 1), c.request()
	go func() { found <- driver.LeftOut(request) }()
	return found
}

// noteLeftOut names the modules at which the patterns stopped, given how the run ended. They are
// the better advice if it found nothing to check.
func (c *command) noteLeftOut(err error, leftOut <-chan []modtree.Module) error {
	nothing, foundNothing := errors.AsType[driver.NoPackagesError](err)
	if !foundNothing && !slices.Contains([]error{nil, errFindings, errReported}, err) {
		return err
	}
	switch modules := <-leftOut; {
	case len(modules) == 0:
	case foundNothing:
		return fmt.Errorf("%s; -modules checks %s", nothing.Fault, listModules(modules))
	default:
		c.note(fmt.Sprintf("left out %s; -modules checks all", listModules(modules)))
	}
	return err
}

func listModules(modules []modtree.Module) string {
	const named = 5
	var dirs []string
	for _, m := range modules[:min(len(modules), named)] {
		dirs = append(dirs, relative(m.Dir))
	}
	if len(modules) > named {
		dirs = append(dirs, fmt.Sprint(len(modules)-named, " more"))
	}
	last := len(dirs) - 1
	if last == 0 {
		return "the module in " + dirs[0]
	}
	return fmt.Sprintf("the modules in %s and %s", strings.Join(dirs[:last], ", "), dirs[last])
}
