package vet

import (
	"strings"
	"testing"
)

func TestIsVetCommand(t *testing.T) {
	for args, want := range map[string]bool{
		"vet ./...":                  true,
		"fix -fixtool=x":             true,
		"-C dir vet":                 true,
		"--C=dir vet":                true,
		"-C vet":                     false,
		"-C":                         false,
		"":                           false,
		"./wrapper -V=full":          false,
		"tool perflint -V=full":      false,
		"run ./cmd/perflint vet.cfg": false,
	} {
		if got := isVetCommand(strings.Fields(args)); got != want {
			t.Errorf("isVetCommand(%q) = %t", args, got)
		}
	}
}
