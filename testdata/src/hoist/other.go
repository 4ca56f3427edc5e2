//go:build other

package hoist

const separator = "("
