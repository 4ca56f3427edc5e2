//go:build !linux

package lsp

import "syscall"

// endWithParent has nothing to add here: children end because their input closes.
func endWithParent() *syscall.SysProcAttr { return nil }
