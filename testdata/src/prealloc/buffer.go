package prealloc

import "bytes"

func identifier(s string, prefix []byte) string {
	var buf bytes.Buffer // want `append to a \[\]byte whose first 64 bytes are on the stack`
	buf.Write(prefix)
	for _, r := range s {
		if r == ' ' {
			break
		} else if buf.Len() == 3 {
			_ = buf.WriteByte('_')
		}
		buf.WriteRune(r)
	}
	buf.WriteString(s[:buf.Len()&1])
	return buf.String()
}

func emptied(words []string) (all []string) {
	var buf bytes.Buffer // want `use a strings.Builder`
	buf.WriteString(words[0])
	first := buf.String()
	buf.Reset()
	return []string{first, buf.String()}
}

func counted(s string) (string, int) {
	var buf bytes.Buffer // want `use a strings.Builder`
	n, _ := buf.WriteString(s)
	return buf.String(), n
}
