package copies

type record struct {
	id    int
	marks [127]int64
}

var (
	records = make([]record, 16)
	table   = [512]int{20: 1}
)
