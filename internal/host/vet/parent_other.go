//go:build !windows

package vet

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
)

// commandLine returns the program and the arguments of a process.
func commandLine(pid int) ([]string, error) {
	if runtime.GOOS != "linux" { // whose containers often lack ps
		return askPS(pid)
	}
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00"), err
}

// askPS splits an argument that has spaces, which costs only time: its parts pass for foreign patterns.
func askPS(pid int) ([]string, error) {
	line, err := exec.Command("ps", "-ww", "-o", "args=", "-p", strconv.Itoa(pid)).Output()
	return strings.Fields(string(line)), err
}
