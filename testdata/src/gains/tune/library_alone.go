package tune

import "fmt"

var printed any = line

func Alone() string { return fmt.Sprintf("%v", printed) }
