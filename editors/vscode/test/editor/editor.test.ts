// Tests the packaged extension in code-server. The tests share one window, and run in order.
//
// CANDLINT     the binary to bundle, instead of target/debug/candlint
// CODE_SERVER  code-server, if it is not on the PATH; CHROMIUM likewise
// SCREENSHOT   where to write the picture for the docs

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, before, describe, test } from "node:test";

import { startCodeServer } from "./codeServer";
import { eventually } from "./eventually";
import { configure, home, log, populate, project, read, script, TOKEN } from "./scratch";
import { Workbench } from "./workbench";

const KIND = /^candlint: instructions\/file$/;
const binary = resolve(process.env.CANDLINT ?? "../../target/debug/candlint");
const cleanUps: (() => unknown)[] = [() => rmSync(home, { recursive: true, force: true, maxRetries: 5 })];
let editor: Workbench;

async function cleanUp(): Promise<void> {
  for (const step of cleanUps.splice(0).toReversed()) {
    await Promise.resolve().then(step).catch(console.error);
  }
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(signal, () => void cleanUp().then(() => process.exit(1)));
}

async function expectOneMessage(status: RegExp, message: RegExp): Promise<void> {
  await eventually(editor.status, status);
  await editor.showMessages();
  await eventually(editor.messages, message);
  assert.match(await editor.messages(), /^candlint is not checking your files: .*$/);
}

describe("the packaged extension", () => {
  before(async () => {
    populate();
    script("candlint", "echo the binary on the PATH was run >&2; exit 1");
    const vsix = join(home, "candlint.vsix");
    const target = `${process.platform}-${process.arch}`;
    execFileSync("npm", ["run", "package", "--", "--target", target, "--binary", binary, "--out", vsix]);
    const { page, url } = await startCodeServer(home, vsix, (step) => cleanUps.push(step));
    editor = new Workbench(page);
    const skill = `vscode-remote://${new URL(url).host}${project}/.claude/skills/deploy/SKILL.md`;
    const payload = JSON.stringify([["openFile", skill]]);
    await page.goto(`${url}/?${new URLSearchParams({ folder: project, payload })}`);
    await editor.statusItem.waitFor({ timeout: 90_000 });
  });

  after(cleanUp);

  test("names the kind of a skill, when nothing else is open", async () => {
    await eventually(editor.status, /^candlint: \S*skill/);
  });

  test("runs the bundled binary, and logs the versions", async () => {
    await eventually(log, /Extension version \d.*Starting \S+\/extensions\/candlint\S+\/bin\/candlint \(candlint \d/s);
  });

  test("lists a secret in a closed file, unless openFilesOnly is set", async () => {
    await editor.command("View: Focus Problems");
    await eventually(editor.problems, /AGENTS\.md.*\n.*secret/);
    assert.ok(!(await editor.problems()).includes(TOKEN));
    configure({ "candlint.openFilesOnly": true });
    await eventually(editor.problems, /^$/);
    configure({});
    await eventually(editor.problems, /AGENTS\.md/);
  });

  test("says that no kind claims a file", async () => {
    await editor.open("main.c");
    await eventually(editor.status, /^candlint: not claimed$/);
  });

  test("explains a finding on hover", async () => {
    await editor.open("CLAUDE.md", 4, 30);
    await eventually(editor.status, KIND);
    await eventually(editor.problems, /home-path/);
    await editor.command("Show or Focus Hover");
    await eventually(editor.hover, /memory\/home-path \(warning\).*Quick Fix/s);
    if (process.env.SCREENSHOT) {
      await editor.page.screenshot({ path: process.env.SCREENSHOT, animations: "disabled" });
    }
    await editor.page.keyboard.press("Escape");
  });

  test("allows a finding in candlint.yaml", async () => {
    await editor.open("CLAUDE.md", 4, 30);
    await editor.quickFix(/Allow/);
    await eventually(async () => {
      await editor.command("File: Save All Files");
      return read("candlint.yaml");
    }, /allow:.*memory\/home-path.*CLAUDE\.md/s);
    await eventually(editor.problems, /^(?!.*home-path).*AGENTS\.md/s);
  });

  test("fixes on save", async () => {
    await editor.open("AGENTS.md");
    await eventually(editor.status, KIND);
    await editor.page.keyboard.press("Control+s");
    await eventually(() => read("AGENTS.md"), /key is \[redacted\]\./);
  });

  test("completes a record's fields in a policy", async () => {
    await editor.open("acme.yaml", 10, 99);
    await eventually(editor.status, /^candlint: policy$/);
    await editor.page.keyboard.type(" && self.");
    await eventually(editor.suggestions, /assignee/);
    await editor.page.keyboard.press("Escape");
  });

  test("says that a note is not checked while the policy is broken", async () => {
    // While the policy is open, the server goes on with the last one that loaded.
    await editor.command("View: Revert and Close Editor");
    await eventually(editor.status, KIND);
    await editor.open("CLAUDE.md");
    const policy = read("acme.yaml");
    writeFileSync(join(project, "acme.yaml"), policy.replace("require:", "requier:"));
    await eventually(editor.status, /^candlint: not checked$/);
    writeFileSync(join(project, "acme.yaml"), policy);
    await eventually(editor.status, KIND);
  });

  const broken: [string, () => string, RegExp][] = [
    ["is missing", () => join(home, "absent"), /absent, which is not an executable file/],
    ["cannot load", () => script("unloadable", "echo libmade.so: not found >&2; exit 127"), /"libmade\.so: not found"/],
    [
      "exits as a server",
      () => script("quitter", '[ "$1" = lsp ] || exit 0; echo no such subcommand >&2; exit 2'),
      /status 2: "no such subcommand"/,
    ],
  ];
  for (const [fault, make, message] of broken) {
    test(`gives one message for a binary that ${fault}`, async () => {
      await editor.clearMessages();
      configure({ "candlint.path": make() });
      await eventually(editor.messages, message);
      await expectOneMessage(/^candlint: did not start$/, message);
    });
  }

  test("restarts a server that crashes, then gives up until a click", async () => {
    await editor.clearMessages();
    const pids = join(home, "pids");
    configure({ "candlint.path": script("tracked", `[ "$1" = lsp ] && echo $$ >> '${pids}'; exec '${binary}' "$@"`) });
    for (let run = 1; run <= 4; run++) {
      await eventually(log, new RegExp(`(Starting \\S+tracked.*?The server is running.*?){${run}}`, "s"));
      process.kill(Number(readFileSync(pids, "utf8").split("\n")[run - 1]), "SIGKILL");
    }
    await expectOneMessage(/^candlint: crashed$/, /crashed 4 times.*SIGKILL/);
    await editor.clearMessages();
    await editor.statusItem.click();
    await eventually(editor.status, KIND);
  });

  test("opens the log on a click", async () => {
    await editor.statusItem.click();
    await eventually(editor.output, /The server is running/);
  });
});
