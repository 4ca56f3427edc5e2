package heat

import "testing"

func TestSupportsTests(t *testing.T) {
	for pkg, want := range map[string]bool{
		"example.com/test":                   false,
		"example.com/test/parser":            false,
		"example.com/test/latest":            false,
		"example.com/test/testdata/sample":   false,
		"example.com/test/tests/e2e":         true,
		"example.com/test/internal/testutil": true,
	} {
		if got := supportsTests("example.com/test", pkg); got != want {
			t.Errorf("supportsTests(%q) = %t", pkg, got)
		}
	}
}
