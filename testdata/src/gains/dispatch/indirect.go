package dispatch

func PerPixel() (sum int) {
	for i := range width {
		sum += pixels.At(i)
	}
	return sum
}
