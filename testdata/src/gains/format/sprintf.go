package format

import "fmt"

var (
	name = "worker"
	id   = 48213
)

func NameAndNumber() string { return fmt.Sprintf("%s:%d", name, id) }

func Number() string { return fmt.Sprintf("%d", id) }
