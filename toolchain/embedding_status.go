package toolchain

import "os"

// failureSuffix names the file, beside a model's folder, that says why its last download failed.
const failureSuffix = ".failed"

// EmbeddingStatus says whether a model is there, and if not, why.
type EmbeddingStatus struct {
	Name      string `json:"name"`
	Installed bool   `json:"installed"`
	Reason    string `json:"reason,omitempty" cut:"500"`
}

// EmbeddingStatus also knows of a download that failed in another process. It downloads nothing.
func (s *Store) EmbeddingStatus(name string) EmbeddingStatus {
	dir, present := s.EmbeddingDir(name)
	status := EmbeddingStatus{Name: name, Installed: present}
	switch {
	case present:
	case s.offline:
		status.Reason = "CODEINTEL_OFFLINE forbids its download"
	default:
		failure, _ := os.ReadFile(dir + failureSuffix) // there is none before the first try
		status.Reason = string(failure)
	}
	return status
}
