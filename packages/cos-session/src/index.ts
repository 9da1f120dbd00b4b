export type { LoginFacts, Route, SessionEvents } from "./connection.ts";
export { type ByteStream, CliDriver, type DriverOptions, type OpenStream, type SendOptions } from "./driver.ts";
export { SessionError, type SessionErrorCode, type SessionErrorDetails } from "./errors.ts";
export { FirewallSession } from "./session.ts";
export type { CommandRequest, SessionReply, SessionTransaction } from "./transaction.ts";
