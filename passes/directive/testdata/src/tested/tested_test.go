package tested

func benchmark() {
	// want +1 `suppresses nothing`
	f() //perflint:ignore sample why
}
