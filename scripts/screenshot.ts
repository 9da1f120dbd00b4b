// Draws docs/screenshot.svg from the real Pi in tmux, with a scripted model and the simulator.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import xterm, { type IBufferCell } from "@xterm/headless";
import { startSimulator } from "../packages/cos-simulator/src/index.ts";
import { createPiHome, openPiTerminal, repositoryRoot, writeSettings } from "../packages/test-kit/src/index.ts";

const COLUMNS = 96;
const ROWS = 80;
const CELL = { width: 8.4, height: 17 };
const REQUEST = "Publish the shop, 192.0.2.20, on HTTPS.";
const BATCHES = [
  [
    "add IP4Address shop Address=192.0.2.20",
    "add IPPolicy Name=shop_in SourceInterface=wan SourceNetwork=all-nets DestinationInterface=dmz DestinationNetwork=shop Service=https",
    "/changes",
  ],
  ["activate", "commit"],
];

async function capture(): Promise<string> {
  const simulator = await startSimulator({ name: "hq-fw1" });
  const home = await createPiHome();
  Object.assign(
    home.env,
    writeSettings(join(home.agentDirectory, "clavister.json"), simulator, { reconfigureWaitMs: 4000 }),
    {
      COLORTERM: "truecolor",
      PI_TRUE_COLOR: "1",
    },
  );
  const settings = { defaultProvider: "scripted", defaultModel: "m", theme: "dark" };
  writeFileSync(join(home.agentDirectory, "settings.json"), JSON.stringify(settings));
  const calls = BATCHES.map((batch) => batch.map((command) => ({ tool: "clavister_command", args: { command } })));
  const turns = [...calls, "Committed. HTTPS from the internet now reaches the shop, and nothing else changed."];
  const pi = await openPiTerminal(home, { args: ["-e", repositoryRoot], turns, columns: COLUMNS, rows: ROWS });
  try {
    pi.submit(REQUEST);
    await pi.waitFor(/nothing else changed\.\s+─/);
    return pi.screen(true);
  } finally {
    await pi[Symbol.asyncDispose]();
    await simulator.close();
    await home[Symbol.asyncDispose]();
  }
}

function hex(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

function styleOf(cell: IBufferCell): { text: string; background: string } {
  const fill = cell.isFgRGB() ? hex(cell.getFgColor()) : "#d4d4d4";
  return {
    text: `fill="${fill}"${cell.isBold() ? ' font-weight="bold"' : ""}`,
    background: cell.isBgRGB() ? hex(cell.getBgColor()) : "",
  };
}

function drawRow(cells: IBufferCell[], row: number): string {
  const y = (row + 0.5) * CELL.height;
  const runs: { column: number; style: string; text: string }[] = [];
  for (const [column, cell] of cells.entries()) {
    const last = runs.at(-1);
    const style = styleOf(cell).text;
    if (last?.style === style) last.text += cell.getChars() || " ";
    else runs.push({ column, style, text: cell.getChars() || " " });
  }
  const background = cells[0] && styleOf(cells[0]).background;
  const band = background ? `<rect y="${y}" width="100%" height="${CELL.height + 0.5}" fill="${background}"/>` : "";
  const texts = runs.flatMap(({ column, style, text }) => {
    const escaped = text.trimEnd().replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    return escaped && `<text x="${((column + 1) * CELL.width).toFixed(1)}" y="${y + 13}" ${style}>${escaped}</text>`;
  });
  return band + texts.join("");
}

const terminal = new xterm.Terminal({ cols: COLUMNS, rows: ROWS + 1, convertEol: true, allowProposedApi: true });
const screen = await capture();
await new Promise<void>((resolve) => terminal.write(screen, resolve));
const lines = Array.from({ length: ROWS }, (_, row) => terminal.buffer.active.getLine(row) ?? []).flat();
const texts = lines.map((line) => line.translateToString(true).trim());
// Pi's greeting is left out, and so is the empty space that it leaves above the editor.
const shown = lines.filter(
  (_, row) => row >= texts.indexOf(REQUEST) - 1 && texts.slice(row - 1, row + 3).some(Boolean),
);
const rows = shown.map((line, row) =>
  drawRow(Array.from({ length: COLUMNS }, (_, column) => line.getCell(column) ?? []).flat(), row),
);
const size = `width="${Math.ceil((COLUMNS + 2) * CELL.width)}" height="${(rows.length + 1) * CELL.height}"`;
const font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14" xml:space="preserve"';
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font}>`,
  "<title>Pi publishes a server on a simulated firewall</title>",
  '<rect width="100%" height="100%" fill="#18181e"/>',
  ...rows,
  "</svg>\n",
];
writeFileSync(join(repositoryRoot, "docs/screenshot.svg"), svg.join("\n"));
