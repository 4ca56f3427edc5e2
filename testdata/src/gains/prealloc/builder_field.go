package prealloc

import "strings"

type page struct{ text strings.Builder }

func (p *page) add(word string) { p.text.WriteString(word) }

func InOwner() string {
	p := new(page)
	for range 20 {
		p.add(name)
	}
	return p.text.String()
}
