//go:build !windows

package vet

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestPS(t *testing.T) {
	if _, err := exec.LookPath("ps"); err != nil {
		t.Skip("there is no ps")
	}
	want := strings.Fields(strings.Join(os.Args, " "))
	if got, err := askPS(os.Getpid()); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
