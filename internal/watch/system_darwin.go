package watch

// kqueue needs a descriptor for every file, and cannot be drained in order.
func lossyFileSystem(string, int64) string { return "macOS events would need a descriptor per file" }

// Allowance is how many folders the user may have watched.
func Allowance() int { return 0 }
