package directive

import "github.com/perflint/perflint/internal/findings/finding"

// IgnoreComment returns the comment that suppresses rule. On a line of its own directly above the
// first line of a finding, it covers that finding.
func IgnoreComment(rule finding.Rule, reason string) string {
	return "//perflint:ignore " + string(rule) + " " + reason
}
