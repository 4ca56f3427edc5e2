package tune

import "reflect"

var elements = reflect.ValueOf(words)

//go:noinline
func size(x any) int { return reflect.ValueOf(x).Len() }

func StaysReflected() int { return size(elements.Index(0).Interface()) }
