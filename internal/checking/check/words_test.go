package check

import "testing"

func TestAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"boxing (_Cfunc_one)() (_Ctype_int) allocates": "boxing C.one() (C.int) allocates",
		"it is passed to _C2func_read":                 "it is passed to C.read",
		"my_Cfunc_name stays":                          "my_Cfunc_name stays",
	} {
		if got := asWritten(text); got != want {
			t.Errorf("asWritten(%q) = %q, want %q", text, got, want)
		}
	}
}
