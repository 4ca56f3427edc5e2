package calls

func Entries() (sum int) {
	for it := balances.MapRange(); it.Next(); {
		sum += it.Key().Len() + int(it.Value().Int())
	}
	return sum
}
