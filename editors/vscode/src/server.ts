// Keeps the server running: starts it, restarts it after a crash, and says once when it cannot.

import { homedir } from "node:os";
import { commands, EventEmitter, type LogOutputChannel, type TextDocument, window, workspace } from "vscode";

import { findBinary } from "./binary";
import { versionOf } from "./child";
import { Connection } from "./connection";
import type { FileStatus, Health } from "./status";

const MOST_RESTARTS = 3;
const CRASH_MEMORY_MS = 3 * 60_000;

export class Server {
  private readonly changes = new EventEmitter<void>();
  readonly onDidChangeHealth = this.changes.event;
  health: Health = { state: "starting" };

  private connection: Connection | undefined;
  private crashTimes: number[] = [];
  // Starts and stops take turns, so that two quick ones cannot leave a server behind.
  private pending = Promise.resolve();

  constructor(
    private readonly extensionPath: string,
    private readonly log: LogOutputChannel,
  ) {}

  restart(): Promise<void> {
    return this.inTurn(() => {
      this.crashTimes = [];
      return this.connect();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.disconnect());
  }

  async sendSettings(): Promise<void> {
    await this.connection?.sendSettings();
  }

  async fileStatus(document: TextDocument): Promise<FileStatus | null> {
    return (await this.connection?.fileStatus(document)) ?? null;
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    return (this.pending = this.pending.then(step).catch((error: unknown) => this.giveUp("failed", String(error))));
  }

  private async connect(): Promise<void> {
    this.setHealth({ state: "starting" });
    await this.disconnect();
    const setting = workspace.getConfiguration("candlint").get("path", "");
    const binary = findBinary(setting, this.extensionPath, process.env.PATH ?? "", homedir());
    if ("problem" in binary) {
      return this.giveUp("failed", binary.problem);
    }
    const { path } = binary;
    try {
      this.log.info(`Starting ${path} (${await versionOf(path)})`);
      const connection = (this.connection = new Connection(path, this.log));
      await connection.start();
      this.log.info("The server is running.");
      this.setHealth({ state: "running" });
      void connection.ended.then((ending) => this.inTurn(() => this.recover(connection, `${path} ${ending}`)));
    } catch (error) {
      this.giveUp("failed", `${path} ${error instanceof Error ? error.message : String(error)}`);
      await this.disconnect();
    }
  }

  private async disconnect(): Promise<void> {
    const connection = this.connection;
    this.connection = undefined;
    await connection?.stop();
  }

  private async recover(ended: Connection, problem: string): Promise<void> {
    const wasStopped = ended !== this.connection;
    if (wasStopped) {
      return;
    }
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_MEMORY_MS), now];
    if (this.crashTimes.length > MOST_RESTARTS) {
      this.giveUp("crashed", `the server crashed ${this.crashTimes.length} times. ${problem}`);
      return this.disconnect();
    }
    this.log.warn(`Restarting, because ${problem}`);
    return this.connect();
  }

  private giveUp(state: "failed" | "crashed", problem: string): void {
    this.log.error(problem);
    this.setHealth({ state, problem });
    void complain(problem);
  }

  private setHealth(health: Health): void {
    this.health = health;
    this.changes.fire();
  }
}

async function complain(problem: string): Promise<void> {
  // A notification turns Markdown links into real ones, and quoted text must not make any.
  const message = `candlint is not checking your files: ${problem.replaceAll("](", "] (")}`;
  const choice = await window.showErrorMessage(message, "Open Settings", "Show Log", "Retry");
  if (choice === "Open Settings") {
    await commands.executeCommand("workbench.action.openSettings", "candlint.path");
  } else if (choice !== undefined) {
    await commands.executeCommand(choice === "Retry" ? "candlint.restart" : "candlint.showLog");
  }
}
