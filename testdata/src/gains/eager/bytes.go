package eager

var Severe = true

func label() []byte {
	if Severe {
		return []byte("warning")
	}
	return []byte("info")
}

func Label() string { return string(label()) }
