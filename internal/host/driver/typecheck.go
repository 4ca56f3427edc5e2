package driver

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/skeleton"
)

func (r *run) typesConfig(n *node, u *unit) *types.Config {
	config := &types.Config{
		Importer:    importer{n, u.visible},
		Sizes:       r.sizes,
		GoVersion:   Language(r.tool.vars["GOVERSION"]),
		FakeImportC: n.usesCgo() && !n.runsCgo(),
	}
	if u.base.Module != nil {
		config.GoVersion = u.base.Module.GoVersion
	}
	return config
}

func (r *run) typeCheck(n *node, u *unit) {
	var faults []types.Error
	config := r.typesConfig(n, u)
	config.Error = func(err error) { faults = append(faults, err.(types.Error)) }
	size := u.base.Fset.Base()
	if u.round != nil {
		emptyHidden(u.base.Files, u.round)
		size = u.round.Size()
	}
	u.base.Pkg, u.base.TypesInfo = types.NewPackage(n.path(), n.Name), newInfo(size, n.root)
	if n.root && r.suite.exporters[summaryType] != nil && (u.round == nil || u.round.Whole()) {
		r.prefetchQualified(n, u)
		defer r.prefetchMethods(n, u)
	}
	if u.round != nil && !u.round.Whole() {
		u.base.Pkg.SetImports(importedPackages(n, u.visible))
		u.round.DeclareOpaque(u.base.Pkg)
	}
	_ = types.NewChecker(config, u.base.Fset, u.base.Pkg, u.base.TypesInfo).Files(u.base.Files) // Error has them all
	if u.round != nil {
		dropHidden(u.base.Files, u.round)
		faults = slices.DeleteFunc(faults, func(fault types.Error) bool {
			return fault.Soft && inImport(u.base.Files, fault.Pos) && !u.round.KnowsImports(fault.Pos) // a hidden body may use it
		})
	}
	if config.FakeImportC {
		DropUsesOfC(u.base.Files, u.base.TypesInfo)
		u.usable = true
		return
	}
	u.noteFaults(faults)
}

// noteFaults records type errors. Those inside functions leave the declarations sound.
func (u *unit) noteFaults(faults []types.Error) {
	u.illTyped, u.usable = len(faults) > 0, true
	var unsound []token.Pos
	for _, fault := range faults {
		e := errorAt(u.base.Fset.Position(fault.Pos), fault.Msg)
		if strings.HasPrefix(fault.Msg, "\t") && u.errors != nil { // continues the one before
			e.Message = strings.TrimSpace(e.Message)
			u.errors[len(u.errors)-1].Message += "\n\t" + e.Error()
			continue
		}
		u.errors, u.faults = append(u.errors, e), append(u.faults, fault.Pos)
		if inBody(u.base.Files, fault.Pos) {
			unsound = append(unsound, fault.Pos)
		} else if !fault.Soft {
			u.usable = false
		}
	}
	if u.round == nil || u.round.Whole() {
		dropDecls(u.base.Files, unsound)
	}
}

func newInfo(size int, scopes bool) *types.Info {
	info := skeleton.NewInfo(size)
	if scopes {
		info.Scopes = map[ast.Node]*types.Scope{}
	}
	return info
}

type importer struct {
	from    *node
	visible map[string]*exports
}

func (im importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if e := im.visible[withoutVariant(cmp.Or(im.from.ImportMap[path], path))]; e != nil {
		return e.Types, nil
	}
	return nil, errors.New("go list did not find it")
}

func (n *node) module() *analysis.Module {
	m := n.Module
	if m == nil {
		return nil
	}
	const withoutGoLine = "1.16"
	return &analysis.Module{
		Path: m.Path, Version: m.Version, Main: m.Main, Dir: m.Dir, GoMod: m.GoMod,
		GoVersion: "go" + cmp.Or(m.GoVersion, withoutGoLine),
	}
}
