package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A toolchain is the go command's environment in one folder.
type toolchain struct{ GOROOT, GOMODCACHE, GOFLAGS string }

func (s *Suite) toolchain(ctx context.Context, dir string) (*toolchain, error) {
	if s.tools[dir] == nil {
		out, err := goCommand(ctx, dir, "env", "-json", "GOROOT", "GOMODCACHE", "GOFLAGS").Output()
		t := new(toolchain)
		if err == nil {
			err = json.Unmarshal(out, t)
		}
		if err != nil {
			return nil, fmt.Errorf("go env: %w", err)
		}
		s.tools[dir] = t
	}
	return s.tools[dir], nil
}

// flag returns the value that GOFLAGS gives a flag, or "".
func (t *toolchain) flag(name string) (value string) {
	for field := range strings.FieldsSeq(t.GOFLAGS) {
		if text, ok := strings.CutPrefix(strings.TrimLeft(field, `-"'`), name+"="); ok {
			value = text
		}
	}
	return value
}

func goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	return cmd
}

// goBuilding runs a go command that builds for the tests of a package, with some files replaced, and
// returns its output.
func (s *Suite) goBuilding(ctx context.Context, pkg Package, overlay map[string][]byte, command string, args ...string) ([]byte, error) {
	tool, err := s.toolchain(ctx, pkg.Dir)
	if err != nil {
		return nil, err
	}
	// Profiles must name the files on disk, for us to read where a benchmark stops its timer.
	flags := []string{command, "-trimpath=false"}
	if s.Tags != "" {
		flags = append(flags, "-tags="+s.Tags)
	}
	if len(overlay) > 0 {
		name, err := s.writeOverlay(tool, overlay)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "-overlay="+name)
	}
	cmd := goCommand(ctx, pkg.Dir, append(flags, args...)...)
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+s.Scratch) // which goes even if the command is killed
	if pkg.Standalone {
		cmd.Env = append(cmd.Env, "GOWORK=off")
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		lines := strings.Split(strings.TrimSpace(stderr.String()+string(out)), "\n")
		return nil, Failure{pkg, "", "do not build", strings.Join(lines[:min(len(lines), shownLines)], "\n")}
	}
	return out, nil
}

// build links the tests of a package, with some files replaced. It returns no binary if build
// constraints exclude them. We start the binary ourselves, because go test would leave it running
// when it is cancelled.
func (s *Suite) build(ctx context.Context, pkg Package, overlay map[string][]byte, ldflags ...string) (binary string, err error) {
	tool, err := s.toolchain(ctx, pkg.Dir)
	if err != nil {
		return "", err
	}
	binary = s.scratchFile(".exe")
	args := []string{"-c", "-vet=off", "-o", binary}
	if tool.flag("ldflags") == "" {
		args = append(args, strings.Join(append([]string{"-ldflags=-w"}, ldflags...), " ")) // -w halves the time to link
	}
	if _, err := s.goBuilding(ctx, pkg, overlay, "test", args...); err != nil {
		return "", err
	}
	if _, err := os.Stat(binary); err != nil {
		return "", nil
	}
	return binary, nil
}

// buildWithRuntime is build for an overlay of package runtime alone. It links the packages that are
// compiled already with that runtime, where go would compile hundreds of them again.
func (s *Suite) buildWithRuntime(ctx context.Context, pkg Package, overlay map[string][]byte) (binary string, err error) {
	if s.tools[pkg.Dir].flag("ldflags") == "" {
		if config, err := s.writeImportConfig(ctx, pkg, overlay); err == nil {
			// The linker refuses a runtime that differs in more than its function bodies, as under -pgo.
			if binary, err := s.build(ctx, pkg, nil, "'-importcfg="+config+"'"); err == nil {
				return binary, nil
			}
		}
	}
	return s.build(ctx, pkg, overlay)
}

// writeImportConfig returns a file that gives the linker the packages of the tests, and a runtime with an overlay.
func (s *Suite) writeImportConfig(ctx context.Context, pkg Package, overlay map[string][]byte) (string, error) {
	// A package that is compiled for the tests has their name after its own, and is listed after the plain one.
	const format = "-f={{if .Export}}{{.ImportPath}}\t{{.Export}}{{end}}"
	packages, err := s.goBuilding(ctx, pkg, nil, "list", "-export", "-deps", "-test", format)
	if err != nil {
		return "", err
	}
	runtime, err := s.goBuilding(ctx, pkg, overlay, "list", "-export", format, "runtime")
	if err != nil {
		return "", err
	}
	var config bytes.Buffer
	for line := range strings.Lines(string(packages) + string(runtime)) { // the last line for a path counts
		name, archive, _ := strings.Cut(line, "\t")
		path, _, _ := strings.Cut(name, " ")
		fmt.Fprintf(&config, "packagefile %s=%s", path, archive)
	}
	name := s.scratchFile(".importcfg")
	return name, os.WriteFile(name, config.Bytes(), 0o666)
}

// writeOverlay returns a file for go's -overlay, which adds to any that GOFLAGS names.
func (s *Suite) writeOverlay(tool *toolchain, files map[string][]byte) (string, error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	if name := tool.flag("overlay"); name != "" {
		content, err := os.ReadFile(name)
		if err == nil {
			err = json.Unmarshal(content, &overlay)
		}
		if err != nil {
			return "", fmt.Errorf("the overlay in GOFLAGS: %w", err)
		}
	}
	for name, content := range files {
		overlay.Replace[name] = s.scratchFile(".go")
		if err := os.WriteFile(overlay.Replace[name], content, 0o666); err != nil {
			return "", err
		}
	}
	content, err := json.Marshal(overlay)
	if err != nil {
		return "", err
	}
	name := s.scratchFile(".json")
	return name, os.WriteFile(name, content, 0o666)
}

// The runtime packs objects of under 16 bytes without pointers into blocks, and a heap profile sees
// only the one that opens a block. A line whose objects always fit is never seen, at any sampling
// rate. This edit makes the test for room fail, since a block is aligned. It leaves the runtime's
// export data alone, so other packages can be linked with it as they are.
const (
	packsTinyObjects = "maxTinySize && c.tiny != 0"
	packsNoObjects   = "maxTinySize && c.tiny == 1"
)

// countingRuntime returns an overlay under which a heap profile sees every object. It is empty for
// a runtime that we do not know, and for a toolchain in the module cache, where go allows none.
func (t *toolchain) countingRuntime() map[string][]byte {
	if rel, err := filepath.Rel(t.GOMODCACHE, t.GOROOT); err == nil && filepath.IsLocal(rel) {
		return nil
	}
	overlay := map[string][]byte{}
	dir := filepath.Join(t.GOROOT, "src", "runtime")
	for _, name := range []string{"malloc.go", "malloc_generated.go"} {
		source, _ := os.ReadFile(filepath.Join(dir, name))
		if bytes.Contains(source, []byte(packsTinyObjects)) {
			overlay[filepath.Join(dir, name)] = bytes.ReplaceAll(source, []byte(packsTinyObjects), []byte(packsNoObjects))
		}
	}
	return overlay
}
