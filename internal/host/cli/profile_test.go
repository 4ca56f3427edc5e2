package cli

import (
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/perflint/perflint/internal/findings/profile/profiletest"
)

func init() { scriptCommands["mkprofile"] = mkprofile }

// mkprofile makes a profile from its description in the form of profiletest:
//
//	mkprofile cpu.txt cpu.pprof
func mkprofile(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: mkprofile description profile")
	}
	data, err := profiletest.Encode(ts.ReadFile(args[0]))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o666))
}
