package copies

type weighted struct{ values [64]int }

// Through a pointer, the inner loop would compute the address of values each time.
func weighAll(rows []weighted, picks []int) (n int) {
	for _, row := range rows { // want `ranges over rows by value \(copies/range\)`
		for _, pick := range picks {
			n += row.values[pick&63]
		}
	}
	return n
}
