package hoist

import (
	"strings"
	"text/template"
)

func Greet() string {
	var b strings.Builder
	greeting := template.Must(template.New("greeting").Parse("Hello, {{.}}!"))
	greeting.Execute(&b, word)
	return b.String()
}
