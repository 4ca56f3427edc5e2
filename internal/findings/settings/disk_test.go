package settings

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPin(t *testing.T) {
	looks := 0
	look := pinnable(func(string) int { looks++; return looks })
	if first, second := look("a"), look("a"); first == second {
		t.Error("an answer was kept before Pin")
	}
	Pin()
	defer pinned.Store(false)
	if first, second, other := look("a"), look("a"), look("b"); first != second || first == other {
		t.Errorf("after Pin, got %d and %d for one key, and %d for another", first, second, other)
	}
}

func TestWorkspaceFromEnvironment(t *testing.T) {
	module, workspace := t.TempDir(), t.TempDir()
	for name, content := range map[string]string{
		filepath.Join(module, "go.mod"):     "module m\n",
		filepath.Join(workspace, "my.work"): "use ./other\n",
		filepath.Join(workspace, FileName):  "hot = 'all'\n",
	} {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GOWORK", filepath.Join(workspace, "my.work"))
	if s, err := For(module); err != nil || s.Hot != All || len(s.Modules()) != 2 {
		t.Errorf("got %+v, %v", s, err)
	}
}
