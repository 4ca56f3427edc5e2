package format

import "fmt"

var (
	name  = "worker"
	id    = 48213
	ratio = 0.375
	sum   = []byte("0123456789abcdef")
)

func NameAndNumber() string { return fmt.Sprintf("%s:%d", name, id) }

func Number() string { return fmt.Sprintf("%d", id) }

func Path() string { return fmt.Sprintf("%s/%s", name, name) }

func Float() string { return fmt.Sprint(ratio) }

func Hex() string { return fmt.Sprintf("%x", sum) }

func Quoted() string { return fmt.Sprintf("name=%q", name) }
