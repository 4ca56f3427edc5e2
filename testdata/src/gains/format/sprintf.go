package format

import (
	"fmt"
	"time"
)

var (
	name  = "worker"
	id    = 48213
	ratio = 0.375
	sum   = [32]byte{1, 2, 3}
)

func NameAndNumber() string {
	return fmt.Sprintf("%s:%d", name, id)
}

func Number() string { return fmt.Sprintf("%d", id) }

func Path() string { return fmt.Sprintf("%s/%s", name, name) }

func Float() string { return fmt.Sprint(ratio) }

func Hex() string {
	return fmt.Sprintf("%x", sum)
}

func Padded() string {
	return fmt.Sprintf("%02d:%02d", id/3600, id%60)
}

func Precision() string {
	return fmt.Sprintf("%.2f%%", ratio)
}

func Stringer() string {
	return fmt.Sprintf("after %s", time.Duration(id))
}
