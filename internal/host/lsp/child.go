package lsp

import (
	"io"
	"os"
	"os/exec"
	"time"
)

// exitGrace is how long one side gets to finish once the other is gone.
const exitGrace = 2 * time.Second

// child prepares a process that should end with this one.
func child(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Stderr, cmd.SysProcAttr = os.Stderr, endWithParent()
	return cmd
}

// dismiss closes a child's input, so that it can tidy up and go, and kills it if it stays.
func dismiss(cmd *exec.Cmd, input io.Closer) {
	input.Close()
	time.AfterFunc(exitGrace, func() { cmd.Process.Kill() })
}
