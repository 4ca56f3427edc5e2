package paths

import (
	"fmt"
	"go/token"

	"github.com/perflint/perflint/internal/code/survey"
)

// Describe tells all that callers learn here of each function that s covers.
func (p *Paths) Describe(s *survey.Survey, tell func(token.Pos, []byte)) error {
	for obj, traits := range p.traits {
		if obj.Pkg() == p.pass.Pkg && traits != (Traits{}) && s.Covers(obj.Pos()) {
			tell(obj.Pos(), fmt.Append(nil, obj.Name(), traits))
		}
	}
	return nil
}
