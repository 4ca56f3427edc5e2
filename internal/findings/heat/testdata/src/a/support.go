package a

import "testing"

func Require(t testing.TB) { is("cold test") }
