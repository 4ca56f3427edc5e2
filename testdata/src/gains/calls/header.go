package calls

import "net/textproto"

var header = textproto.MIMEHeader{"X-Shard-Id": {"7"}}

func HeaderKey() string { return header.Get("X-Shard-ID") }
