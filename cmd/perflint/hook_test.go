package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/testing/testenv"
)

func TestPreCommit(t *testing.T) {
	preCommit := testenv.Host(t, "pre-commit")
	url := publish(t)
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	// pre-commit builds with a GOPATH of its own, and would download our dependencies again.
	t.Setenv("GOMODCACHE", strings.TrimSpace(testenv.Run(t, ".", "go", "env", "GOMODCACHE")))
	t.Setenv("GOFLAGS", "-trimpath")
	user := newHookedRepository(t)
	writeFiles(t, user, map[string]string{".pre-commit-config.yaml": fmt.Sprintf(`repos:
  - repo: %s
    rev: %s
    hooks:
      - id: perflint
      - id: perflint-fix
        stages: [manual]
`, url, release)})
	testenv.Run(t, user, "git", "add", ".pre-commit-config.yaml")
	testenv.Run(t, user, preCommit, "install")
	expectBlocked(t, user)

	if out := expectFailure(t, user, preCommit, "run", "--hook-stage=manual", "perflint-fix"); !strings.Contains(out, "files were modified") {
		t.Fatalf("the fix hook says:\n%s", out)
	}
	if got, want := testenv.Run(t, user, "git", "diff", "--name-only"), "a b/new.go\nnested/new.go\n"; got != want {
		t.Errorf("the fix hook changed %q, want %q", got, want)
	}
	testenv.Run(t, user, "git", "commit", "-a", "-m", "Add fixed code")
}

// TestPlainHook runs the script in the documentation.
func TestPlainHook(t *testing.T) {
	testenv.Host(t, "sh")
	isolateGit(t)
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "pre-commit.md"))
	if err != nil {
		t.Fatal(err)
	}
	const shebang = "#!/bin/sh\n"
	_, script, _ := strings.Cut(string(page), shebang)
	script, _, _ = strings.Cut(script, "```")
	program := testenv.Build(t, "perflint")
	t.Setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	user := newHookedRepository(t)
	writeFiles(t, user, map[string]string{".git/hooks/pre-commit": shebang + script})
	expectBlocked(t, user)

	testenv.Run(t, user, program, "-fix", "a b/new.go", "nested/new.go")
	testenv.Run(t, user, "git", "commit", "-a", "-m", "Add fixed code")
	testenv.Run(t, user, "git", "rm", "join.go")
	testenv.Run(t, user, "git", "commit", "-m", "Leave no Go file to check")
}

// newHookedRepository returns a repository with an old finding, and staged files of which only the
// two called new.go have findings to report.
func newHookedRepository(t *testing.T) string {
	user := newUserModule(t)
	testenv.Run(t, user, "git", "init")
	testenv.Run(t, user, "git", "add", ".")
	testenv.Run(t, user, "git", "commit", "-m", "Add old code")
	writeFiles(t, user, map[string]string{
		"perflint.toml":     "exclude = [\"excluded/**\"]\n",
		"clean.go":          "package m\n",
		"ignored.go":        "//go:build ignore\n\n" + costly,
		"testdata/a.go":     "not Go",
		"excluded/a.go":     costly,
		"a b/go.mod":        "module example.com/spaced\n\ngo 1.26.0\n",
		"a b/new.go":        costly,
		"nested/go.mod":     "module example.com/nested\n\ngo 1.26.0\n",
		"nested/new.go":     costly,
		"nested/sub/sub.go": "package sub\n",
	})
	testenv.Run(t, user, "git", "add", ".")
	return user
}

func expectBlocked(t *testing.T, user string) {
	t.Helper()
	out := expectFailure(t, user, "git", "commit", "-m", "Add costly code")
	if strings.Count(out, costlyRule) != 2 || strings.Count(out, "new.go:6:") != 2 {
		t.Fatalf("want a finding in each new.go and no other, got:\n%s", out)
	}
}
