package calls

import (
	"strconv"
	"strings"
)

func NumberToBuilder() string {
	var b strings.Builder
	b.WriteString(strconv.Itoa(int(size)))
	return b.String()
}

func Itoa() []byte { return append(spare, strconv.Itoa(int(size))...) }
