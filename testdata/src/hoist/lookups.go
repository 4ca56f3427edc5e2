package hoist

import "io"

func weigh(text []byte) (n int) {
	weights := []int{7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}
	for _, c := range text {
		n += weights[c%32]
	}
	return n
}

func maskEach(w io.Writer, data, keys []byte) {
	for _, key := range keys {
		out := make([]byte, len(data)) // want `unless the loop that fills it is long`
		for i, c := range data {
			out[i] = c ^ key
		}
		w.Write(out)
	}
}
