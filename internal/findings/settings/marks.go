package settings

import (
	"fmt"
	"strings"
)

// Marked reports whether the settings declare a function, named as in finding.Func, hot or cold.
// The most specific entry decides, so at most one result is true.
func (s *Settings) Marked(pkgPath, funcName string) (hot, cold bool) {
	if len(s.hot)+len(s.cold) == 0 {
		return false, false
	}
	names := []string{pkgPath}
	if below, ok := within(pkgPath, s.modulePath); ok {
		names = append(names, s.moduleDir+below, s.moduleDir+below+"/") // the second for "./.F"
	}
	funcName = withoutPointer.Replace(funcName)
	toHot, toCold := nearestMark(s.hot, names, funcName), nearestMark(s.cold, names, funcName)
	return toHot < toCold, toCold < toHot
}

// withoutPointer spells (*T).M as T.M. A type cannot have both.
var withoutPointer = strings.NewReplacer("(*", "", "(", "", ")", "")

// nearestMark says how closely the best of marks fits a function, given the names of its package:
// 0 for the function, 1 for its package, and more for a pattern, the more the shorter it is.
func nearestMark(marks, pkgNames []string, funcName string) int {
	const none = 1 << 30
	best := none
	for _, mark := range marks {
		for _, pkg := range pkgNames {
			if tree, ok := strings.CutSuffix(mark, "/..."); ok {
				if below, ok := within(pkg, tree); ok {
					best = min(best, 2+len(below))
				}
			} else if mark == pkg {
				best = min(best, 1)
			} else if rest, ok := strings.CutPrefix(mark, pkg); ok && rest == "."+funcName {
				return 0
			}
		}
	}
	return best
}

// within returns what follows tree in an import path, if the path is tree or lies below it.
func within(path, tree string) (below string, ok bool) {
	below, ok = strings.CutPrefix(path, tree)
	return below, ok && (below == "" || below[0] == '/')
}

func asMark(name string) (string, error) {
	mark := strings.TrimSuffix(withoutPointer.Replace(name), "/")
	if strings.ContainsAny(mark, "*?[]\\ \t") || strings.Contains(strings.TrimSuffix(mark, "/..."), "...") || strings.HasSuffix(mark, ".go") {
		return "", fmt.Errorf(`want a package or a function, such as "./codec", "./codec/..." or "./codec.(*Decoder).Next", not %q`, name)
	}
	return mark, nil
}
