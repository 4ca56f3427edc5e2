package hoist

import "regexp"

func FindDate() string {
	re := regexp.MustCompile(`\d{4}-\d{2}-\d{2}`)
	return re.FindString(text)
}
