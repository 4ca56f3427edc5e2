package heat

import (
	"regexp"
	"testing"
)

func TestSupportsTests(t *testing.T) {
	for pkg, want := range map[string]bool{
		"example.com/test":                   false,
		"example.com/test/parser":            false,
		"example.com/test/latest":            false,
		"example.com/test/testdata/sample":   false,
		"example.com/test/net/nettest":       true,
		"example.com/test/tests/e2e":         true,
		"example.com/test/internal/testutil": true,
	} {
		if got := supportsTests("example.com/test", pkg); got != want {
			t.Errorf("supportsTests(%q) = %t", pkg, got)
		}
	}
}

func TestModuleOfTests(t *testing.T) {
	for module, want := range map[string]bool{"example.com/tests": false, "example.com/db/tests/v3": true} {
		if got := supportsTests(module, module+"/model"); got != want {
			t.Errorf("supportsTests in %s = %t", module, got)
		}
	}
}

func TestNamesOfRoles(t *testing.T) {
	for _, c := range []struct {
		pattern *regexp.Regexp
		yes, no string
	}{
		{chore, "(*Server).StopAll", "Stopwatch"},
		{chore, "Init", "Initials"},
		{chore, "initTables", "InitialValue"},
		{chore, "InitDB", "INITIALS"},
		{chore, "ConfigureLogs", "ConfigKeys"},
		{chore, "(*Server).Configure", "(*Server).Config"},
		{chore, "SetUpSuite", "SetUpper"},
		{chore, "DumpTree", "Dumpling"},
		{chore, "usage", "UsageByUser"},
		{chore, "Options.SetDefaults", "Options.Settings"},
		{chore, "loadConfig", "loadConfigs"},
		{chore, "(*Config).Validate", "(*Request).Validate"},
		{testFile, "/m/fuzz_helpers.go", "/m/fuzzy.go"},
		{commandLibrary, `"example.com/cli/v2"`, `"example.com/client"`},
		{toolFolder, "/hack/lint", "/toolset"},
		{generatorName, "docgen", "idgen"},
	} {
		if !c.pattern.MatchString(c.yes) || c.pattern.MatchString(c.no) {
			t.Errorf("%s must match and %s must not", c.yes, c.no)
		}
	}
}
