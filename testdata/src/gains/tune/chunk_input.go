package tune

//go:noinline
func field(record []byte, i int) string { return string(record[4*i : 4*i+4]) }

func ConvertedOnce() string {
	record := input
	for i := range 16 {
		keptText = field(record, i)
	}
	return keptText
}
