package lang

import (
	"cmp"
	"encoding/xml"
	"strings"

	"codeintel/internal/text"
)

const maxReportBytes = 256 << 20

// JUnitCase is a test in the XML report that JUnit made common.
type JUnitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *JUnitProblem `xml:"failure"`
	Error   *JUnitProblem `xml:"error"`
	Skipped *JUnitProblem `xml:"skipped"`
	Output  string        `xml:"system-out"`
}

// JUnitProblem is why a test did not pass.
type JUnitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// ReadJUnit reads a report of one suite.
func ReadJUnit(path string) ([]JUnitCase, error) {
	content, err := text.ReadBytes(path, maxReportBytes)
	if err != nil {
		return nil, err
	}
	var suite struct {
		Cases []JUnitCase `xml:"testcase"`
	}
	err = xml.Unmarshal(content, &suite)
	return suite.Cases, err
}

// Result is the case's outcome and message.
func (c JUnitCase) Result() (result TestResult) {
	switch problem := cmp.Or(c.Failure, c.Error); {
	case problem != nil:
		result.Outcome, result.Message = Failed, cmp.Or(strings.TrimSpace(problem.Text), problem.Message)
	case c.Skipped != nil:
		result.Outcome = Skipped
	default:
		result.Outcome = Passed
	}
	return result
}
