//go:build other

package hoist

import "fmt"

const separator = "("

var banner = fmt.Sprint(tone(1), loud)
