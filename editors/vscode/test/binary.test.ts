import assert from "node:assert/strict";
import { accessSync, constants, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { after, test } from "node:test";

import { absoluteFolders, findBinary, type Lookup, PROGRAM } from "../src/binary";

const root = mkdtempSync(join(tmpdir(), "candlint-"));
after(() => rmSync(root, { recursive: true }));

function install(folder: string, mode = 0o755): string {
  const path = join(root, folder, PROGRAM);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "", { mode });
  return path;
}

const problem = (lookup: Lookup) => ("problem" in lookup ? lookup.problem : "");
const onPath = install("bin");
const inHome = install("home/.cargo/bin");
const home = join(root, "home");
const bare = join(root, "extension-without-binary");

test("the setting beats the PATH, which beats cargo's folder", () => {
  const searchPath = [root, dirname(onPath)].join(delimiter);
  assert.deepEqual(findBinary(`~/.cargo/bin/${PROGRAM}`, bare, searchPath, home), { path: inHome });
  assert.deepEqual(findBinary("", bare, searchPath, home), { path: onPath });
  assert.deepEqual(findBinary("", bare, "", home), { path: inHome });
});

test("a bundled binary is made executable, beats the PATH and yields to the setting", () => {
  const bundled = install("extension/bin", 0o644);
  const extension = join(root, "extension");
  assert.deepEqual(findBinary("", extension, dirname(onPath), home), { path: bundled });
  accessSync(bundled, constants.X_OK);
  assert.deepEqual(findBinary(onPath, extension, "", home), { path: onPath });
});

test("a missing binary comes with the way to install it", () => {
  assert.match(problem(findBinary("", bare, root, root)), /not on the PATH.*cargo install.*candlint\.path/);
});

test("a wrong setting is named, and nothing else runs in its place", () => {
  const wrong = [join(root, "absent"), root];
  if (process.platform !== "win32") {
    wrong.push(install("plain", 0o644));
  }
  for (const setting of wrong) {
    assert.ok(problem(findBinary(setting, bare, dirname(onPath), home)).includes(`names ${setting},`));
  }
});

test("a relative path is never run", () => {
  const nearby = relative(process.cwd(), onPath);
  assert.match(problem(findBinary(nearby, bare, "", home)), /must be an absolute path/);
  assert.match(problem(findBinary("", bare, dirname(nearby), root)), /not on the PATH/);
});

test("only the absolute entries of a PATH are passed on", () => {
  assert.deepEqual(absoluteFolders([".", "", "node_modules/.bin", root, `"${home}"`].join(delimiter)), [root, home]);
});
