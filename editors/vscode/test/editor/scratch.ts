// A scratch home folder, with the editor's settings and a project in it.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const home = realpathSync(mkdtempSync(join(tmpdir(), "candlint-")));
export const project = join(home, "shop");

/** Made up, and built in parts so that no scanner finds it here. */
export const TOKEN = ["AK", "IA", "Q7ZP4WM2XK6RT3BA"].join("");

const FILES = {
  ".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploys the site. Use when asked to publish.\n---\nPublish from the main branch.\n",
  "CLAUDE.md": "# Shop\n\n- Prices are in cents.\n- The build cache is in /home/maya/.cache/shop.\n- Ask before you change the schema.\n",
  "AGENTS.md": `# Deploying\n\nThe bucket's key is ${TOKEN}.\n`,
  "main.c": "int main(void) {}\n",
  "candlint.yaml": "version: 1\npolicies: [acme.yaml]\n",
  "acme.yaml": `version: 1
pack: acme
kinds:
  ticket:
    files: ["tickets/*.json"]
    sample: {ticket_id: t1, assignee: maya}
rules:
  - id: has-id
    kind: ticket
    require: self.ticket_id != ''
    message: this ticket has no id
`,
};

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.codeActionsOnSave": { "source.fixAll.candlint": "explicit" },
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "files.autoSave": "off",
  "git.enabled": false,
  "workbench.colorTheme": "Dark Modern",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function write(path: string, text: string, mode = 0o644): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
  return path;
}

export function populate(): void {
  for (const [path, text] of Object.entries(FILES)) {
    write(join(project, path), text);
  }
  execFileSync("git", ["init", "--quiet"], { cwd: project, env: { HOME: home, PATH: process.env.PATH } });
  write(join(home, "data/User/settings.json"), JSON.stringify(SETTINGS));
  configure({});
  // code-server takes the PATH from a login shell.
  write(join(home, ".profile"), 'PATH="$HOME/bin:$PATH"\n');
}

/** Replaces the remote settings, which are the only ones that can set `candlint.path` here. */
export function configure(settings: Record<string, unknown>): void {
  write(join(home, "data/Machine/settings.json"), JSON.stringify(settings));
}

/** Puts a shell script on the editor's PATH. */
export function script(name: string, body: string): string {
  return write(join(home, "bin", name), `#!/bin/sh\n${body}\n`, 0o755);
}

export function read(path: string): string {
  return readFileSync(join(project, path), "utf8");
}

/** All that the extension has logged. */
export function log(): string {
  const folder = join(home, "data/logs");
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return paths
    .filter((path) => path.endsWith("candlint.log"))
    .map((path) => readFileSync(join(folder, path), "utf8"))
    .join("");
}
