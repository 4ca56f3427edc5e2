package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/testenv"
)

// examples returns the code blocks of one language in a page of the manual.
func examples(t *testing.T, page, language string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\r?\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s", page, language)
	}
	return blocks
}

// TestWorkflowExample checks the workflow in the manual, with the steps that follow it there.
func TestWorkflowExample(t *testing.T) {
	actionlint, dir := testenv.Host(t, "actionlint"), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "workflow.yml"), []byte(strings.Join(examples(t, "adopting.md", "yaml"), "")), 0o666); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, dir, actionlint, "workflow.yml")
}

func TestSettingsExample(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, settings.FileName), []byte(examples(t, "settings.md", "toml")[0]), 0o666); err != nil {
		t.Fatal(err)
	}
	if s, err := new(settings.Resolver).For(dir); err != nil || s.CopySize != 512 {
		t.Errorf("the example gives %+v, %v", s, err)
	}
}
