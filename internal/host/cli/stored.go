package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
)

// The baseline and the heat file are both named by settings, and updated in place by a flag.

// A configured is a package that could be analysed, with its settings.
type configured struct {
	*driver.Package
	settings *settings.Settings
}

func (c *command) configure(packages []driver.Package) ([]configured, error) {
	var result []configured
	for i, pkg := range packages {
		if pkg.Incomplete {
			continue
		}
		s, err := c.settings.For(pkg.Dir)
		if err != nil {
			return nil, err
		}
		result = append(result, configured{&packages[i], s})
	}
	return result, nil
}

// usersOf groups packages by the file that their settings name, if they name one.
func (c *command) usersOf(packages []driver.Package, fileIn func(*settings.Settings) string) (map[string][]configured, error) {
	all, err := c.configure(packages)
	users := map[string][]configured{}
	for _, pkg := range all {
		if name := fileIn(pkg.settings); name != "" {
			users[name] = append(users[name], pkg)
		}
	}
	return users, err
}

// loadForUpdate reads a file that is about to be written, and so need not exist.
func loadForUpdate[T any](name string, load func(string) (T, error)) (T, error) {
	old, err := load(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return old, fmt.Errorf("%w; the file is unchanged", err)
	}
	return old, nil
}

// analyseForUpdate fails unless all packages can be analysed, since the named file would lose entries.
func (c *command) analyseForUpdate(ctx context.Context, request driver.Request, name string) ([]driver.Package, error) {
	packages, err := c.analyse(ctx, request)
	if err == nil && c.printErrors(packages) {
		err = fmt.Errorf("%s is unchanged, because not all packages could be analysed", name)
	}
	return packages, err
}

func entries(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return fmt.Sprintf("%d entries", n)
}
