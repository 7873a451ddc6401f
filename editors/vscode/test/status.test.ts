import assert from "node:assert/strict";
import { test } from "node:test";

import { type FileStatus, lookOf } from "../src/status";

const running = (state: FileStatus["state"], kinds: string[] = []) =>
  lookOf({ state: "running" }, { state, kinds, detail: "Why.", configuration: "/p/candlint.yaml" });

test("every state has its own icon and words, and only a server that is down restarts on a click", () => {
  const down = [lookOf({ state: "failed", problem: "" }, null), lookOf({ state: "crashed", problem: "" }, null)];
  const up = [
    lookOf({ state: "starting" }, null),
    lookOf({ state: "running" }, null),
    ...(["checked", "unclaimed", "policy", "notChecked"] as const).map((state) => running(state)),
  ];
  const parts = [...down, ...up].flatMap(({ text }) => text.split(" candlint: "));
  assert.equal(new Set(parts).size, 16);
  assert.ok(down.every(({ command }) => command === "candlint.restart"));
  assert.ok(up.every(({ command }) => command === "candlint.showLog"));
});

test("the first kind is named, and the tooltip has the rest", () => {
  const { text, tooltip } = running("checked", ["a/b", "c/d"]);
  assert.match(text, /candlint: a\/b \+1$/);
  assert.match(tooltip, /^Why\.\nConfiguration: \/p\/candlint\.yaml\nKinds: a\/b, c\/d\n/);
});
