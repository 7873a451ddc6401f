import assert from "node:assert/strict";
import { test } from "node:test";

import manifest from "../package.json";

test("the problem matcher splits a line of --format short", () => {
  const pattern = manifest.contributes.problemMatchers[0]?.pattern;
  assert.ok(pattern);
  const { regexp, file, line, column, severity, code, message } = pattern;
  const split = (text: string) => {
    const groups = new RegExp(regexp).exec(text);
    return groups && [file, line, column, severity, code, message].map((group) => groups[group]);
  };
  assert.deepEqual(split("a b.json:9:21: error[acme/id]: is bad"), ["a b.json", "9", "21", "error", "acme/id", "is bad"]);
  assert.deepEqual(split("C:\\a.md:1:2: warning[a/b]: x:3:4: error[c/d]: y"), ["C:\\a.md", "1", "2", "warning", "a/b", "x:3:4: error[c/d]: y"]);
  assert.equal(split("Checked 3 files: 1 error"), null);
});
