package cli

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["findings"] = saveFindings
	scriptCommands["samefindings"] = sameFindings
	scriptCommands["windowsfile"] = windowsFile
}

// saveFindings saves the last standard error without the folder in its file names:
//
//	findings $WORK/dir file
func saveFindings(ts *testscript.TestScript, _ bool, args []string) {
	text := strings.ReplaceAll(ts.ReadFile("stderr"), args[0], "")
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o666))
}

// windowsFile gives a file CRLF line ends and a byte-order mark.
func windowsFile(ts *testscript.TestScript, _ bool, args []string) {
	text := "\uFEFF" + strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// sameFindings checks that perflint and go vet, given the same arguments, report the same findings
// and fixes, and that there are some.
func sameFindings(ts *testscript.TestScript, _ bool, args []string) {
	alone := diagnostics(ts, "perflint", slices.Concat([]string{"-json"}, args))
	vetted := diagnostics(ts, "go", slices.Concat([]string{"vet", "-vettool=" + ts.Getenv("PERFLINT"), "-json"}, args))
	if len(alone) == 0 || !slices.Equal(alone, vetted) {
		ts.Fatalf("perflint reports\n%s\ngo vet reports\n%s", strings.Join(alone, "\n"), strings.Join(vetted, "\n"))
	}
}

// diagnostics runs a program that prints JSON trees and returns their leaves, sorted.
func diagnostics(ts *testscript.TestScript, program string, args []string) (all []string) {
	ts.Check(ts.Exec(program, args...))
	for decoder := json.NewDecoder(strings.NewReader(ts.ReadFile("stdout"))); decoder.More(); {
		var tree map[string]map[string][]map[string]any
		ts.Check(decoder.Decode(&tree))
		for _, checks := range tree {
			for check, list := range checks {
				for _, diagnostic := range list {
					text, err := json.Marshal(diagnostic)
					ts.Check(err)
					all = append(all, check+" "+string(text))
				}
			}
		}
	}
	slices.Sort(all)
	return all
}
