import { NOT_RUN, SshError } from "./error.ts";
import { printMarker } from "./markers.ts";

/** The servers whose sessions can be watched. */
export type PosixServer = "openssh" | "dropbear";

export const KILL_AFTER_SECONDS = 2;
const MAX_COMMAND_BYTES = 100_000;
/** What Linux allows for one argument, less room for sudo's own. Dropbear hangs up at a longer request. */
const MAX_REQUEST_BYTES: Record<PosixServer, number> = { openssh: 130_000, dropbear: 9000 };
const TOO_LONG = "The command is too long for this host. Upload it as a script.";

/** Shell code that defines `signal NAME`, which signals the command and its children. */
const DEFINE_SIGNAL: Record<PosixServer, string> = {
  openssh: "signal() { pkill -$1 -s 0 || kill -$1 0; }",
  // Dropbear runs every command in the process group of the connection, so the children must be looked up.
  dropbear: `tree() { echo $1; for child in $(pgrep -P $1); do tree $child; done; }; signal() { kill -$1 \${pids:=$(tree $PPID)}; }`,
};

/**
 * Shell code that reads and discards the output of a process that was left running, which would otherwise die of
 * SIGPIPE when the session closes. Linux lets the writer of a pipe open its other end. The reading starts late, so
 * that the server has first taken all that belongs to the command.
 */
const DRAIN = [
  "exec 5</proc/self/fd/1 6</proc/self/fd/4 >/dev/null 4>&-; trap - TERM",
  // The search would compete with the server, which is still closing the session.
  "sleep 0.02",
  "for p in /proc/[0-9]*; do for out in $p/fd/1 $p/fd/2",
  "do [ -p $out ] || continue; if [ $out -ef /proc/self/fd/5 ] || [ $out -ef /proc/self/fd/6 ]",
  "then sleep 10; cat <&5 & exec cat <&6; fi; done; done",
].join("; ");

/** Throws unless `command` can be sent. */
export function checkCommand(command: string): void {
  if (command.trim() === "") throw new SshError("invalid-input", "The command is empty.");
  if (command.includes("\0")) throw new SshError("invalid-input", "A command cannot contain a NUL character.");
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    throw new SshError("invalid-input", `The command is over ${MAX_COMMAND_BYTES} bytes. Upload it as a script.`);
  }
}

/** Reads the same in sh, fish and csh, if the text has no line break, "!" or doubled backslash. */
function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Any text for `printf %b`, without the characters on which shells disagree. */
export function escapeForPrintf(text: string): string {
  return text.replace(/['\\!\n]/g, (character) => `\\0${character.charCodeAt(0).toString(8).padStart(3, "0")}`);
}

export function quoteForPrintf(text: string): string {
  return quote(escapeForPrintf(text));
}

function firstThatFits(server: PosixServer, ...requests: string[]): string {
  const request = requests.find((text) => Buffer.byteLength(text) <= MAX_REQUEST_BYTES[server]);
  if (request === undefined) throw new SshError("invalid-input", `${TOO_LONG} ${NOT_RUN}`);
  return request;
}

/**
 * A command that leaves a watchdog behind, which takes over the session's stdin. Each line from us makes it check on
 * the shell that started it. If stdin then closes while that shell lives, by abort, timeout or a lost link, it stops
 * the command. Stdin that closes before the first line stops nothing: a forced command may have redirected it.
 */
function startWatchdog(token: string, server: PosixServer): string {
  const script = [
    'trap "" TERM PIPE; LC_ALL=C; armed= pids=; exec 3<&0 4>&2 2>/dev/null',
    `mark() { ${printMarker(token, "$1")}; }`,
    // By its message, because kill also fails for a shell that has become root's.
    "alive() { case $(kill -0 $PPID 2>&1) in *such*) false; esac; }",
    DEFINE_SIGNAL[server],
    `stop() { mark stopped >&4; signal TERM; exec >&- 4>&-; sleep ${KILL_AFTER_SECONDS}; signal KILL; }`,
    "watch() { while read -r _ <&3 && alive; do armed=1; done",
    `if alive; then [ "$armed" ] && stop; else mark ended; mark ended >&4; ${DRAIN}; fi; }`,
    "watch & mark started >&4",
  ].join("; ");
  // In the environment, the script is not found by the command's own `pgrep -f`.
  return `/usr/bin/env _w=${quote(script)} /bin/sh -c 'eval "$_w"'`;
}

/**
 * Leaves the command an empty stdin. fish and csh cannot redirect their own, so fish reads a copy of the command from
 * a pipe, and csh hands it to a second csh. Both end in `exec`, so that neither goes on to run the command again.
 * A shell is known by how it reads backslashes, and `eval` hides its syntax from the others.
 */
function emptyStdin(copy: string): string {
  const inFish = `printf %b ${quoteForPrintf(copy)} | source; exec /bin/sh -c "exit $status"`;
  const inCsh = `exec /bin/sh -c 'exec "$0" -fc "$(printf %s "$1" | sed 1d)" </dev/null' $shell:q $command:q`;
  return [
    String.raw`test '\\' = \\ && eval ${quote(inFish)}`,
    String.raw`test "\\" = '\\' && eval ${quote(inCsh)}`,
    "eval 'exec </dev/null'",
  ].join("; ");
}

/**
 * One line of preparation, and then the command as it is. So the shell that the server starts runs the command
 * itself, as for plain ssh, and reads its start-up files once.
 */
export function watchedRequest(command: string, token: string, server: PosixServer): string {
  const withCopy = (copy: string): string => `${startWatchdog(token, server)}; ${emptyStdin(copy)}\n${command}`;
  return firstThatFits(server, withCopy(command), withCopy(`echo ${TOO_LONG} >&2; exit 126`));
}

/** Runs the command as root in the account's shell. The watchdog is inside sudo, where it may signal root's processes. */
export function sudoRequest(command: string, token: string, server: PosixServer): string {
  const asRoot = `/bin/sh -c 'eval "$0"; exec "$1" -c "$2" </dev/null' "$0" "\${SHELL:-/bin/sh}" "$(printf %b "$1")"`;
  const launch = `${printMarker(token, "sudo")} >&2; exec sudo -S -p "$(${printMarker(token, "password")})" -- ${asRoot}`;
  // A shell would read a leading "-" or "+" as its own option.
  const words = [quote(launch), quote(startWatchdog(token, server)), quoteForPrintf(command.replace(/^[-+]/, " $&"))];
  return firstThatFits(server, `exec /bin/sh -c ${words.join(" ")}`);
}
