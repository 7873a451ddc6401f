// Runs code-server on loopback with one extension, and opens it in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { chromium, type Page } from "playwright-core";

import { eventually } from "./eventually";

export type Defer = (cleanUp: () => unknown) => void;

function find(name: string, given: string | undefined): string {
  return given ?? execFileSync("which", [name], { encoding: "utf8" }).trim();
}

export async function startCodeServer(home: string, vsix: string, defer: Defer): Promise<{ page: Page; url: string }> {
  const program = find("code-server", process.env.CODE_SERVER);
  // Without a password, any user of this machine could open a terminal in it.
  const password = randomUUID();
  // conda-forge's build needs the Node that lies beside it.
  const searchPath = [join(home, "bin"), dirname(program), process.env.PATH].join(delimiter);
  const env = { HOME: home, TMPDIR: home, PATH: searchPath, PASSWORD: password, EXTENSIONS_GALLERY: "{}" };
  const folders = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  execFileSync(program, [...folders, "--install-extension", vsix], { env });

  const flags = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
  const server = spawn(program, [...folders, ...flags, "--bind-addr", "127.0.0.1:0"], { env, detached: true });
  await once(server, "spawn");
  defer(() => server.pid !== undefined && process.kill(-server.pid, "SIGKILL"));
  let output = "";
  for (const stream of [server.stdout, server.stderr]) {
    stream.on("data", (chunk) => (output += String(chunk)));
  }

  const browser = await chromium.launch({
    executablePath: find("chromium", process.env.CHROMIUM),
    args: ["--disable-gpu", "--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    env: { HOME: home, PATH: searchPath },
  });
  defer(() => browser.close());
  // Compressing the editor's scripts only costs time on loopback.
  const page = await browser.newPage({ viewport: { width: 1000, height: 640 }, extraHTTPHeaders: { "Accept-Encoding": "identity" } });
  const [url] = await eventually(() => output, /http:\/\/127\.0\.0\.1:\d+/);
  await page.request.post(`${url}/login`, { form: { password }, maxRedirects: 0 });
  return { page, url };
}
