package tested

func benchmarked() {}

func f() {
	benchmarked() //perflint:ignore sample only the variant with tests has this finding
}
