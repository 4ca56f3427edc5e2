package calls

import "sort"

type user struct {
	name string
	age  int
}

var (
	ids   = make([]int, 50)
	users = make([]user, 50)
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
		users[i].age = i * 37 % 50
	}
	sort.SliceStable(users, func(i, j int) bool { return users[i].age < users[j].age })
	return users[1].age
}

func ByField() int {
	for i := range users {
		users[i].age = i * 37 % 50
	}
	sort.Slice(users, func(i, j int) bool { return users[i].age > users[j].age })
	return users[1].age
}

type byAge []user

func (u byAge) Len() int           { return len(u) }
func (u byAge) Less(i, j int) bool { return u[i].age < u[j].age }
func (u byAge) Swap(i, j int)      { u[i], u[j] = u[j], u[i] }

func WithMethods() int {
	for i := range users {
		users[i].age = i * 37 % 50
	}
	sort.Sort(byAge(users))
	return users[1].age
}
