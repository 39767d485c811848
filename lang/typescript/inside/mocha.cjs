// A reporter for Mocha.
const { emit, result, textOf } = require("./report.cjs");

module.exports = class {
  constructor(runner) {
    const report = (outcome) => (test, error) => {
      const file = test.file ?? test.parent?.file;
      const titles = test.parent ? test.titlePath() : [test.title];
      result(file, titles, outcome, error && textOf(error), test.type !== "test");
    };
    emit("begin");
    runner.on("test", (test) => emit("start", { id: test.fullTitle() }));
    runner.on("pass", report("passed"));
    runner.on("pending", report("skipped"));
    runner.on("fail", report("failed"));
    runner.on("end", () => emit("end"));
  }
};
