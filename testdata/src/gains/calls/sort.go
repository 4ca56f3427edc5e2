package calls

import "sort"

type user struct {
	name string
	age  int
}

var (
	ids   = make([]int, 50)
	users = newUsers()
)

func Integers() int {
	for i := range ids {
		ids[i] = i * 37 % 50
	}
	sort.Slice(ids, func(i, j int) bool { return ids[i] < ids[j] })
	return ids[1]
}

func StableByField() int {
	for i := range users {
		users[i].name = "abcdefghijklmnopqrstuvwxyz"[i*37%26:]
	}
	sort.SliceStable(users, func(i, j int) bool { return users[i].name < users[j].name })
	return len(users[1].name)
}

func ByField() int {
	for i := range users {
		users[i].age = i * 37 % 50
	}
	sort.Slice(users, func(i, j int) bool { return users[i].age > users[j].age })
	return users[1].age
}

func newUsers() (all []*user) {
	for range 50 {
		all = append(all, new(user))
	}
	return all
}
