package revision

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// unvendor lets the go command read the module in dir with the packages that it had vendored.
//
// The go command reads vendor/modules.txt past an overlay, and would find it at odds with the old
// go.mod. So each vendored module becomes a replacement by its folder, which needs no download.
func (s *snapshot) unvendor(dir string) error {
	name := filepath.Join(dir, "go.mod")
	content, changed := s.overlay[name]
	if !changed {
		return nil // the same versions, or a workspace
	}
	file, err := modfile.Parse(name, content, nil)
	if err != nil {
		return err
	}
	versions := vendoredLanguages(s.overlay[filepath.Join(dir, "vendor", "modules.txt")])
	for _, required := range file.Require {
		path := required.Mod.Path
		s.overlay[filepath.Join(dir, "vendor", path, "go.mod")] = fmt.Appendf(nil, "module %s\n\ngo %s\n", path, cmp.Or(versions[path], "1.16"))
		if err := file.AddReplace(path, "", "./vendor/"+path, ""); err != nil {
			return err
		}
	}
	file.Cleanup()
	s.overlay[name], err = file.Format()
	s.readsVendorAsModules = true
	return err
}

// vendoredLanguages returns the language version of each module in a vendor/modules.txt.
func vendoredLanguages(list []byte) map[string]string {
	versions, module := map[string]string{}, ""
	for line := range strings.Lines(string(list)) {
		switch fields := strings.Fields(line); {
		case len(fields) > 1 && fields[0] == "#":
			module = fields[1]
		case len(fields) > 2 && fields[0] == "##" && fields[len(fields)-2] == "go":
			versions[module] = fields[len(fields)-1]
		}
	}
	return versions
}
