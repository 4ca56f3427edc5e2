package tune

import "strings"

var (
	bytewise = strings.NewReplacer("<", "&lt;", ">", "&gt;")
	single   = strings.NewReplacer("--", "-")
	general  = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func replaceBytes(s string) string  { return bytewise.Replace(s) }
func replaceSingle(s string) string { return single.Replace(s) }
func replaceAny(s string) string    { return general.Replace(s) } // want `only when strings.ContainsAny`

func replaceUnseen(r *strings.Replacer, s string) string { return r.Replace(s) }

type pair struct{ left, right *int }

func pairOrLeft(left, right *int) any {
	p := &pair{left, right} // want `copy it to the heap only where p is returned`
	if p.right == nil {
		return p.left
	}
	return p
}

func pairOrFailure(left, right *int, err error) (*pair, error) {
	p := &pair{left, right}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func distinct(names []string, shown func(map[any]bool)) int {
	own, shared := map[any]bool{}, map[any]bool{}
	for _, name := range names {
		own[name] = true    // want `give own the key type string` `make own with`
		shared[name] = true // want `make shared with`
	}
	shown(shared)
	return len(own)
}
