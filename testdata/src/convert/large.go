package main

// The lookup would copy the whole element with a conversion as its key.
func largeElement(m map[string][64]int, b []byte) int {
	k := string(b)
	return m[k][3]
}
