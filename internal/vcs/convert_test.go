package vcs

import (
	"testing"

	"codeintel/internal/text"
)

// touchAll leaves the index unable to vouch for any file.
const touchAll = "; touch -t 202001010000 *.py"

func TestLineEndingsAreNoChange(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`git init -q; put a.py 1; put b.py 1; printf '1\r\n' > stored.py; commit first
			git config core.autocrlf true; rm a.py b.py; git checkout -q .; put stored.py 1` + touchAll)
		s.wantChanges("HEAD")
		s.sh(`printf '2\r\n' >> a.py`)
		s.wantChanges("HEAD", "~a.py")
		b := s.since("HEAD")
		s.wantText(b, "a.py", "1\r\n")
		if b.Holds(s.path("a.py"), text.New("2\r\n")) || b.Holds(s.path("a.py"), nil) {
			s.Error("the baseline holds another text")
		}
	})
}

func TestBuiltInConversionsAreNoChange(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`git init -q; put id.py '# $Id$'; for name in latin bom little; do put $name.py é; done; commit first
			printf '%s\n' 'id.py ident' 'latin.py working-tree-encoding=ISO-8859-1' \
				'bom.py working-tree-encoding=UTF-16LE-BOM' 'little.py working-tree-encoding=UTF-16LE' > .gitattributes
			rm *.py; git checkout -q .; grep -q 'Id: ' id.py` + touchAll)
		s.wantChanges("HEAD")
		s.sh(`echo more >> id.py; echo more >> latin.py; printf 'x\0' >> bom.py`)
		s.wantChanges("HEAD", "~bom.py", "~id.py", "~latin.py")
	})
}

func TestLargeFileStorageIsComparedByItsPointer(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`git init -q; put .gitattributes '*.py filter=lfs'
			sum=4355a46b19d348dc2f57c046f8ef63d4538ebb936000f3c9ee954a27460dd865
			printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 2\n' $sum | tee a.py b.py > c.py
			commit first; put a.py 1; put b.py 2; git config filter.lfs.process false`)
		s.wantChanges("HEAD", "~b.py")
		s.wantNoText(s.since("HEAD"), "b.py", "lfs")
	})
}

func TestNoProgramOfTheProjectsRuns(t *testing.T) {
	withGit(t, func(s *sandbox) {
		s.sh(`git init -q; put .gitattributes '*.py diff=own'; echo 'secret* filter=rot' >> .gitattributes
			git config filter.rot.clean 'touch ~/ran; tr a-z n-za-m'
			git config filter.rot.smudge 'touch ~/ran; tr a-z n-za-m'
			put secret_a.py one; put secret_b.py one; put plain.py one; commit first; git branch other
			put plain.py two; commit second`)
		moves := s.follow()
		s.sh(`git checkout -q other; put secret_b.py other; put plain.py three
			put ~/program '#!/bin/sh'; echo 'touch ~/ran' >> ~/program; chmod +x ~/program
			for key in core.fsmonitor core.pager diff.external diff.own.textconv gpg.program; do
				git config $key ~/program
			done
			git config log.showSignature true; cp ~/program .git/hooks/post-index-change; rm ~/ran`)
		s.wantWords(s.wantChanges("main", "~plain.py", "~secret_b.py", "?secret_b.py"), `filter "rot"`)
		b := s.since("main")
		s.wantNoText(b, "secret_b.py", `filter "rot"`)
		s.wantText(b, "plain.py", "one\n")
		s.wantByGit(moves, map[string]bool{"plain.py=one": true})
		s.sh("test ! -e ~/ran")
	})
}
