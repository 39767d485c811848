package toolchain

import (
	"context"
	"os"
	"slices"

	"codeintel/internal/catalog"
)

// Obstacle says what would stop the download of a tool from npm or PyPI, short of the network, which it does not try.
func (s *Store) Obstacle(ctx context.Context, tool ToolStatus) error {
	wanted := slices.DeleteFunc(slices.Clone(tool.Archives), s.hasArchive)
	if len(wanted) == 0 {
		return nil
	}
	if s.offline {
		return forbiddenDownload(wanted)
	}
	scratch, err := os.MkdirTemp("", "codeintel-download-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	c := s.clientsIn(scratch)
	if catalog.Registry(tool.Registry) != catalog.PyPI {
		_, err = c.findNPM(ctx)
		return err
	}
	if _, hasUV := c.find("uv"); !hasUV {
		if _, hasPip := c.findPip(ctx); !hasPip {
			return c.noWheelClient()
		}
	}
	return nil
}
