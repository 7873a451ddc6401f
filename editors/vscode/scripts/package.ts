// Writes the .vsix: npm run package [-- --target linux-x64 --binary PATH] [--out FILE]

import { chmodSync, cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";

import manifest from "../package.json";

/** npm runs scripts in the extension's folder, but paths are meant from where it was called. */
const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);

async function main(): Promise<void> {
  const text = { type: "string" } as const;
  const { target, binary, out } = parseArgs({ options: { target: text, binary: text, out: text } }).values;
  if ((target === undefined) !== (binary === undefined)) {
    throw new Error("--target and --binary go together");
  }
  // Staging keeps one package's binary out of the next.
  const stage = mkdtempSync(join(tmpdir(), "candlint-vsix-"));
  try {
    const files = ["README.md", "dist/extension.js"];
    for (const file of files) {
      cpSync(file, join(stage, file));
    }
    for (const licence of readdirSync("../..").filter((name) => name.startsWith("LICENSE-"))) {
      cpSync(join("../..", licence), join(stage, licence));
      files.push(licence);
    }
    if (target !== undefined && binary !== undefined) {
      const file = target.startsWith("win32-") ? "bin/candlint.exe" : "bin/candlint";
      cpSync(fromCaller(binary), join(stage, file), { dereference: true });
      chmodSync(join(stage, file), 0o755);
      files.push(file);
    }
    writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, files }, null, 2));
    const packagePath = out === undefined ? resolve("candlint.vsix") : fromCaller(out);
    await createVSIX({ cwd: stage, packagePath, target, dependencies: false, allowMissingRepository: true, skipLicense: true });
  } finally {
    rmSync(stage, { recursive: true });
  }
}

main().catch((error: unknown) => {
  console.error(String(error));
  process.exitCode = 1;
});
