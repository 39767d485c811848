// A reporter for Jest.
const { emit, result } = require("./report.cjs");

module.exports = class {
  onRunStart() {
    emit("begin");
  }

  onTestFileStart(test) {
    emit("start", { id: test.path });
  }

  onTestFileResult(test, ofFile) {
    for (const { ancestorTitles, title, status, failureMessages } of ofFile.testResults) {
      const outcome = status === "passed" || status === "failed" ? status : "skipped";
      result(test.path, [...ancestorTitles, title], outcome, failureMessages[0]);
    }
    if (ofFile.testExecError) {
      const text = (ofFile.failureMessage ?? ofFile.testExecError.message).replace(/.*Test suite failed to run.*/, "");
      result(test.path, [], "failed", text);
    }
  }

  onRunComplete(_, all) {
    emit("end", { cut_short: all.wasInterrupted ? "it was interrupted" : "" });
  }
};
