package lsp

import "syscall"

// endWithParent covers a child that hangs and so never sees its input close.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
