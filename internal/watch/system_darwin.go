package watch

// kqueue needs a descriptor for every file, and cannot be drained in order.
func lossyFileSystem(string, int64) string { return "macOS events would need a descriptor per file" }

func watchAllowance() int { return 0 }
