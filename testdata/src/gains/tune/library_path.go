package tune

import "path"

func CleanPath() string { return path.Join(line, words[0]) }
