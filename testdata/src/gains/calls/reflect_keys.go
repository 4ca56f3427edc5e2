package calls

func Keys() (sum int) {
	for _, key := range balances.MapKeys() {
		sum += key.Len() + int(balances.MapIndex(key).Int())
	}
	return sum
}
