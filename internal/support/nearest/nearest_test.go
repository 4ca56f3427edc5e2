package nearest

import "testing"

func TestDistance(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want int
	}{
		{"", "", 0},
		{"", "hot", 3},
		{"HOT", "hot", 0},
		{"ignroe", "ignore", 1},
		{"ignor", "ignore", 1},
		{"kitten", "sitting", 3},
		{"größe", "grüße", 1},
	} {
		if got, back := Distance(test.a, test.b), Distance(test.b, test.a); got != test.want || back != test.want {
			t.Errorf("Distance(%q, %q) = %d, reversed %d, want %d", test.a, test.b, got, back, test.want)
		}
	}
}

func TestName(t *testing.T) {
	valid := []string{"ignore", "hot", "cold", "noalloc"}
	for name, want := range map[string]string{"ignored": "ignore", "Cold": "cold", "no-alloc": "noalloc", "hto": "hot"} {
		if got := Name(name, valid); got != want {
			t.Errorf("Name(%q) = %q, want %q", name, got, want)
		}
	}
	if got := Name("hot", nil); got != "" {
		t.Errorf("Name without candidates = %q", got)
	}
}
