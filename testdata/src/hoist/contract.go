package hoist

// A sink is no io.Writer, so nothing forbids it to keep or change the bytes.
type sink interface {
	Write(p []byte) (int, error)
}

func toSink(s sink) { s.Write([]byte("\n")) }
