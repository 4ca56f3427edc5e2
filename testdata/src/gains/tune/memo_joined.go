package tune

import "strings"

var ranks = map[string]int{"alpha/beta/gamma": 1}

func JoinedKey() int { return ranks[strings.Join(words[:3], "/")] }
