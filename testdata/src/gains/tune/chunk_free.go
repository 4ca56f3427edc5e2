package tune

type tree struct{ left, right *tree }

func join(left, right *tree) *tree {
	return &tree{left, right}
}

func NodesWithoutOwner() bool {
	var root *tree
	for range rounds {
		root = join(root, nil)
	}
	return root.left != nil
}
