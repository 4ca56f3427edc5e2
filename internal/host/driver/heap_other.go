//go:build !linux

package driver

func preferHugePages(int) {}
