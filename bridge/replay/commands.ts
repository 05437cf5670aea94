import { backgroundTimer } from "../../shared/protocol/background-timer.ts";
import type { ReceiverMessage } from "../../shared/protocol/messages.ts";
import { attempt, messageOf } from "../attempt.ts";
import type { Source } from "../recording/source.ts";
import type { Session } from "../session.ts";

type CommandMessage = Extract<ReceiverMessage, { type: "command" }>;

interface Sender {
  reply(id: number, error?: string): void;
}

/** Carries out viewers' commands in order, and remembers who drives what. */
export class Commands {
  private queue: { message: CommandMessage; sender: Sender }[] = [];
  private readonly driven = new Map<Source, Sender>();

  constructor(private readonly session: Session) {}

  /** Waits a tick, so that seeks which piled up behind a slow one can be skipped. */
  add(message: CommandMessage, sender: Sender): void {
    if (this.queue.push({ message, sender }) > 1) return;
    // A long past takes many feeds, and a hidden tab's tick takes a second.
    if (message.command.name === "feed") this.run();
    else backgroundTimer(() => this.run(), 0);
  }

  isDriving(sender: Sender): boolean {
    return Array.from(this.driven.values()).includes(sender);
  }

  /** An app is never left frozen by a viewer that has gone. */
  release(sender: Sender): void {
    this.queue = this.queue.filter((entry) => entry.sender !== sender);
    this.driven.forEach((driver, source) => {
      if (driver !== sender) return;
      this.driven.delete(source);
      attempt(() => source.driver?.obey({ name: "live" }));
    });
  }

  private run(): void {
    const { queue } = this;
    this.queue = [];
    const lastSeek = new Map<string, CommandMessage>();
    for (const { message } of queue) {
      if (message.command.name === "rewind") lastSeek.set(message.source, message);
    }
    const errors = queue.map(({ message, sender }) => {
      const overtaken =
        message.command.name === "rewind" && lastSeek.get(message.source) !== message;
      try {
        if (!overtaken) this.obey(message, sender);
        return undefined;
      } catch (error) {
        return messageOf(error);
      }
    });
    this.session.announceSources();
    queue.forEach(({ message, sender }, index) => sender.reply(message.id, errors[index]));
  }

  private obey({ source: id, command }: CommandMessage, sender: Sender): void {
    const source = this.session.sources().find((candidate) => candidate.id === id);
    if (!source?.driver) throw new Error(`The app no longer has ${id}.`);
    if (command.name === "live") this.driven.delete(source);
    else if (source.driver.live) this.driven.set(source, sender);
    source.driver.obey(command);
  }
}
