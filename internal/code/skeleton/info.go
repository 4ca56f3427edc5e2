package skeleton

import (
	"go/ast"
	"go/types"
	"math/bits"
	"sync"
)

// infos hold the recycled maps for source of up to 2, 4, 8 ... bytes. Those that fit need neither
// grow nor take long to clear.
var infos [bits.UintSize + 1]sync.Pool

// newInfo returns an empty Info for source of so many bytes.
func newInfo(size int) (info *types.Info, recycle func()) {
	pool := &infos[bits.Len(uint(size))]
	info, ok := pool.Get().(*types.Info)
	if !ok {
		info = NewInfo(3 * size) // a declaration is denser than a file
	}
	return info, func() {
		clear(info.Types)
		clear(info.Defs)
		clear(info.Uses)
		clear(info.Selections)
		clear(info.Implicits)
		clear(info.Instances)
		clear(info.FileVersions)
		pool.Put(info)
	}
}

// NewInfo sizes its maps for typical files of so many bytes, which spares most of their growth.
func NewInfo(size int) *types.Info {
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, size/20),
		Defs:         make(map[*ast.Ident]types.Object, size/200),
		Uses:         make(map[*ast.Ident]types.Object, size/40),
		Selections:   make(map[*ast.SelectorExpr]*types.Selection, size/250),
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		FileVersions: map[*ast.File]string{},
	}
}
