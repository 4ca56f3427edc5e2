package settings

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPin(t *testing.T) {
	root := module(t, `hot = "warm"`)
	var pinned, live Resolver
	pinned.Pin()
	for _, r := range []*Resolver{&pinned, &live} {
		if _, err := r.For(root); err != nil {
			t.Fatal(err)
		}
	}
	write(t, root, FileName, `hot = "all"`)
	for r, want := range map[*Resolver]Mode{&pinned: Warm, &live: All} {
		if s, err := r.For(root); err != nil || s.Hot != want {
			t.Errorf("got %+v, %v; want hot = %s", s, err, want)
		}
	}
}

func TestResolversAreIndependent(t *testing.T) {
	root := module(t, `hot = "warm"`)
	var flagged, plain Resolver
	setFlags(t, flagged.RegisterFlags, "-hot=all")
	for r, want := range map[*Resolver]Mode{&flagged: All, &plain: Warm, Hosted: Warm} {
		if s, err := r.For(root); err != nil || s.Hot != want {
			t.Errorf("got %+v, %v; want hot = %s", s, err, want)
		}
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
	if s, err := new(Resolver).For(module); err != nil || s.Hot != All || len(s.Modules()) != 2 {
		t.Errorf("got %+v, %v", s, err)
	}
}
