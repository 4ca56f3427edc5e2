package a

func costly() {}
func cheap()  {}

func fine() {
	costly() //perflint:ignore sample it is needed
	//perflint:ignore sample/costly it is needed
	for {
		cheap() //nolint:perflint
		cheap() //perflint:ignore absent its findings are not known
		cheap() //perflint:ignore sample,directive/unused only on other targets
		costly()
	}
}

func faulty() {
	// want +1 `^// perflint:ignore is not a directive; write //perflint:ignore \(directive/mistyped\)$`
	costly() // perflint:ignore sample why
	// want +1 `//perflint:cool is not a directive; write //perflint:cold`
	costly() //perflint:cool
	// want +1 `no check or rule "smaple"; the nearest is sample \(directive/unknown\)`
	costly() //perflint:ignore smaple why
	// want +1 `no check or rule "costly"; the nearest is sample/costly`
	costly() //perflint:ignore costly why
	// want +1 `//perflint:ignore names no check`
	costly() //perflint:ignore
	// want +1 `gives no reason; say why the cost is acceptable after sample \(directive/reason\)`
	costly() //perflint:ignore sample
	// want +1 `//perflint:ignore sample suppresses nothing; remove it \(directive/unused\)`
	cheap() //perflint:ignore sample why
	// want +1 `sample/other suppresses nothing`
	costly() //perflint:ignore sample/costly,sample/other why

	// want +1 `//perflint:ignore applies to nothing here`
	//perflint:ignore sample why

	costly()
	// want +1 `//perflint:noalloc applies to nothing here; put it in the doc comment of a function \(directive/misplaced\)`
	//perflint:noalloc
	costly()
	// want +1 `//perflint:hot contradicts //perflint:cold on the same code`
	//perflint:hot
	costly() //perflint:cold
}

type (
	// want +1 `//perflint:hot applies to nothing here`
	//perflint:hot
	T int
)
