package boxing

func PoolPut() bool {
	pool.Put(buffer)
	_, other := pool.Get().(int)
	return other
}
