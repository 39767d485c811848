package node

import "golang.org/x/sys/unix"

const quickAck = unix.TCP_SENDMOREACKS
