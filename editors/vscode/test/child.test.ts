import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import { versionOf } from "../src/child";

const root = mkdtempSync(join(tmpdir(), "candlint-"));
after(() => rmSync(root, { recursive: true }));

function program(name: string, content: string | Buffer): string {
  const path = join(root, name);
  writeFileSync(path, content, { mode: 0o755 });
  return path;
}

describe("asking a binary for its version", { skip: process.platform !== "linux" }, () => {
  test("gives the first line, whatever the path holds", async () => {
    assert.equal(await versionOf(program("a $b 'c", "#!/bin/sh\necho candlint 1.2.3; echo more")), "candlint 1.2.3");
  });

  test("quotes the end of its error", async () => {
    const path = program("noisy", "#!/bin/sh\nseq 9999 >&2; echo no GLIBC_9 >&2; exit 1");
    await assert.rejects(versionOf(path), /status 1: "….{300,400} no GLIBC_9"\.$/);
  });

  test("names a signal", async () => {
    await assert.rejects(versionOf(program("killed", "#!/bin/sh\nkill -TERM $$")), /was ended by SIGTERM\.$/);
  });

  test("explains a missing loader", async () => {
    await assert.rejects(versionOf(program("loader", "#!/absent/loader\n")), /loader or library/);
  });

  test("explains a binary for another machine", async () => {
    const binary = readFileSync("/bin/sh");
    const machineField = 18;
    binary.writeUInt16LE(0, machineField);
    await assert.rejects(versionOf(program("foreign", binary)), /Exec format error.*another kind of machine/);
  });
});
