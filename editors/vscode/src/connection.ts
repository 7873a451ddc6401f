// One run of `candlint lsp`, and the client that talks to it.

import { existsSync } from "node:fs";
import { type LogOutputChannel, type TextDocument, workspace } from "vscode";
import { CloseAction, DidChangeConfigurationNotification, ErrorAction, LanguageClient, RequestType } from "vscode-languageclient/node";

import { type Child, run, within } from "./child";
import type { FileStatus } from "./status";

const FILE_STATUS = new RequestType<{ textDocument: { uri: string } }, FileStatus | null, void>("candlint/fileStatus");
const START_TIMEOUT_MS = 60_000;
const EXIT_TIMEOUT_MS = 2000;

/** Logs its errors without showing them: one dead server would raise several notifications. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

const settings = () => ({ openFilesOnly: workspace.getConfiguration("candlint").get("openFilesOnly", false) });

export class Connection {
  private readonly child: Child;
  private readonly client: LanguageClient;

  constructor(path: string, log: LogOutputChannel) {
    const folder = workspace.workspaceFolders?.map(({ uri }) => uri.fsPath).find(existsSync);
    this.child = run(path, ["lsp"], folder);
    this.client = new QuietClient("candlint", "candlint", () => Promise.resolve(this.child.process), {
      // A project's own kinds can claim any file, so the server decides.
      documentSelector: [{ scheme: "file" }],
      outputChannel: log,
      initializationOptions: settings,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          // A server that nobody can reach must not count as running.
          void this.killUnlessEnded();
          return { action: CloseAction.DoNotRestart, handled: true, message: "The connection to the server closed." };
        },
      },
    });
  }

  get ended(): Promise<string> {
    return this.child.ended;
  }

  /** Rejects with the reason if the server does not come up. */
  start(): Promise<void> {
    const died = this.ended.then((ending) => Promise.reject(new Error(ending)));
    // How the process ended says more than the broken pipe that the client sees first.
    const started = this.client.start().catch(async (error: unknown) => {
      throw new Error(await within(EXIT_TIMEOUT_MS, this.ended).catch(() => `refused to start: ${String(error)}`));
    });
    return within(START_TIMEOUT_MS, Promise.race([started, died]));
  }

  async stop(): Promise<void> {
    // Stopping a server that has crashed or never started fails, and leaves nothing to do.
    await this.client.dispose().catch(() => undefined);
    await this.killUnlessEnded();
  }

  private async killUnlessEnded(): Promise<void> {
    await within(EXIT_TIMEOUT_MS, this.ended).catch(() => this.child.process.kill("SIGKILL"));
  }

  async sendSettings(): Promise<void> {
    const params = { settings: { candlint: settings() } };
    // If the server has gone, the next one gets them at its start.
    await this.client.sendNotification(DidChangeConfigurationNotification.type, params).catch(() => undefined);
  }

  /** Null if the server cannot say, as when it is too old to know the request. */
  fileStatus(document: TextDocument): Promise<FileStatus | null> {
    const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    return this.client.sendRequest(FILE_STATUS, { textDocument }).catch(() => null);
  }
}
