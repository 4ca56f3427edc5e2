package driver

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/support/codec"
	"github.com/perflint/perflint/internal/support/modtree"
)

// goVariables are those of go env that decide what go list answers. None may be among those for
// which go env starts the C compiler; see cgoConfig.
var goVariables = strings.Fields(`
	GOVERSION GOROOT GOOS GOARCH GOEXPERIMENT GOFIPS140 GOFLAGS GO111MODULE GOMOD GOWORK GOMODCACHE
	GO386 GOAMD64 GOARM GOARM64 GOMIPS GOMIPS64 GOPPC64 GORISCV64 GOWASM
	CGO_ENABLED CC CXX GOENV`)

// savedVars are an answer of go env, with the means to tell whether it still holds.
type savedVars struct {
	Vars        map[string]string
	Fingerprint Hash
	Confirmed   bool // it was the same before go env ran, which only a second run can know
}

// readVars sets t.vars. It spares the go command, which takes a quarter of a short run, if nothing
// that go env would read has changed.
func (t *toolchain) readVars(ctx context.Context) error {
	key := keyOf("go env", BinaryID(), t.dir, t.environ)
	var saved savedVars
	var before Hash
	if t.store.load(key, &saved) {
		t.vars = saved.Vars
		if before, _ = t.fingerprint(); before == saved.Fingerprint && saved.Confirmed {
			return nil
		}
	}
	out, _, err := t.run(ctx, slices.Concat([]string{"env", "-json"}, goVariables))
	if err != nil {
		return err
	}
	t.vars = nil
	if err := json.Unmarshal(out, &t.vars); err != nil {
		return err
	}
	if after, ok := t.fingerprint(); ok {
		t.store.put(key, codec.Encode(&savedVars{t.vars, after, after == before}), true)
	}
	return nil
}

// fingerprint hashes what t.vars follow from, beside the environment. It fails where that is not
// known for certain.
func (t *toolchain) fingerprint() (fingerprint Hash, ok bool) {
	disk, root := newSources(nil), t.vars["GOROOT"]
	command, isOwn := commandOf(root)
	version := filepath.Join(root, "VERSION")
	switch {
	case !isOwn: // it is a wrapper, or has switched to another release
		return fingerprint, false
	case !disk.exists(version): // it is under development
		return fingerprint, false
	case t.flag("overlay") != "", t.flag("modfile") != "":
		return fingerprint, false
	}
	in := inputs{Files: []string{version, filepath.Join(root, "go.env")}}
	for _, name := range []string{"GOENV", "GOMOD", "GOWORK"} {
		if file := t.vars[name]; filepath.IsAbs(file) && file != os.DevNull {
			in.Files = append(in.Files, file)
		}
	}
	for dir := range modtree.Upwards(t.dir) {
		in.Marks = append(in.Marks, filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.work"))
	}
	compiler, _ := exec.LookPath(t.vars["CC"]) // without it, cgo is off by default
	return keyOf(in.fingerprint(disk), compiler, command.Size(), command.ModTime().UnixNano()), true
}

// commandOf describes the go command on PATH, and reports whether it is that of a Go root.
func commandOf(root string) (command os.FileInfo, ok bool) {
	name, err := exec.LookPath("go")
	if err != nil {
		return nil, false
	}
	command, err = os.Stat(name)
	own, ownErr := os.Stat(filepath.Join(root, "bin", filepath.Base(name)))
	return command, err == nil && ownErr == nil && os.SameFile(command, own)
}
