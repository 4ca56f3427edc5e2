package format

import (
	"bytes"
	"fmt"
)

var buffer bytes.Buffer

func SprintfToBuffer() int {
	buffer.Reset()
	buffer.WriteString(fmt.Sprintf("%s=%d;", name, id))
	return buffer.Len()
}

func JoinedToBuffer() int {
	buffer.Reset()
	buffer.WriteString("a line of more than 32 bytes about " + name)
	return buffer.Len()
}

func AnyVerbs() int {
	buffer.Reset()
	buffer.WriteString(fmt.Sprintf("%+v", words[:3]))
	return buffer.Len()
}
